/* The back end has shorter code for integers that it knows to be narrow, and for moves of whole
 * bytes. These mends keep it from the places where that code is wrong. */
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

static bool is_power_of_two(LLVMValueRef value)
{
    uint64_t number = LLVMIsAConstantInt(value) ? LLVMConstIntGetZExtValue(value) : 0;
    return number && !(number & (number - 1));
}

/* Such a division becomes shifts, or a product. */
static bool has_easy_divisor(LLVMValueRef division)
{
    LLVMValueRef divisor = LLVMGetOperand(division, 1);
    if (is_power_of_two(divisor))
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
    return !(seam_known_zeros(at, index) >> 31 & 1) && !is_power_of_two(LLVMGetOperand(at, index));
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
               !is_plainly_wide(LLVMGetOperand(at, 0)) && !is_power_of_two(LLVMGetOperand(at, 1));
    if (opcode != LLVMMul || bits <= 32)
        return false;
    LLVMValueRef left = LLVMGetOperand(at, 0), right = LLVMGetOperand(at, 1);
    if (is_plainly_wide(left) || is_plainly_wide(right) || is_power_of_two(right))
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

static bool may_copy_sign(LLVMValueRef value)
{
    switch (LLVMGetInstructionOpcode(value)) {
    case LLVMAShr:
    case LLVMSDiv:
        return LLVMIsAConstant(LLVMGetOperand(value, 1)) != NULL;
    case LLVMSExt: {
        unsigned bits = ir_int_bits(LLVMTypeOf(LLVMGetOperand(value, 0)));
        return bits > 1 && bits < 32;
    }
    default:
        return false;
    }
}

static bool may_move_bytes(LLVMValueRef at)
{
    switch (LLVMGetInstructionOpcode(at)) {
    case LLVMAnd:
    case LLVMOr:
    case LLVMShl:
    case LLVMLShr:
    case LLVMTrunc:
    case LLVMZExt:
    case LLVMBitCast:
    case LLVMExtractElement:
    case LLVMInsertElement:
    case LLVMShuffleVector:
    case LLVMFreeze:
        return true;
    case LLVMMul:
    case LLVMUDiv:
    case LLVMURem:
        return is_power_of_two(LLVMGetOperand(at, 1));
    default:
        return ir_calls(at, "llvm.fsh") || ir_calls(at, "llvm.bswap.");
    }
}

static bool is_sign_among_bytes(LLVMValueRef at, unsigned index)
{
    LLVMValueRef operand = LLVMGetOperand(at, index);
    return may_copy_sign(operand) && may_move_bytes(at) && ir_int_bits(LLVMTypeOf(operand)) <= 64;
}

/* It traces each byte of a result to where it came from, for v_perm and for operands that select a
 * byte. It takes the bytes that an arithmetic shift fills with the sign for zeros, or the reverse.
 */
void amdgpu_hide_sign_bytes(LLVMValueRef function)
{
    amdgpu_hide(function, is_sign_among_bytes, "signs");
}

static void split_or(LLVMValueRef whole)
{
    LLVMBuilderRef b = ir_before(whole);
    LLVMTypeRef type = LLVMTypeOf(whole);
    unsigned count = ir_lanes(type) * ir_int_bits(type) / 32;
    LLVMTypeRef words = LLVMVectorType(ir_int_like(ir_scalar(type), 32), count);
    LLVMValueRef left = LLVMBuildBitCast(b, LLVMGetOperand(whole, 0), words, "");
    LLVMValueRef right = LLVMBuildBitCast(b, LLVMGetOperand(whole, 1), words, "");
    ir_values results = {0};
    for (unsigned i = 0; i < count; i++) {
        LLVMValueRef word = ir_lane(b, left, i);
        ir_push(&results, LLVMBuildOr(b, word, ir_lane(b, right, i), ""));
    }
    ir_replace(whole, LLVMBuildBitCast(b, ir_gather(b, words, results.items), type, ""));
    ir_values_free(&results);
}

/* It splits an `or` of 64 bits late, and then folds x | -1 to x in a half. */
void amdgpu_split_ors(LLVMValueRef function)
{
    for (LLVMValueRef at = ir_first(function), next; at; at = next) {
        next = ir_next(at);
        unsigned bits = LLVMGetInstructionOpcode(at) == LLVMOr ? ir_int_bits(LLVMTypeOf(at)) : 0;
        if (bits == 64 ? !LLVMIsAConstantInt(LLVMGetOperand(at, 1))
                       : bits == 32 && ir_lanes(LLVMTypeOf(at)) > 1)
            split_or(at);
    }
}

static bool is_uneven_shorts(LLVMValueRef at, unsigned index)
{
    LLVMValueRef operand = LLVMGetOperand(at, index);
    LLVMTypeRef type = LLVMTypeOf(operand);
    if (!LLVMIsAConstant(operand) || ir_int_bits(type) != 16 ||
        !(LLVMIsABinaryOperator(at) || LLVMIsAIntrinsicInst(at)))
        return false;
    for (unsigned i = 1; i < ir_lanes(type); i++)
        if (LLVMGetAggregateElement(operand, i) != LLVMGetAggregateElement(operand, 0))
            return true;
    return false;
}

/* It writes the pair of shorts (-1, 0) as the number -1, which the GPU reads as (-1, -1). */
void amdgpu_hide_short_pairs(LLVMValueRef function)
{
    amdgpu_hide(function, is_uneven_shorts, "shorts");
}

static bool is_id_under_mask(LLVMValueRef at, unsigned index)
{
    return LLVMGetInstructionOpcode(at) == LLVMAnd &&
           ir_calls(LLVMGetOperand(at, index), "llvm.amdgcn.workitem.id.") &&
           !LLVMIsAConstant(LLVMGetOperand(at, !index));
}

/* It takes a local id with its low bits masked off to be the same for the whole wave, even where
 * the mask is not. */
void amdgpu_hide_masked_ids(LLVMValueRef function)
{
    amdgpu_hide(function, is_id_under_mask, "local ids");
}
