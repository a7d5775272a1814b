#include "legalise/limbs.h"

unsigned limb_count(LLVMTypeRef integer)
{
    return (ir_int_bits(integer) + 63) / 64;
}

LLVMTypeRef limb_type(LLVMTypeRef integer)
{
    return ir_int_like(integer, ir_int_bits(integer) <= 32 ? 32 : 64);
}

limb_shape limb_shape_of(splitter *s, LLVMBuilderRef b, LLVMTypeRef integer)
{
    LLVMTypeRef type = limb_type(integer);
    return (limb_shape){s, b, type, ir_int_bits(integer), ir_int_bits(type), limb_count(integer)};
}

static LLVMValueRef op(const limb_shape *h, LLVMOpcode opcode, LLVMValueRef a, LLVMValueRef b)
{
    return LLVMBuildBinOp(h->builder, opcode, a, b, "");
}

static LLVMValueRef op_with(const limb_shape *h, LLVMOpcode opcode, LLVMValueRef a, long long b)
{
    return op(h, opcode, a, ir_int(h->type, b));
}

static LLVMValueRef *copy(const limb_shape *h, limbs value)
{
    LLVMValueRef *out = split_array(h->splitter, h->count);
    for (unsigned i = 0; i < h->count; i++)
        out[i] = value ? value[i] : LLVMConstNull(h->type);
    return out;
}

static unsigned spare_bits(const limb_shape *h)
{
    return h->count * h->limb_bits - h->width;
}

limbs limbs_clean(const limb_shape *h, limbs value)
{
    LLVMValueRef *out = copy(h, value), *top = &out[h->count - 1];
    if (spare_bits(h))
        *top = op_with(h, LLVMAnd, *top, (long long)((1ULL << (h->limb_bits - spare_bits(h))) - 1));
    return out;
}

limbs limbs_signed(const limb_shape *h, limbs value)
{
    LLVMValueRef *out = copy(h, value), *top = &out[h->count - 1];
    if (spare_bits(h))
        *top = op_with(h, LLVMAShr, op_with(h, LLVMShl, *top, spare_bits(h)), spare_bits(h));
    return out;
}

/* All ones or all zeros, from limbs that limbs_signed gave. */
static LLVMValueRef sign_of(const limb_shape *h, limbs value)
{
    return op_with(h, LLVMAShr, value[h->count - 1], h->limb_bits - 1);
}

static LLVMValueRef is_below(const limb_shape *h, LLVMValueRef a, LLVMValueRef b)
{
    return LLVMBuildZExt(h->builder, LLVMBuildICmp(h->builder, LLVMIntULT, a, b, ""), h->type, "");
}

static limbs add_or_subtract(const limb_shape *h, LLVMOpcode opcode, limbs a, limbs b)
{
    LLVMValueRef *out = copy(h, NULL), carry = NULL;
    for (unsigned i = 0; i < h->count; i++) {
        LLVMValueRef plain = op(h, opcode, a[i], b[i]);
        out[i] = carry ? op(h, opcode, plain, carry) : plain;
        LLVMValueRef first =
            opcode == LLVMAdd ? is_below(h, plain, a[i]) : is_below(h, a[i], plain);
        LLVMValueRef second =
            opcode == LLVMAdd ? is_below(h, out[i], plain) : is_below(h, plain, out[i]);
        carry = op(h, LLVMOr, first, second);
    }
    return out;
}

