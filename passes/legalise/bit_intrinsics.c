/* The rules for LLVM's integer intrinsics, such as llvm.smin, llvm.fshl and llvm.uadd.sat.
 * intrinsics.h says what each rule replaces.
 *
 * A rule spells its operation out in plain instructions, which a driver's own optimiser recognises
 * again. Only the rules that count bits call builtins. Each works for integers of any width, and
 * for vectors of them. */
#include "ir/builtins.h"
#include "legalise/intrinsics.h"

/* Builds `value OPCODE number`, with the number in each lane. */
static LLVMValueRef op_with(const intrinsic_call *c, LLVMOpcode opcode, LLVMValueRef value,
                            long long number)
{
    return LLVMBuildBinOp(c->b, opcode, value, ir_int(LLVMTypeOf(value), number), "");
}

static LLVMValueRef is_negative(const intrinsic_call *c, LLVMValueRef value)
{
    return LLVMBuildICmp(c->b, LLVMIntSLT, value, LLVMConstNull(c->type), "");
}

LLVMValueRef lower_operator(const intrinsic_call *c)
{
    return LLVMBuildBinOp(c->b, (LLVMOpcode)c->mode, c->args[0], c->args[1], "");
}

LLVMValueRef lower_extreme(const intrinsic_call *c)
{
    LLVMValueRef x = c->args[0], y = c->args[1];
    LLVMValueRef takes_x = LLVMBuildICmp(c->b, (LLVMIntPredicate)c->mode, x, y, "");
    return LLVMBuildSelect(c->b, takes_x, x, y, "");
}

LLVMValueRef lower_abs(const intrinsic_call *c)
{
    LLVMValueRef negated = LLVMBuildNeg(c->b, c->args[0], "");
    return LLVMBuildSelect(c->b, is_negative(c, c->args[0]), negated, c->args[0], "");
}

LLVMValueRef lower_three_way(const intrinsic_call *c)
{
    LLVMTypeRef type = LLVMTypeOf(c->call);
    LLVMIntPredicate less = c->is_signed ? LLVMIntSLT : LLVMIntULT;
    LLVMValueRef below = LLVMBuildICmp(c->b, less, c->args[0], c->args[1], "");
    LLVMValueRef above = LLVMBuildICmp(c->b, less, c->args[1], c->args[0], "");
    LLVMValueRef one_or_zero = LLVMBuildZExt(c->b, above, type, "");
    return LLVMBuildSelect(c->b, below, ir_int(type, -1), one_or_zero, "");
}

static LLVMValueRef modulo_width(const intrinsic_call *c, LLVMValueRef value)
{
    unsigned width = ir_int_bits(c->type);
    bool is_power_of_two = (width & (width - 1)) == 0;
    if (is_power_of_two)
        return op_with(c, LLVMAnd, value, width - 1);
    return op_with(c, LLVMURem, value, width);
}

/* A funnel shift shifts one argument, and fills the vacated bits from the other:
 *
 *   fshl(high, low, n) = high << n | low >> (width - n)
 *   fshr(high, low, n) = low >> n | high << (width - n)       with n taken modulo the width */
LLVMValueRef lower_funnel_shift(const intrinsic_call *c)
{
    enum { HIGH, LOW, AMOUNT };
    CLP_ASSERT(c->mode == LLVMShl || c->mode == LLVMLShr);
    unsigned width = ir_int_bits(c->type);
    bool is_left = c->mode == LLVMShl;
    LLVMOpcode opposite = is_left ? LLVMLShr : LLVMShl;
    LLVMValueRef shifted = c->args[is_left ? HIGH : LOW];
    LLVMValueRef filler = c->args[is_left ? LOW : HIGH];
    if (width == 1)
        return shifted;

    LLVMValueRef amount = modulo_width(c, c->args[AMOUNT]);
    LLVMValueRef rest = LLVMBuildSub(c->b, ir_int(c->type, width), amount, "");
    /* For an amount of 0, `rest` is the whole width, and a shift by that is undefined. A rotation
     * may shift by 0 instead. Anything else shifts the filler in two steps. */
    bool is_rotation = shifted == filler;
    bool is_never_zero = LLVMIsAConstantInt(amount) && !LLVMIsNull(amount);
    if (is_rotation || is_never_zero) {
        rest = modulo_width(c, rest);
    } else {
        filler = op_with(c, opposite, filler, 1);
        rest = op_with(c, LLVMSub, rest, 1);
    }
    shifted = LLVMBuildBinOp(c->b, (LLVMOpcode)c->mode, shifted, amount, "");
    filler = LLVMBuildBinOp(c->b, opposite, filler, rest, "");
    return LLVMBuildOr(c->b, shifted, filler, "");
}

