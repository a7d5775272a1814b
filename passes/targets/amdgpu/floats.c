/* Mends for the shortcuts that AMD's back end takes on floats, and that are wrong for a NaN, for
 * the sign of a zero, or for a negative number. Each is a rule that picks operands for hide.c to
 * hide. */
#include "targets/amdgpu/mends.h"

/* x < K || x > K reaches the back end as one comparison, ONE, or as its opposite, UEQ. */
static bool is_constant_of_inequality(LLVMValueRef at, unsigned index)
{
    if (!LLVMIsAFCmpInst(at))
        return false;
    LLVMRealPredicate test = LLVMGetFCmpPredicate(at);
    LLVMValueRef operand = LLVMGetOperand(at, index);
    return (test == LLVMRealONE || test == LLVMRealUEQ) && LLVMIsAConstant(operand) &&
           !LLVMIsNull(operand);
}

/* In `x < K || x > K ? y : K`, the back end replaces the last K with x, although x may be a NaN. */
void amdgpu_hide_compared_constants(LLVMValueRef function)
{
    amdgpu_hide(function, is_constant_of_inequality, "compared constants");
}

/* The back end splits a vector into lanes, so one lane that is +0 is enough. */
static bool has_zero_lane(LLVMValueRef value)
{
    LLVMTypeRef type = LLVMTypeOf(value);
    if (!LLVMIsAConstant(value) || !ir_is_vector(type))
        return LLVMIsNull(value);
    for (unsigned i = 0; i < ir_lanes(type); i++) {
        LLVMValueRef lane = LLVMGetAggregateElement(value, i);
        if (lane && LLVMIsNull(lane))
            return true;
    }
    return false;
}

static bool may_lose_sign_of_zero(LLVMValueRef at, unsigned index)
{
    LLVMValueRef operand = LLVMGetOperand(at, index);
    if (LLVMGetInstructionOpcode(at) == LLVMFSub)
        return index == 0 && has_zero_lane(operand);
    return LLVMGetInstructionOpcode(at) == LLVMFPTrunc && ir_scalar_bits(LLVMTypeOf(at)) == 16 &&
           LLVMGetInstructionOpcode(operand) == LLVMFMul;
}

/* The back end takes 0 - x for -x, and adds a zero to a product that is rounded to a half. Both can
 * give a zero the wrong sign. */
void amdgpu_keep_signs_of_zeros(LLVMValueRef function)
{
    amdgpu_hide(function, may_lose_sign_of_zero, "zeros");
}

static LLVMValueRef without_sign_changes(LLVMValueRef value)
{
    while (LLVMGetInstructionOpcode(value) == LLVMFNeg || ir_calls(value, "llvm.fabs.") ||
           ir_calls(value, "llvm.canonicalize."))
        value = LLVMGetOperand(value, 0);
    return value;
}

static bool is_greater_of_itself(LLVMValueRef at, unsigned index)
{
    return index == 0 && ir_calls(at, "llvm.maxnum.") &&
           without_sign_changes(LLVMGetOperand(at, 0)) ==
               without_sign_changes(LLVMGetOperand(at, 1));
}

/* The back end clamps with max(x, x), and so takes a clamped fmax(x, fabs(x)) for a clamped x. */
void amdgpu_hide_own_maxima(LLVMValueRef function)
{
    amdgpu_hide(function, is_greater_of_itself, "maxima");
}
