/* A loop such as `for (k...) c[i] += a[k]` must store in every round, since c[i] may be among the
 * a[k]. This pass adds a test that it is not, and a copy of the loop from which LICM can then take
 * the store. A GPU can overlap that copy's loads. */
#ifndef SEAM_ACCUMULATORS_HPP
#define SEAM_ACCUMULATORS_HPP

#include <llvm/IR/PassManager.h>

namespace seam
{

struct VersionAccumulators : llvm::PassInfoMixin<VersionAccumulators> {
    static llvm::PreservedAnalyses run(llvm::Function &function,
                                       llvm::FunctionAnalysisManager &analyses);
};

/* Where each round's sum has a place of its own, the stores stay. Once that copy is unrolled, this
 * moves its loads before them, which an assembler does not know that it may. */
struct HoistLoads : llvm::PassInfoMixin<HoistLoads> {
    static llvm::PreservedAnalyses run(llvm::Function &function,
                                       llvm::FunctionAnalysisManager &analyses);
};

} // namespace seam

#endif