/* This swaps the value's halves, then the halves of each half, and so on down to the groups. A
 * width that is no power of two is padded first, and the padding ends up in the low bits. */
LLVMValueRef lower_swap(const intrinsic_call *c)
{
    unsigned group_bits = (unsigned)c->mode;
    CLP_ASSERT(group_bits > 0);
    unsigned width = ir_int_bits(c->type), padded_width = 8;
    while (padded_width < width)
        padded_width *= 2;
    LLVMTypeRef type = ir_int_like(c->type, padded_width);
    LLVMValueRef value = LLVMBuildZExtOrBitCast(c->b, c->args[0], type, "");
    LLVMValueRef low_halves = ir_int(type, -1); /* for 16 bits: 0x00ff, 0x0f0f, 0x3333, 0x5555 */
    for (unsigned step = padded_width / 2; step >= group_bits; step /= 2) {
        low_halves = LLVMBuildXor(c->b, low_halves, op_with(c, LLVMShl, low_halves, step), "");
        LLVMValueRef down = LLVMBuildAnd(c->b, op_with(c, LLVMLShr, value, step), low_halves, "");
        LLVMValueRef up = op_with(c, LLVMShl, LLVMBuildAnd(c->b, value, low_halves, ""), step);
        value = LLVMBuildOr(c->b, down, up, "");
    }
    if (padded_width == width)
        return value;
    value = op_with(c, LLVMLShr, value, padded_width - width);
    return LLVMBuildTrunc(c->b, value, c->type, "");
}

/* Bits are counted by builtins, in *pieces* of this many bits. */
static unsigned piece_bits(const intrinsic_call *c)
{
    return ir_int_bits(c->type) <= 32 ? 32 : 64;
}

/* Applies popcount or clz to the piece of `value` that starts at bit `first`. */
static LLVMValueRef count_in_piece(const intrinsic_call *c, const char *builtin, LLVMValueRef value,
                                   unsigned first)
{
    if (first > 0)
        value = op_with(c, LLVMLShr, value, first);
    LLVMValueRef piece =
        LLVMBuildIntCast2(c->b, value, ir_int_like(c->type, piece_bits(c)), false, "");
    return builtin_call_pure(c->b, builtin, &piece, 1);
}

static LLVMValueRef popcount(const intrinsic_call *c, LLVMValueRef value)
{
    unsigned width = ir_int_bits(c->type), bits = piece_bits(c);
    LLVMValueRef total = count_in_piece(c, "popcount", value, 0);
    for (unsigned first = bits; first < width; first += bits)
        total = LLVMBuildAdd(c->b, total, count_in_piece(c, "popcount", value, first), "");
    return LLVMBuildIntCast2(c->b, total, c->type, false, "");
}

LLVMValueRef lower_popcount(const intrinsic_call *c)
{
    return popcount(c, c->args[0]);
}

/* ~x & (x - 1) has a one for each trailing zero of x, and no others. */
LLVMValueRef lower_trailing_zeros(const intrinsic_call *c)
{
    LLVMValueRef flipped = LLVMBuildNot(c->b, c->args[0], "");
    LLVMValueRef one_less = op_with(c, LLVMSub, c->args[0], 1);
    return popcount(c, LLVMBuildAnd(c->b, flipped, one_less, ""));
}

/* This goes up through the pieces. An empty piece adds to the count, and any other restarts it. */
LLVMValueRef lower_leading_zeros(const intrinsic_call *c)
{
    unsigned width = ir_int_bits(c->type), bits = piece_bits(c);
    LLVMValueRef total = count_in_piece(c, "clz", c->args[0], 0);
    unsigned counted = bits;
    for (; counted < width; counted += bits) {
        LLVMValueRef here = count_in_piece(c, "clz", c->args[0], counted);
        LLVMValueRef is_empty =
            LLVMBuildICmp(c->b, LLVMIntEQ, here, ir_int(LLVMTypeOf(here), bits), "");
        total = LLVMBuildSelect(c->b, is_empty, op_with(c, LLVMAdd, total, bits), here, "");
    }
    if (counted > width) /* the top piece was padded with zeros */
        total = op_with(c, LLVMSub, total, counted - width);
    return LLVMBuildIntCast2(c->b, total, c->type, false, "");
}

