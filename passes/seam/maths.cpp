#include "seam/maths.h"

#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Operator.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Local.h>

using namespace llvm;

void seam_allow_maths(LLVMValueRef instruction, const seam_maths *allowed)
{
    auto *operation = unwrap<Instruction>(instruction);
    if (!isa<FPMathOperator>(operation))
        return;
    FastMathFlags flags;
    flags.setNoNaNs(allowed->no_nans);
    flags.setNoInfs(allowed->no_infinities);
    flags.setNoSignedZeros(allowed->no_signed_zeros);
    flags.setApproxFunc(allowed->approximations);
    flags.setAllowContract(allowed->contraction);
    flags.setAllowReassoc(allowed->rewrites);
    flags.setAllowReciprocal(allowed->rewrites);
    flags |= operation->getFastMathFlags();
    operation->copyFastMathFlags(flags);
}

seam_maths seam_maths_of(LLVMValueRef instruction)
{
    const auto *operation = dyn_cast<FPMathOperator>(unwrap(instruction));
    const FastMathFlags flags = operation ? operation->getFastMathFlags() : FastMathFlags();
    return {flags.noNaNs(),        flags.noInfs(),
            flags.noSignedZeros(), flags.approxFunc(),
            flags.allowContract(), flags.allowReassoc() || flags.allowReciprocal()};
}

bool seam_allows_unsafe_maths(LLVMValueRef operation)
{
    const FastMathFlags flags = unwrap<Instruction>(operation)->getFastMathFlags();
    return flags.allowReassoc() && flags.allowReciprocal() && flags.noSignedZeros() &&
           flags.approxFunc();
}

void seam_fold_constants(LLVMValueRef function)
{
    Function &body = *unwrap<Function>(function);
    for (bool has_folded = true; has_folded;) {
        has_folded = removeUnreachableBlocks(body);
        for (Instruction &instruction : make_early_inc_range(instructions(body)))
            if (Constant *value =
                    ConstantFoldInstruction(&instruction, body.getParent()->getDataLayout())) {
                instruction.replaceAllUsesWith(value);
                instruction.eraseFromParent();
                has_folded = true;
            }
    }
}

// What only this operand of a select needs, of the select's block, from last to first.
static SmallVector<Instruction *> work_for(const Use &operand)
{
    auto *select = cast<Instruction>(operand.getUser());
    SmallVector<Instruction *> work;
    for (Instruction *at = select->getPrevNode(); at && !isa<PHINode>(at); at = at->getPrevNode())
        if (!at->use_empty() && !at->mayReadOrWriteMemory() && !isa<AllocaInst>(at) &&
            all_of(at->uses(), [&](const Use &use) {
                return &use == &operand || is_contained(work, use.getUser());
            }))
            work.push_back(at);
    return work;
}

static void branch_if_costly(SelectInst *select, size_t least_work)
{
    const SmallVector<Instruction *> work[] = {work_for(select->getOperandUse(1)),
                                               work_for(select->getOperandUse(2))};
    if (std::min(work[0].size(), work[1].size()) < least_work)
        return;
    Instruction *ends[2];
    SplitBlockAndInsertIfThenElse(select->getCondition(), select, &ends[0], &ends[1]);
    PHINode *phi = IRBuilder<>(select).CreatePHI(select->getType(), 2);
    for (unsigned side = 0; side < 2; side++) {
        for (Instruction *instruction : reverse(work[side]))
            instruction->moveBefore(*ends[side]->getParent(), ends[side]->getIterator());
        phi->addIncoming(select->getOperand(1 + side), ends[side]->getParent());
    }
    select->replaceAllUsesWith(phi);
    select->eraseFromParent();
}

void seam_branch_on_selects(LLVMValueRef function, size_t least_work)
{
    Function &body = *unwrap<Function>(function);
    const TargetTransformInfo costs(body.getParent()->getDataLayout());
    for (bool has_changed = true; has_changed;) { // this turns empty branches into selects
        has_changed = false;
        for (BasicBlock &block : make_early_inc_range(body))
            if ((has_changed = simplifyCFG(&block, costs)))
                break;
    }
    SmallVector<SelectInst *> selects;
    for (Instruction &instruction : instructions(body))
        if (auto *select = dyn_cast<SelectInst>(&instruction))
            if (!select->getType()->isVectorTy())
                selects.push_back(select);
    for (SelectInst *select : reverse(selects))
        branch_if_costly(select, least_work);
}
