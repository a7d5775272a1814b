#include "seam/maths.h"

#include <llvm/IR/Operator.h>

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
