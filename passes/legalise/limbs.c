/* The methods are those of arithmetic on paper, with limbs for digits. All code is built in a
 * straight line, with selects and no branches, so that the caller's blocks stay as they are. */
#include "legalise/limbs.h"

enum { LOG2_FULL_LIMB_BITS = 6, DIGIT_BITS = FULL_LIMB_BITS / 2 };
static const long long DIGIT_MASK = (1LL << DIGIT_BITS) - 1;

unsigned limb_count(LLVMTypeRef integer)
{
    return (ir_int_bits(integer) + FULL_LIMB_BITS - 1) / FULL_LIMB_BITS;
}

LLVMTypeRef limb_type(LLVMTypeRef integer)
{
    return ir_int_like(integer, ir_int_bits(integer) <= 32 ? 32 : FULL_LIMB_BITS);
}

limb_shape limb_shape_of(splitter *s, LLVMBuilderRef b, LLVMTypeRef integer)
{
    LLVMTypeRef type = limb_type(integer);
    return (limb_shape){
        .splitter = s,
        .builder = b,
        .type = type,
        .width = ir_int_bits(integer),
        .limb_bits = ir_int_bits(type),
        .count = limb_count(integer),
    };
}

/* Builds `x OPCODE y` on single limbs. */
static LLVMValueRef op(const limb_shape *shape, LLVMOpcode opcode, LLVMValueRef x, LLVMValueRef y)
{
    return LLVMBuildBinOp(shape->builder, opcode, x, y, "");
}

/* Builds `x OPCODE number`. */
static LLVMValueRef op_with(const limb_shape *shape, LLVMOpcode opcode, LLVMValueRef x,
                            long long number)
{
    return op(shape, opcode, x, ir_int(shape->type, number));
}

static LLVMValueRef compare(const limb_shape *shape, LLVMIntPredicate test, LLVMValueRef x,
                            LLVMValueRef y)
{
    return LLVMBuildICmp(shape->builder, test, x, y, "");
}

/* These two give new arrays, which the caller may change. */
static LLVMValueRef *zeros(const limb_shape *shape)
{
    LLVMValueRef *out = split_array(shape->splitter, shape->count);
    for (unsigned i = 0; i < shape->count; i++)
        out[i] = LLVMConstNull(shape->type);
    return out;
}

static LLVMValueRef *copy(const limb_shape *shape, limbs value)
{
    LLVMValueRef *out = split_array(shape->splitter, shape->count);
    for (unsigned i = 0; i < shape->count; i++)
        out[i] = value[i];
    return out;
}

static unsigned spare_bits(const limb_shape *shape)
{
    CLP_ASSERT(shape->count > 0);
    return shape->count * shape->limb_bits - shape->width;
}

limbs limbs_clean(const limb_shape *shape, limbs value)
{
    unsigned spare = spare_bits(shape), top = shape->count - 1;
    LLVMValueRef *out = copy(shape, value);
    if (spare) {
        unsigned used_bits = shape->limb_bits - spare;
        CLP_ASSERT(used_bits < FULL_LIMB_BITS);
        unsigned long long mask = (1ULL << used_bits) - 1;
        out[top] = op_with(shape, LLVMAnd, out[top], (long long)mask);
    }
    return out;
}

limbs limbs_signed(const limb_shape *shape, limbs value)
{
    unsigned spare = spare_bits(shape), top = shape->count - 1;
    LLVMValueRef *out = copy(shape, value);
    if (spare) {
        LLVMValueRef raised = op_with(shape, LLVMShl, out[top], spare);
        out[top] = op_with(shape, LLVMAShr, raised, spare);
    }
    return out;
}

/* A limb of all ones for a negative value, and otherwise of zeros. The value's spare bits must hold
 * its sign. */
static LLVMValueRef sign_of(const limb_shape *shape, limbs value)
{
    return op_with(shape, LLVMAShr, value[shape->count - 1], shape->limb_bits - 1);
}

