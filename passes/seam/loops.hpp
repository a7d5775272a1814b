/* What the handles of loops.h are, for the seam's files that make or take them. */
#ifndef SEAM_LOOPS_HPP
#define SEAM_LOOPS_HPP

#include "seam/loops.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolution.h>

#include <functional>

/* Borrows the analyses from a pass manager, or from the subclass that owns them. Scalar evolution
 * is costly and seldom needed, so `evolution` computes it on demand. */
struct seam_loop_tree {
    seam_loop_tree(llvm::LoopInfo &loops, std::function<llvm::ScalarEvolution &()> evolution)
        : loops(loops), evolution(std::move(evolution))
    {
    }
    virtual ~seam_loop_tree() = default;

    llvm::LoopInfo &loops;
    std::function<llvm::ScalarEvolution &()> evolution;
};

namespace llvm
{
DEFINE_SIMPLE_CONVERSION_FUNCTIONS(Loop, seam_loop *)
} // namespace llvm

namespace seam
{

/* A handle is const in C when a function only asks, but LLVM's queries often take a mutable loop.
 */
inline llvm::Loop &loopOf(const seam_loop *loop)
{
    return *llvm::unwrap(const_cast<seam_loop *>(loop));
}

} // namespace seam

#endif
