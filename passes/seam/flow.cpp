#include "seam/flow.h"

#include "seam/loops.hpp"

#include <llvm/Analysis/PostDominators.h>
#include <llvm/IR/Dominators.h>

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
