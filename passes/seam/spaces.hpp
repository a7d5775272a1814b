/* Alias analysis by address space, which LLVM 15 lacks for most GPUs. It tells the optimiser, for
 * example, that a store to global memory leaves local memory as it was. Which spaces are disjoint
 * is the target's to say, in C. */
#ifndef SEAM_SPACES_HPP
#define SEAM_SPACES_HPP

#include <llvm/Analysis/AliasAnalysis.h>

namespace seam
{

class SpaceAliases;

#if LLVM_VERSION_MAJOR >= 16
using AliasesBase = llvm::AAResultBase;
#else
using AliasesBase = llvm::AAResultBase<SpaceAliases>;
#endif

/* `disjoint` has a bit for each of a set of address spaces, no two of which share memory. */
class SpaceAliases : public AliasesBase
{
public:
    explicit SpaceAliases(unsigned disjoint) : disjoint(disjoint) {}

    llvm::AliasResult alias(const llvm::MemoryLocation &a, const llvm::MemoryLocation &b,
                            llvm::AAQueryInfo & /*query*/,
                            const llvm::Instruction * /*context*/ = nullptr) const
    {
        const unsigned first = bitOf(a), second = bitOf(b);
        const bool areApart = first && second && first != second;
        return areApart ? llvm::AliasResult::NoAlias : llvm::AliasResult::MayAlias;
    }

    /* This analysis keeps nothing that a pass could outdate. */
    static bool invalidate(llvm::Function & /*function*/, const llvm::PreservedAnalyses & /*kept*/,
                           llvm::FunctionAnalysisManager::Invalidator & /*others*/)
    {
        return false;
    }

private:
    /* The bit of the disjoint space that the location is in, or 0. A generic pointer stays in the
     * space that it was cast from. */
    unsigned bitOf(const llvm::MemoryLocation &location) const
    {
        const unsigned own = bitOf(location.Ptr);
        return own ? own : bitOf(location.Ptr->stripInBoundsOffsets());
    }

    unsigned bitOf(const llvm::Value *pointer) const
    {
        const unsigned space = pointer->getType()->getPointerAddressSpace();
        constexpr unsigned MASK_BITS = 32;
        return space < MASK_BITS ? disjoint & (1U << space) : 0;
    }

    unsigned disjoint;
};

/* What the pass manager registers, to get a SpaceAliases for each function. */
struct SpaceAnalysis : llvm::AnalysisInfoMixin<SpaceAnalysis> {
    using Result = SpaceAliases;
    explicit SpaceAnalysis(unsigned disjoint) : disjoint(disjoint) {}
    Result run(llvm::Function & /*function*/, llvm::FunctionAnalysisManager & /*analyses*/) const
    {
        return Result(disjoint);
    }

    static inline llvm::AnalysisKey Key;
    unsigned disjoint;
};

} // namespace seam

#endif
