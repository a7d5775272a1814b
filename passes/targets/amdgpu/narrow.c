/* The back end divides and multiplies with fewer instructions where it knows the operands to be
 * narrow, such as 24 bits. These mends keep it from doing so where the result is wrong, mostly by
 * hiding an operand with hide.c. */
#include "targets/amdgpu/mends.h"

static bool is_signed_division(LLVMValueRef value)
{
    LLVMOpcode opcode = LLVMGetInstructionOpcode(value);
    return opcode == LLVMSDiv || opcode == LLVMSRem;
}

static bool is_division(LLVMValueRef value)
{
    LLVMOpcode opcode = LLVMGetInstructionOpcode(value);
    return opcode == LLVMUDiv || opcode == LLVMURem || is_signed_division(value);
}

/* Whether operand `index` is known to be below 2^`bits`, as an unsigned number. */
static bool is_known_below(LLVMValueRef at, unsigned index, unsigned bits)
{
    unsigned width = ir_int_bits(LLVMTypeOf(LLVMGetOperand(at, index)));
    CLP_ASSERT(bits < width && width <= 64);
    uint64_t all_bits = UINT64_MAX >> (64 - width);
    uint64_t may_be_set = all_bits & ~seam_known_zeros(at, index);
    return (may_be_set >> bits) == 0;
}

/* Whether the division will become shifts or a product, and so not go through floats. */
static bool has_easy_divisor(LLVMValueRef division)
{
    LLVMValueRef divisor = LLVMGetOperand(division, 1);
    if (ir_is_power_of_two(divisor))
        return true;
    return LLVMIsAConstant(divisor) && ir_int_bits(LLVMTypeOf(divisor)) <= 32 &&
           !ir_has_attribute(ir_function_of(division), "minsize");
}

static bool is_risky_dividend(LLVMValueRef at, unsigned index)
{
    enum { EXACT_BITS = 22 }; /* up to which a quotient of floats is right */
    unsigned width = ir_int_bits(LLVMTypeOf(at));
    if (index != 0 || !is_division(at) || width > 64 || has_easy_divisor(at))
        return false;
    if (!is_signed_division(at) && width <= 16)
        return false;
    /* In a narrower type, it is enough that neither operand is negative. */
    unsigned safe_bits = width > EXACT_BITS ? EXACT_BITS : width - 1;
    return !is_known_below(at, 0, safe_bits) || !is_known_below(at, 1, safe_bits);
}

/* Where both operands have many leading ones or zeros, the back end divides them as floats, or in
 * 32 bits. That is wrong for more than 22 bits, for an unsigned value with leading ones, and for
 * the least value of a narrow type divided by -1. */
void amdgpu_hide_dividends(LLVMValueRef function)
{
    amdgpu_hide(function, is_risky_dividend, "dividends");
}

/* Whether the back end may find the low 32 bits of a factor to be a small negative number. */
static bool may_look_negative(LLVMValueRef at, unsigned index)
{
    const uint64_t sign_of_low_half = 1ULL << 31;
    bool is_known_positive = (seam_known_zeros(at, index) & sign_of_low_half) != 0;
    return !is_known_positive && !ir_is_power_of_two(LLVMGetOperand(at, index));
}

/* Whether the back end cannot take the low 32 bits of `value` for a number of 24 bits: the value is
 * a large constant, or was loaded with 32 bits or more. */
static bool is_plainly_wide(LLVMValueRef value)
{
    enum { NARROW = 1 << 24 };
    if (LLVMIsAConstantInt(value)) {
        int32_t low = (int32_t)LLVMConstIntGetZExtValue(value);
        return low <= -NARROW || low >= NARROW;
    }
    if (LLVMIsASExtInst(value) || LLVMIsAZExtInst(value))
        value = LLVMGetOperand(value, 0);
    return ir_int_bits(LLVMTypeOf(value)) >= 32 && LLVMIsALoadInst(value);
}

/* An unsigned division of 32 bits by a constant becomes the high half of a product. */
static bool becomes_risky_product(LLVMValueRef division)
{
    LLVMValueRef dividend = LLVMGetOperand(division, 0), divisor = LLVMGetOperand(division, 1);
    return LLVMIsAConstant(divisor) && may_look_negative(division, 0) &&
           !is_plainly_wide(dividend) && !ir_is_power_of_two(divisor);
}

/* It is enough to hide one factor of a product, so only the first operand is ever accepted. */
static bool is_risky_factor(LLVMValueRef at, unsigned index)
{
    LLVMOpcode opcode = LLVMGetInstructionOpcode(at);
    unsigned bits = ir_int_bits(LLVMTypeOf(at));
    if (index != 0 || bits > 64)
        return false;
    if ((opcode == LLVMUDiv || opcode == LLVMURem) && bits == 32)
        return becomes_risky_product(at);
    if (opcode != LLVMMul || bits <= 32)
        return false;
    LLVMValueRef left = LLVMGetOperand(at, 0), right = LLVMGetOperand(at, 1);
    if (is_plainly_wide(left) || is_plainly_wide(right) || ir_is_power_of_two(right))
        return false;
    if (LLVMIsASExtInst(left) && LLVMIsASExtInst(right)) /* that product is signed */
        return false;
    return may_look_negative(at, 0) || may_look_negative(at, 1);
}

/* Where both factors fit 24 signed bits, the back end computes the high half of an unsigned product
 * with a signed instruction. */
void amdgpu_hide_factors(LLVMValueRef function)
{
    amdgpu_hide_low_halves(function, is_risky_factor, "factors");
}

/* One of the back end's passes over the IR makes products of 24 bits, which lose their masks when
 * they become v_mad_u64_u32. This mend turns that off. The back end makes the same products again
 * later, and those are right. */
void amdgpu_multiply_late(LLVMModuleRef module)
{
    (void)module;
    seam_default_option("amdgpu-codegenprepare-mul24", "false");
}