/* A limb that is 1 if adding to or subtracting from `before` has wrapped round to give `after`. */
static LLVMValueRef carry_of(const limb_shape *shape, LLVMOpcode opcode, LLVMValueRef before,
                             LLVMValueRef after)
{
    LLVMValueRef has_wrapped;
    if (opcode == LLVMAdd)
        has_wrapped = compare(shape, LLVMIntULT, after, before);
    else
        has_wrapped = compare(shape, LLVMIntULT, before, after);
    return LLVMBuildZExt(shape->builder, has_wrapped, shape->type, "");
}

/* From here to limbs_binary, results may have anything in their spare bits. */

static limbs add_or_subtract(const limb_shape *shape, LLVMOpcode opcode, limbs left, limbs right)
{
    CLP_ASSERT(opcode == LLVMAdd || opcode == LLVMSub);
    LLVMValueRef *out = zeros(shape);
    LLVMValueRef carry = NULL; /* for a subtraction, the borrow */
    for (unsigned i = 0; i < shape->count; i++) {
        LLVMValueRef without_carry = op(shape, opcode, left[i], right[i]);
        out[i] = without_carry;
        if (carry)
            out[i] = op(shape, opcode, without_carry, carry);
        LLVMValueRef from_operands = carry_of(shape, opcode, left[i], without_carry);
        LLVMValueRef from_carry = carry_of(shape, opcode, without_carry, out[i]);
        carry = op(shape, LLVMOr, from_operands, from_carry);
    }
    return out;
}

/* A *digit* is half a limb, so that the product of two digits fits a limb. */
static LLVMValueRef digit_of(const limb_shape *shape, limbs value, unsigned index)
{
    bool is_high_half = index % 2 == 1;
    if (is_high_half)
        return op_with(shape, LLVMLShr, value[index / 2], DIGIT_BITS);
    return op_with(shape, LLVMAnd, value[index / 2], DIGIT_MASK);
}

/* Long multiplication, which leaves out the digits past the result's width. */
static limbs multiply(const limb_shape *shape, limbs left, limbs right)
{
    unsigned digits = 2 * shape->count;
    LLVMValueRef *x = split_array(shape->splitter, digits);
    LLVMValueRef *y = split_array(shape->splitter, digits);
    LLVMValueRef *sum = split_array(shape->splitter, digits);
    for (unsigned i = 0; i < digits; i++) {
        x[i] = digit_of(shape, left, i);
        y[i] = digit_of(shape, right, i);
        sum[i] = LLVMConstNull(shape->type);
    }
    for (unsigned i = 0; i < digits; i++) {
        LLVMValueRef carry = LLVMConstNull(shape->type);
        for (unsigned j = 0; i + j < digits; j++) {
            LLVMValueRef total = op(shape, LLVMMul, x[i], y[j]);
            total = op(shape, LLVMAdd, total, sum[i + j]);
            total = op(shape, LLVMAdd, total, carry);
            sum[i + j] = op_with(shape, LLVMAnd, total, DIGIT_MASK);
            carry = op_with(shape, LLVMLShr, total, DIGIT_BITS);
        }
    }
    return split_repack(shape->splitter, shape->builder, sum, digits, DIGIT_BITS, shape->type,
                        shape->count);
}

/* The part of a shift that moves whole limbs. */
typedef struct {
    bool is_left;
    LLVMValueRef distance; /* in limbs; it may be known only at run time */
    LLVMValueRef fill;     /* the limb that comes in from outside the value */
} limb_move;

/* Builds the limb that the move brings to `place`, which may lie just outside the value. */
static LLVMValueRef moved_limb(const limb_shape *shape, limbs value, const limb_move *move,
                               int place)
{
    LLVMValueRef result = move->fill;
    for (int i = 0; i < (int)shape->count; i++) {
        int needed = move->is_left ? place - i : i - place;
        if (needed < 0)
            continue;
        LLVMValueRef arrives =
            compare(shape, LLVMIntEQ, move->distance, ir_int(shape->type, needed));
        result = ir_select(shape->builder, arrives, value[i], result);
    }
    return result;
}

/* Moves whole limbs, and then shifts each by the remaining bits, filling it from its neighbour. For
 * LLVMAShr, the value's spare bits must hold its sign. */
