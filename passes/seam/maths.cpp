#include "seam/maths.h"

#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Operator.h>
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
    flags.setAllowReassoc(allowed->rewrites);
    flags.setAllowReciprocal(allowed->rewrites);
    flags |= operation->getFastMathFlags();
    operation->copyFastMathFlags(flags);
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
