/* Mends for the shortcuts that AMD's back end takes on floats, and that are wrong for a NaN, for
 * the sign of a zero, or for a negative number. Each is a rule that picks operands for hide.c to
 * hide. The string that goes with a rule must be its own: hide.c says why. */
#include "targets/amdgpu/mends.h"

/* x < K || x > K reaches the back end as one comparison, ONE, or as its opposite, UEQ. A zero needs
 * no hiding: the back end never puts x in its place, since x could be the zero of the other sign.
 */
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

/* The back end takes 0 - x for -x, which is -0 where the difference is +0. And it rounds a product
 * to a half with an instruction that computes a * b + 0, which turns a product of -0 into +0. */
void amdgpu_keep_signs_of_zeros(LLVMValueRef function)
{
    amdgpu_hide(function, may_lose_sign_of_zero, "zeros");
}

/* Looks through what costs the back end no instruction of its own: negating, taking the size, and
 * making a float canonical. */
static LLVMValueRef without_modifiers(LLVMValueRef value)
{
    while (LLVMGetInstructionOpcode(value) == LLVMFNeg || ir_calls(value, "llvm.fabs.") ||
           ir_calls(value, "llvm.canonicalize."))
        value = LLVMGetOperand(value, 0);
    return value;
}

static bool is_greater_of_itself(LLVMValueRef at, unsigned index)
{
    return index == 0 && ir_calls(at, "llvm.maxnum.") &&
           without_modifiers(LLVMGetOperand(at, 0)) == without_modifiers(LLVMGetOperand(at, 1));
}

/* The GPU clamps x to [0, 1] by the instruction max(x, x) with its clamp bit set. The back end
 * recognises that shape without looking at the operands' signs, so it takes a clamped
 * fmax(x, fabs(x)) for a clamped x. */
void amdgpu_hide_own_maxima(LLVMValueRef function)
{
    amdgpu_hide(function, is_greater_of_itself, "maxima");
}
