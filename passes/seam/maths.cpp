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
    seam_maths allowed = {};
    allowed.no_nans = flags.noNaNs();
    allowed.no_infinities = flags.noInfs();
    allowed.no_signed_zeros = flags.noSignedZeros();
    allowed.approximations = flags.approxFunc();
    allowed.contraction = flags.allowContract();
    allowed.rewrites = flags.allowReassoc() || flags.allowReciprocal();
    return allowed;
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
    const DataLayout &layout = body.getParent()->getDataLayout();
    bool hasFolded = true;
    while (hasFolded) {
        hasFolded = removeUnreachableBlocks(body);
        for (Instruction &instruction : make_early_inc_range(instructions(body))) {
            Constant *value = ConstantFoldInstruction(&instruction, layout);
            if (!value)
                continue;
            instruction.replaceAllUsesWith(value);
            instruction.eraseFromParent();
            hasFolded = true;
        }
    }
}

/* The instructions of a select's block that serve only this operand of it, from last to first. */
static SmallVector<Instruction *> workFor(const Use &operand)
{
    auto *select = cast<Instruction>(operand.getUser());
    SmallVector<Instruction *> work;
    const auto servesOperand = [&](const Use &use) {
        return &use == &operand || is_contained(work, use.getUser());
    };
    for (Instruction *at = select->getPrevNode(); at && !isa<PHINode>(at); at = at->getPrevNode()) {
        const bool canMove = !at->mayReadOrWriteMemory() && !isa<AllocaInst>(at);
        if (canMove && !at->use_empty() && all_of(at->uses(), servesOperand))
            work.push_back(at);
    }
    return work;
}

static void branchIfCostly(SelectInst *select, size_t least_work)
{
    constexpr unsigned IF_TRUE = 1, IF_FALSE = 2; /* operands of a select */
    const SmallVector<Instruction *> work[] = {workFor(select->getOperandUse(IF_TRUE)),
                                               workFor(select->getOperandUse(IF_FALSE))};
    if (std::min(work[0].size(), work[1].size()) < least_work)
        return;
    Instruction *ends[2];
    SplitBlockAndInsertIfThenElse(select->getCondition(), select, &ends[0], &ends[1]);
    PHINode *phi = IRBuilder<>(select).CreatePHI(select->getType(), 2);
    for (unsigned side = 0; side < 2; side++) {
        for (Instruction *instruction : reverse(work[side]))
            instruction->moveBefore(*ends[side]->getParent(), ends[side]->getIterator());
        phi->addIncoming(select->getOperand(IF_TRUE + side), ends[side]->getParent());
    }
    select->replaceAllUsesWith(phi);
    select->eraseFromParent();
}

/* Simplifies the first block that can be simplified. False if there is none. */
static bool simplifyOneBlock(Function &function, const TargetTransformInfo &costs)
{
    for (BasicBlock &block : make_early_inc_range(function))
        if (simplifyCFG(&block, costs))
            return true;
    return false;
}

void seam_branch_on_selects(LLVMValueRef function, size_t least_work)
{
    Function &body = *unwrap<Function>(function);
    const TargetTransformInfo costs(body.getParent()->getDataLayout());
    /* This turns branches with empty sides into selects, so that those are weighed too. */
    while (simplifyOneBlock(body, costs))
        continue;
    SmallVector<SelectInst *> selects;
    for (Instruction &instruction : instructions(body))
        if (auto *select = dyn_cast<SelectInst>(&instruction))
            if (!select->getType()->isVectorTy())
                selects.push_back(select);
    for (SelectInst *select : reverse(selects))
        branchIfCostly(select, least_work);
}