/* A shift has overflowed if shifting back does not give the operand. */
static LLVMValueRef shift_overflows(const intrinsic_call *c, LLVMValueRef result)
{
    LLVMOpcode right_shift = c->is_signed ? LLVMAShr : LLVMLShr;
    LLVMValueRef undone = LLVMBuildBinOp(c->b, right_shift, result, c->args[1], "");
    return LLVMBuildICmp(c->b, LLVMIntNE, undone, c->args[0], "");
}

/* A product has overflowed if it differs from the product at twice the width. */
static LLVMValueRef product_overflows(const intrinsic_call *c, LLVMValueRef result)
{
    LLVMTypeRef wide = ir_int_like(c->type, 2 * ir_int_bits(c->type));
    LLVMValueRef x = LLVMBuildIntCast2(c->b, c->args[0], wide, c->is_signed, "");
    LLVMValueRef y = LLVMBuildIntCast2(c->b, c->args[1], wide, c->is_signed, "");
    LLVMValueRef wrapped = LLVMBuildIntCast2(c->b, result, wide, c->is_signed, "");
    LLVMValueRef exact = LLVMBuildMul(c->b, x, y, "");
    return LLVMBuildICmp(c->b, LLVMIntNE, exact, wrapped, "");
}

/* x + y must be below x exactly when y is negative, and x - y must be above x exactly then. An
 * unsigned y is never negative. */
static LLVMValueRef sum_overflows(const intrinsic_call *c, LLVMValueRef result)
{
    CLP_ASSERT(c->mode == LLVMAdd || c->mode == LLVMSub);
    bool adds = c->mode == LLVMAdd;
    LLVMValueRef x = c->args[0], y = c->args[1];
    if (!c->is_signed)
        return LLVMBuildICmp(c->b, adds ? LLVMIntULT : LLVMIntUGT, result, x, "");
    LLVMValueRef went_back = LLVMBuildICmp(c->b, adds ? LLVMIntSLT : LLVMIntSGT, result, x, "");
    return LLVMBuildXor(c->b, went_back, is_negative(c, y), "");
}

/* Builds whether the call's operation has wrapped round in giving `result`. */
static LLVMValueRef overflows(const intrinsic_call *c, LLVMValueRef result)
{
    if (c->mode == LLVMShl)
        return shift_overflows(c, result);
    if (c->mode == LLVMMul)
        return product_overflows(c, result);
    return sum_overflows(c, result);
}

/* The call gives a struct, which may hold an odd type that no later step can take out of it. So the
 * users that extract a member get that member directly, and the struct is built only for others. */
LLVMValueRef lower_overflow(const intrinsic_call *c)
{
    LLVMValueRef result = lower_operator(c);
    LLVMValueRef members[] = {result, overflows(c, result)};
    for (LLVMUseRef use = LLVMGetFirstUse(c->call), next; use; use = next) {
        next = LLVMGetNextUse(use);
        LLVMValueRef user = LLVMGetUser(use);
        if (LLVMIsAExtractValueInst(user))
            ir_replace(user, members[LLVMGetIndices(user)[0]]);
    }
    LLVMValueRef pair = LLVMGetUndef(LLVMTypeOf(c->call));
    if (LLVMGetFirstUse(c->call))
        for (unsigned i = 0; i < CLP_COUNT(members); i++)
            pair = LLVMBuildInsertValue(c->b, pair, members[i], i, "");
    return pair;
}

/* The value at which the operation stops when it overflows. */
static LLVMValueRef saturation_limit(const intrinsic_call *c)
{
    if (!c->is_signed)
        return ir_int(c->type, c->mode == LLVMSub ? 0 : -1);
    /* The limit has the sign of the first operand. Flipping all bits of the largest value gives the
     * smallest. */
    unsigned sign_bit = ir_int_bits(c->type) - 1;
    LLVMValueRef smallest = op_with(c, LLVMShl, ir_int(c->type, 1), sign_bit);
    LLVMValueRef largest = LLVMBuildNot(c->b, smallest, "");
    LLVMValueRef ones_if_negative = op_with(c, LLVMAShr, c->args[0], sign_bit);
    return LLVMBuildXor(c->b, largest, ones_if_negative, "");
}

LLVMValueRef lower_saturating(const intrinsic_call *c)
{
    LLVMValueRef result = lower_operator(c);
    LLVMValueRef limit = saturation_limit(c);
    return LLVMBuildSelect(c->b, overflows(c, result), limit, result, "");
}
