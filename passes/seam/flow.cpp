#include "seam/flow.h"

#include "seam/loops.hpp"

#include <llvm/ADT/DepthFirstIterator.h>
#include <llvm/Analysis/PostDominators.h>
#include <llvm/IR/Dominators.h>
#include <llvm/Transforms/Utils/Cloning.h>

using namespace llvm;

struct seam_flow {
    explicit seam_flow(Function &function)
        : dominators(function), postDominators(function), loops(dominators)
    {
    }

    DominatorTree dominators;
    PostDominatorTree postDominators;
    LoopInfo loops;
};

seam_flow *seam_flow_new(LLVMValueRef function)
{
    return new seam_flow(*unwrap<Function>(function));
}

void seam_flow_free(seam_flow *flow)
{
    delete flow;
}

LLVMBasicBlockRef seam_flow_dominator(const seam_flow *flow, LLVMBasicBlockRef block)
{
    const DomTreeNode *parent = flow->dominators.getNode(unwrap(block))->getIDom();
    return parent ? wrap(parent->getBlock()) : nullptr;
}

LLVMBasicBlockRef seam_flow_postdominator(const seam_flow *flow, LLVMBasicBlockRef block)
{
    const DomTreeNode *parent = flow->postDominators.getNode(unwrap(block))->getIDom();
    return parent ? wrap(parent->getBlock()) : nullptr;
}

bool seam_flow_dominates(const seam_flow *flow, LLVMValueRef value, LLVMValueRef instruction)
{
    return flow->dominators.dominates(unwrap(value), unwrap<Instruction>(instruction));
}

bool seam_flow_leads_to(const seam_flow *flow, LLVMBasicBlockRef block, LLVMBasicBlockRef later)
{
    return flow->postDominators.dominates(unwrap(later), unwrap(block));
}

seam_loop *seam_flow_loop(const seam_flow *flow, LLVMBasicBlockRef block)
{
    return wrap(flow->loops.getLoopFor(unwrap(block)));
}

LLVMBasicBlockRef seam_copy_blocks(LLVMBasicBlockRef first, LLVMValueRef *instructions,
                                   size_t count)
{
    ValueToValueMapTy copyOf;
    SmallVector<BasicBlock *, 32> copies;
    for (BasicBlock *block : depth_first(unwrap(first))) {
        copies.push_back(CloneBasicBlock(block, copyOf, "", block->getParent()));
        copyOf[block] = copies.back();
    }
    remapInstructionsInBlocks(copies, copyOf);
    for (size_t i = 0; i < count; i++)
        instructions[i] = wrap(static_cast<Value *>(copyOf[unwrap(instructions[i])]));
    return wrap(copies.front());
}