static limbs shift(const limb_shape *shape, LLVMOpcode opcode, limbs value, LLVMValueRef amount)
{
    CLP_ASSERT(opcode == LLVMShl || opcode == LLVMLShr || opcode == LLVMAShr);
    limb_move move = {.is_left = opcode == LLVMShl, .fill = LLVMConstNull(shape->type)};
    if (opcode == LLVMAShr)
        move.fill = sign_of(shape, value);
    move.distance = op_with(shape, LLVMLShr, amount, LOG2_FULL_LIMB_BITS);
    LLVMValueRef bits = op_with(shape, LLVMAnd, amount, FULL_LIMB_BITS - 1);
    LLVMOpcode along = move.is_left ? LLVMShl : LLVMLShr;
    LLVMOpcode back = move.is_left ? LLVMLShr : LLVMShl;

    LLVMValueRef *out = zeros(shape);
    for (int i = 0; i < (int)shape->count; i++) {
        LLVMValueRef own = op(shape, along, moved_limb(shape, value, &move, i), bits);
        LLVMValueRef neighbour = moved_limb(shape, value, &move, move.is_left ? i - 1 : i + 1);
        /* The neighbour goes back by 64 - bits. A shift by 64 is undefined, so it goes by 1, and
         * then by 63 - bits, which is bits ^ 63. */
        neighbour = op_with(shape, back, neighbour, 1);
        neighbour = op(shape, back, neighbour, op_with(shape, LLVMXor, bits, FULL_LIMB_BITS - 1));
        out[i] = op(shape, LLVMOr, own, neighbour);
    }
    return out;
}

/* Unsigned long division, a bit at a time. The code is large, but only a source that asks for wide
 * integers gets it. */
static limbs divide(const limb_shape *shape, limbs dividend, limbs divisor, bool wants_remainder)
{
    LLVMValueRef *quotient = zeros(shape);
    LLVMValueRef *remainder = zeros(shape);
    for (int bit = (int)shape->width - 1; bit >= 0; bit--) {
        int limb = bit / FULL_LIMB_BITS, place = bit % FULL_LIMB_BITS;
        /* Bring the dividend's next bit down into the remainder, whose top bit may fall out. */
        LLVMValueRef lost_bit =
            op_with(shape, LLVMLShr, remainder[shape->count - 1], FULL_LIMB_BITS - 1);
        remainder = copy(shape, shift(shape, LLVMShl, remainder, ir_int(shape->type, 1)));
        LLVMValueRef next_bit =
            op_with(shape, LLVMAnd, op_with(shape, LLVMLShr, dividend[limb], place), 1);
        remainder[0] = op(shape, LLVMOr, remainder[0], next_bit);

        /* Where the divisor fits, subtract it and set the quotient's bit. */
        LLVMValueRef overflowed = LLVMBuildIsNotNull(shape->builder, lost_bit, "");
        LLVMValueRef is_enough = limbs_compare(shape, LLVMIntUGE, remainder, divisor);
        LLVMValueRef fits = op(shape, LLVMOr, is_enough, overflowed);
        limbs reduced = add_or_subtract(shape, LLVMSub, remainder, divisor);
        for (unsigned i = 0; i < shape->count; i++)
            remainder[i] = ir_select(shape->builder, fits, reduced[i], remainder[i]);
        LLVMValueRef new_bit = LLVMBuildZExt(shape->builder, fits, shape->type, "");
        quotient[limb] = op(shape, LLVMOr, quotient[limb], op_with(shape, LLVMShl, new_bit, place));
    }
    return wants_remainder ? remainder : quotient;
}

/* Builds (value ^ sign) - sign, which negates the value if `sign` is all ones. */
static limbs apply_sign(const limb_shape *shape, limbs value, LLVMValueRef sign)
{
    LLVMValueRef *flipped = zeros(shape), *signs = zeros(shape);
    for (unsigned i = 0; i < shape->count; i++) {
        signs[i] = sign;
        flipped[i] = op(shape, LLVMXor, value[i], sign);
    }
    return add_or_subtract(shape, LLVMSub, flipped, signs);
}

/* Divides the magnitudes, and then gives the result its sign. The operands' spare bits must hold
 * their signs. */