/* Long multiplication on 32-bit digits, whose products fit a limb. */
static limbs multiply(const limb_shape *h, limbs a, limbs b)
{
    unsigned digits = 2 * h->count;
    LLVMValueRef *x = split_array(h->splitter, digits), *y = split_array(h->splitter, digits);
    LLVMValueRef *sum = split_array(h->splitter, digits);
    for (unsigned i = 0; i < digits; i++) {
        x[i] = op_with(h, i % 2 ? LLVMLShr : LLVMAnd, a[i / 2], i % 2 ? 32 : 0xffffffff);
        y[i] = op_with(h, i % 2 ? LLVMLShr : LLVMAnd, b[i / 2], i % 2 ? 32 : 0xffffffff);
        sum[i] = LLVMConstNull(h->type);
    }
    for (unsigned i = 0; i < digits; i++) {
        LLVMValueRef carry = LLVMConstNull(h->type);
        for (unsigned j = 0; i + j < digits; j++) {
            LLVMValueRef product = op(h, LLVMMul, x[i], y[j]);
            LLVMValueRef total = op(h, LLVMAdd, op(h, LLVMAdd, product, sum[i + j]), carry);
            sum[i + j] = op_with(h, LLVMAnd, total, 0xffffffff);
            carry = op_with(h, LLVMLShr, total, 32);
        }
    }
    return split_repack(h->splitter, h->builder, sum, digits, 32, h->type, h->count);
}

/* Limb `base + words` of `value`, or `base - words` for a left shift, and `fill` outside it. */
static LLVMValueRef pick(const limb_shape *h, limbs value, int base, bool is_left,
                         LLVMValueRef words, LLVMValueRef fill)
{
    LLVMValueRef result = fill;
    for (int i = 0; i < (int)h->count; i++) {
        int distance = is_left ? base - i : i - base;
        if (distance >= 0)
            result = ir_select(
                h->builder,
                LLVMBuildICmp(h->builder, LLVMIntEQ, words, ir_int(h->type, distance), ""),
                value[i], result);
    }
    return result;
}

static limbs shift(const limb_shape *h, LLVMOpcode opcode, limbs value, LLVMValueRef amount)
{
    bool is_left = opcode == LLVMShl;
    LLVMOpcode along = is_left ? LLVMShl : LLVMLShr, back = is_left ? LLVMLShr : LLVMShl;
    LLVMValueRef fill = opcode == LLVMAShr ? sign_of(h, value) : LLVMConstNull(h->type);
    LLVMValueRef words = op_with(h, LLVMLShr, amount, 6), bits = op_with(h, LLVMAnd, amount, 63);
    LLVMValueRef *out = copy(h, NULL);
    for (int i = 0; i < (int)h->count; i++) {
        LLVMValueRef own = op(h, along, pick(h, value, i, is_left, words, fill), bits);
        LLVMValueRef neighbour = pick(h, value, is_left ? i - 1 : i + 1, is_left, words, fill);
        /* By 64 - bits in two steps, because a shift by 64 is undefined. */
        neighbour = op_with(h, back, neighbour, 1);
        out[i] = op(h, LLVMOr, own, op(h, back, neighbour, op_with(h, LLVMXor, bits, 63)));
    }
    return out;
}

/* Long division, a bit at a time. It is large, but only sources that ask for wide integers get it.
 */
static limbs divide(const limb_shape *h, limbs a, limbs b, bool wants_remainder)
{
    LLVMValueRef *quotient = copy(h, NULL), *rest = copy(h, NULL);
    for (unsigned bit = h->width; bit--;) {
        LLVMValueRef lost = op_with(h, LLVMLShr, rest[h->count - 1], 63);
        rest = copy(h, shift(h, LLVMShl, rest, ir_int(h->type, 1)));
        LLVMValueRef next = op_with(h, LLVMAnd, op_with(h, LLVMLShr, a[bit / 64], bit % 64), 1);
        rest[0] = op(h, LLVMOr, rest[0], next);
        LLVMValueRef overflowed = LLVMBuildIsNotNull(h->builder, lost, "");
        LLVMValueRef fits = op(h, LLVMOr, limbs_compare(h, LLVMIntUGE, rest, b), overflowed);
        limbs less = add_or_subtract(h, LLVMSub, rest, b);
        for (unsigned i = 0; i < h->count; i++)
            rest[i] = ir_select(h->builder, fits, less[i], rest[i]);
        LLVMValueRef digit = LLVMBuildZExt(h->builder, fits, h->type, "");
        quotient[bit / 64] =
            op(h, LLVMOr, quotient[bit / 64], op_with(h, LLVMShl, digit, bit % 64));
    }
    return wants_remainder ? rest : quotient;
}

