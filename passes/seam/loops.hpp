#ifndef SEAM_LOOPS_HPP
#define SEAM_LOOPS_HPP

#include "seam/loops.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolution.h>

#include <functional>

/* Borrows the analyses from a pass manager, or from the subclass that owns them. */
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

#endif
