/* Function passes that are written in C, as classes that LLVM's pass manager can run. */
#ifndef SEAM_ANALYSES_HPP
#define SEAM_ANALYSES_HPP

#include "seam/analyses.h"

#include <llvm/IR/PassManager.h>

namespace seam
{

struct PassInC {
    llvm::PreservedAnalyses run(llvm::Function &function,
                                llvm::FunctionAnalysisManager &manager) const;

    seam_function_pass *body = nullptr;
};

/* LLVM's hooks and options tell passes apart by class, so each pass needs a class of its own. */
struct VersionAccumulators : PassInC, llvm::PassInfoMixin<VersionAccumulators> {
};
struct HoistLoads : PassInC, llvm::PassInfoMixin<HoistLoads> {
};

} // namespace seam

#endif