/* Negates `value` where `sign` is all ones. */
static limbs apply_sign(const limb_shape *h, limbs value, LLVMValueRef sign)
{
    LLVMValueRef *flipped = copy(h, NULL), *signs = copy(h, NULL);
    for (unsigned i = 0; i < h->count; i++)
        flipped[i] = op(h, LLVMXor, value[i], signs[i] = sign);
    return add_or_subtract(h, LLVMSub, flipped, signs);
}

static limbs divide_signed(const limb_shape *h, limbs a, limbs b, bool wants_remainder)
{
    LLVMValueRef a_sign = sign_of(h, a), b_sign = sign_of(h, b);
    limbs a_size = apply_sign(h, a, a_sign), b_size = apply_sign(h, b, b_sign);
    limbs result = divide(h, a_size, b_size, wants_remainder);
    return apply_sign(h, result, wants_remainder ? a_sign : op(h, LLVMXor, a_sign, b_sign));
}

static limbs binary(const limb_shape *h, LLVMOpcode opcode, limbs a, limbs b)
{
    if (h->count == 1 || opcode == LLVMAnd || opcode == LLVMOr || opcode == LLVMXor) {
        LLVMValueRef *out = copy(h, NULL);
        for (unsigned i = 0; i < h->count; i++)
            out[i] = op(h, opcode, a[i], b[i]);
        return out;
    }
    switch (opcode) {
    case LLVMAdd:
    case LLVMSub:
        return add_or_subtract(h, opcode, a, b);
    case LLVMMul:
        return multiply(h, a, b);
    case LLVMUDiv:
    case LLVMURem:
        return divide(h, a, b, opcode == LLVMURem);
    case LLVMSDiv:
    case LLVMSRem:
        return divide_signed(h, a, b, opcode == LLVMSRem);
    default:
        return shift(h, opcode, a, b[0]);
    }
}

limbs limbs_binary(const limb_shape *h, LLVMOpcode opcode, limbs left, limbs right)
{
    bool divides_signed = opcode == LLVMSDiv || opcode == LLVMSRem;
    if (divides_signed || opcode == LLVMAShr)
        left = limbs_signed(h, left);
    if (divides_signed)
        right = limbs_signed(h, right);
    return limbs_clean(h, binary(h, opcode, left, right));
}

LLVMValueRef limbs_compare(const limb_shape *h, LLVMIntPredicate test, limbs left, limbs right)
{
    bool is_signed = test >= LLVMIntSGT;
    LLVMIntPredicate below_top = is_signed ? test - (LLVMIntSGT - LLVMIntUGT) : test;
    if (is_signed) {
        left = limbs_signed(h, left);
        right = limbs_signed(h, right);
    }
    /* The highest limb that differs decides. */
    LLVMValueRef result = NULL;
    for (unsigned i = 0; i < h->count; i++) {
        LLVMValueRef here =
            LLVMBuildICmp(h->builder, i + 1 == h->count ? test : below_top, left[i], right[i], "");
        result = !result ? here
                         : ir_select(h->builder,
                                     LLVMBuildICmp(h->builder, LLVMIntEQ, left[i], right[i], ""),
                                     result, here);
    }
    return result;
}

limbs limbs_resize(const limb_shape *from, limbs value, const limb_shape *to, bool is_signed)
{
    LLVMValueRef *out = copy(to, NULL);
    if (is_signed)
        value = limbs_signed(from, value);
    for (unsigned i = 0; i < to->count; i++)
        if (i < from->count || is_signed)
            out[i] =
                LLVMBuildIntCast2(to->builder, i < from->count ? value[i] : sign_of(from, value),
                                  to->type, is_signed, "");
    return is_signed || to->width < from->width ? limbs_clean(to, out) : out;
}
