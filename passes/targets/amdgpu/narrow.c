/* The back end divides and multiplies with fewer instructions where it knows the operands to be
 * narrow. These mends keep it from the places where that is wrong. */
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

static bool is_known_below(LLVMValueRef at, unsigned index, unsigned bits)
{
    unsigned width = ir_int_bits(LLVMTypeOf(LLVMGetOperand(at, index)));
    uint64_t possible = ~seam_known_zeros(at, index) & UINT64_MAX >> (64 - width);
    return possible >> bits == 0;
}

/* Such a division becomes shifts, or a product. */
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
    if (index != 0 || !is_division(at) || ir_int_bits(LLVMTypeOf(at)) > 64 || has_easy_divisor(at))
        return false;
    if (!is_signed_division(at) && ir_int_bits(LLVMTypeOf(at)) <= 16)
        return false;
    unsigned width = ir_int_bits(LLVMTypeOf(at)),
             bits = width > EXACT_BITS ? EXACT_BITS : width - 1;
    return !is_known_below(at, 0, bits) || !is_known_below(at, 1, bits);
}

/* Where both operands have many leading ones or zeros, it divides as floats, or in 32 bits. That is
 * wrong for more than 22 bits, for an unsigned value with leading ones, and for the least value of
 * a narrow type divided by -1. */
void amdgpu_hide_dividends(LLVMValueRef function)
{
    amdgpu_hide(function, is_risky_dividend, "dividends");
}

/* Whether the low 32 bits of a factor may be known to be a small negative number. */
static bool may_look_negative(LLVMValueRef at, unsigned index)
{
    return !(seam_known_zeros(at, index) >> 31 & 1) &&
           !ir_is_power_of_two(LLVMGetOperand(at, index));
}

/* Whether nothing says that its low 32 bits are a small number. */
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

static bool is_risky_factor(LLVMValueRef at, unsigned index)
{
    LLVMOpcode opcode = LLVMGetInstructionOpcode(at);
    unsigned bits = ir_int_bits(LLVMTypeOf(at));
    if (index != 0 || bits > 64)
        return false;
    if ((opcode == LLVMUDiv || opcode == LLVMURem) && bits == 32)
        return LLVMIsAConstant(LLVMGetOperand(at, 1)) && may_look_negative(at, 0) &&
               !is_plainly_wide(LLVMGetOperand(at, 0)) &&
               !ir_is_power_of_two(LLVMGetOperand(at, 1));
    if (opcode != LLVMMul || bits <= 32)
        return false;
    LLVMValueRef left = LLVMGetOperand(at, 0), right = LLVMGetOperand(at, 1);
    if (is_plainly_wide(left) || is_plainly_wide(right) || ir_is_power_of_two(right))
        return false;
    if (LLVMIsASExtInst(left) && LLVMIsASExtInst(right)) /* that product is signed */
        return false;
    return may_look_negative(at, 0) || may_look_negative(at, 1);
}

/* The high half of an unsigned product comes from a signed instruction where both factors fit 24
 * signed bits. A division by a constant is such a product too. */
void amdgpu_hide_factors(LLVMValueRef function)
{
    amdgpu_hide_low_halves(function, is_risky_factor, "factors");
}

/* A product of 24 bits that one of its passes makes loses its masks in v_mad_u64_u32. It makes
 * the same products later, and those are right. */
void amdgpu_multiply_late(LLVMModuleRef module)
{
    (void)module;
    seam_default_option("amdgpu-codegenprepare-mul24", "false");
}