static limbs divide_signed(const limb_shape *shape, limbs dividend, limbs divisor,
                           bool wants_remainder)
{
    LLVMValueRef dividend_sign = sign_of(shape, dividend);
    LLVMValueRef divisor_sign = sign_of(shape, divisor);
    limbs dividend_size = apply_sign(shape, dividend, dividend_sign);
    limbs divisor_size = apply_sign(shape, divisor, divisor_sign);
    limbs size = divide(shape, dividend_size, divisor_size, wants_remainder);
    if (wants_remainder)
        return apply_sign(shape, size, dividend_sign);
    return apply_sign(shape, size, op(shape, LLVMXor, dividend_sign, divisor_sign));
}

static limbs apply_operator(const limb_shape *shape, LLVMOpcode opcode, limbs left, limbs right)
{
    if (shape->count == 1 || opcode == LLVMAnd || opcode == LLVMOr || opcode == LLVMXor) {
        LLVMValueRef *out = zeros(shape);
        for (unsigned i = 0; i < shape->count; i++)
            out[i] = op(shape, opcode, left[i], right[i]);
        return out;
    }
    CLP_ASSERT(shape->limb_bits == FULL_LIMB_BITS);
    switch (opcode) {
    case LLVMAdd:
    case LLVMSub:
        return add_or_subtract(shape, opcode, left, right);
    case LLVMMul:
        return multiply(shape, left, right);
    case LLVMUDiv:
    case LLVMURem:
        return divide(shape, left, right, opcode == LLVMURem);
    case LLVMSDiv:
    case LLVMSRem:
        return divide_signed(shape, left, right, opcode == LLVMSRem);
    default: /* a defined amount is below the width, so its lowest limb holds it all */
        return shift(shape, opcode, left, right[0]);
    }
}

limbs limbs_binary(const limb_shape *shape, LLVMOpcode opcode, limbs left, limbs right)
{
    bool divides_signed = opcode == LLVMSDiv || opcode == LLVMSRem;
    if (divides_signed || opcode == LLVMAShr)
        left = limbs_signed(shape, left);
    if (divides_signed)
        right = limbs_signed(shape, right);
    return limbs_clean(shape, apply_operator(shape, opcode, left, right));
}

static LLVMIntPredicate as_unsigned(LLVMIntPredicate test)
{
    switch (test) {
    case LLVMIntSGT:
        return LLVMIntUGT;
    case LLVMIntSGE:
        return LLVMIntUGE;
    case LLVMIntSLT:
        return LLVMIntULT;
    case LLVMIntSLE:
        return LLVMIntULE;
    default:
        return test;
    }
}

/* The highest limb that differs decides. Only the top limb has a sign. */
LLVMValueRef limbs_compare(const limb_shape *shape, LLVMIntPredicate test, limbs left, limbs right)
{
    if (ir_is_signed_test(test)) {
        left = limbs_signed(shape, left);
        right = limbs_signed(shape, right);
    }
    LLVMValueRef result = NULL; /* of the limbs so far */
    for (unsigned i = 0; i < shape->count; i++) {
        bool is_top = i + 1 == shape->count;
        LLVMValueRef here = compare(shape, is_top ? test : as_unsigned(test), left[i], right[i]);
        if (i == 0) {
            result = here;
        } else {
            LLVMValueRef is_tie = compare(shape, LLVMIntEQ, left[i], right[i]);
            result = ir_select(shape->builder, is_tie, result, here);
        }
    }
    return result;
}

limbs limbs_resize(const limb_shape *from, limbs value, const limb_shape *to, bool is_signed)
{
    LLVMValueRef *out = zeros(to);
    if (is_signed)
        value = limbs_signed(from, value);
    for (unsigned i = 0; i < to->count; i++) {
        if (i < from->count)
            out[i] = LLVMBuildIntCast2(to->builder, value[i], to->type, is_signed, "");
        else if (is_signed)
            out[i] = LLVMBuildIntCast2(to->builder, sign_of(from, value), to->type, true, "");
    }
    if (is_signed || to->width < from->width)
        return limbs_clean(to, out);
    return out;
}
