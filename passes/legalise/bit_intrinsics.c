/* The integer intrinsics, as plain instructions. Drivers match these shapes again. */
#include "ir/builtins.h"
#include "legalise/intrinsics.h"

static LLVMValueRef with(const intrinsic_call *c, LLVMOpcode opcode, LLVMValueRef a, long long b)
{
    return LLVMBuildBinOp(c->b, opcode, a, ir_int(LLVMTypeOf(a), b), "");
}

static LLVMValueRef is_negative(const intrinsic_call *c, LLVMValueRef value)
{
    return LLVMBuildICmp(c->b, LLVMIntSLT, value, LLVMConstNull(c->type), "");
}

LLVMValueRef lower_extreme(const intrinsic_call *c)
{
    LLVMValueRef first = LLVMBuildICmp(c->b, (LLVMIntPredicate)c->mode, c->args[0], c->args[1], "");
    return LLVMBuildSelect(c->b, first, c->args[0], c->args[1], "");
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
    return LLVMBuildSelect(c->b, below, ir_int(type, -1), LLVMBuildZExt(c->b, above, type, ""), "");
}

LLVMValueRef lower_funnel_shift(const intrinsic_call *c)
{
    unsigned width = ir_int_bits(c->type);
    bool is_left = c->mode == LLVMShl, is_power = !(width & (width - 1));
    LLVMOpcode back = is_left ? LLVMLShr : LLVMShl;
    LLVMValueRef kept = c->args[!is_left], other = c->args[is_left];
    if (width == 1)
        return kept;
    LLVMValueRef amount = with(c, is_power ? LLVMAnd : LLVMURem, c->args[2], width - is_power);
    LLVMValueRef rest = LLVMBuildSub(c->b, ir_int(c->type, width), amount, "");
    if (kept == other || (LLVMIsAConstantInt(amount) && !LLVMIsNull(amount))) {
        rest = with(c, is_power ? LLVMAnd : LLVMURem, rest, width - is_power);
    } else { /* in two steps, because a shift by the whole width is undefined */
        other = with(c, back, other, 1);
        rest = with(c, LLVMSub, rest, 1);
    }
    kept = LLVMBuildBinOp(c->b, (LLVMOpcode)c->mode, kept, amount, "");
    return LLVMBuildOr(c->b, kept, LLVMBuildBinOp(c->b, back, other, rest, ""), "");
}

/* Reverses the order of groups of `mode` bits: 8 for bswap, 1 for bitreverse. */
LLVMValueRef lower_swap(const intrinsic_call *c)
{
    unsigned width = ir_int_bits(c->type), whole = 8;
    while (whole < width)
        whole *= 2;
    LLVMTypeRef type = ir_int_like(c->type, whole);
    LLVMValueRef value = LLVMBuildZExtOrBitCast(c->b, c->args[0], type, "");
    LLVMValueRef mask = ir_int(type, -1);
    for (unsigned step = whole / 2; step >= (unsigned)c->mode; step /= 2) {
        mask = LLVMBuildXor(c->b, mask, with(c, LLVMShl, mask, step), "");
        LLVMValueRef down = LLVMBuildAnd(c->b, with(c, LLVMLShr, value, step), mask, "");
        LLVMValueRef up = with(c, LLVMShl, LLVMBuildAnd(c->b, value, mask, ""), step);
        value = LLVMBuildOr(c->b, down, up, "");
    }
    if (whole > width)
        value = LLVMBuildTrunc(c->b, with(c, LLVMLShr, value, whole - width), c->type, "");
    return value;
}

/* Applies popcount or clz to the 32 or 64 bits of `value` from `first`. */
static LLVMValueRef count_in(const intrinsic_call *c, const char *builtin, LLVMValueRef value,
                             unsigned first, unsigned bits)
{
    LLVMValueRef part = first ? with(c, LLVMLShr, value, first) : value;
    part = LLVMBuildIntCast2(c->b, part, ir_int_like(c->type, bits), false, "");
    return builtin_call_pure(c->b, builtin, &part, 1);
}

static LLVMValueRef popcount(const intrinsic_call *c, LLVMValueRef value)
{
    unsigned width = ir_int_bits(c->type), bits = width <= 32 ? 32 : 64;
    LLVMValueRef total = count_in(c, "popcount", value, 0, bits);
    for (unsigned first = bits; first < width; first += bits)
        total = LLVMBuildAdd(c->b, total, count_in(c, "popcount", value, first, bits), "");
    return LLVMBuildIntCast2(c->b, total, c->type, false, "");
}

LLVMValueRef lower_popcount(const intrinsic_call *c)
{
    return popcount(c, c->args[0]);
}

LLVMValueRef lower_trailing_zeros(const intrinsic_call *c)
{
    LLVMValueRef flipped = LLVMBuildNot(c->b, c->args[0], "");
    return popcount(c, LLVMBuildAnd(c->b, flipped, with(c, LLVMSub, c->args[0], 1), ""));
}

LLVMValueRef lower_leading_zeros(const intrinsic_call *c)
{
    unsigned width = ir_int_bits(c->type), bits = width <= 32 ? 32 : 64, first = bits;
    LLVMValueRef total = count_in(c, "clz", c->args[0], 0, bits);
    for (; first < width; first += bits) {
        LLVMValueRef here = count_in(c, "clz", c->args[0], first, bits);
        LLVMValueRef is_empty =
            LLVMBuildICmp(c->b, LLVMIntEQ, here, ir_int(LLVMTypeOf(here), bits), "");
        total = LLVMBuildSelect(c->b, is_empty, with(c, LLVMAdd, total, bits), here, "");
    }
    if (first > width)
        total = with(c, LLVMSub, total, first - width);
    return LLVMBuildIntCast2(c->b, total, c->type, false, "");
}

static LLVMValueRef overflows(const intrinsic_call *c, LLVMValueRef result)
{
    LLVMBuilderRef b = c->b;
    LLVMValueRef x = c->args[0], y = c->args[1];
    if (c->mode == LLVMShl) {
        LLVMValueRef undone = LLVMBuildBinOp(b, c->is_signed ? LLVMAShr : LLVMLShr, result, y, "");
        return LLVMBuildICmp(b, LLVMIntNE, undone, x, "");
    }
    if (c->mode == LLVMMul) {
        LLVMTypeRef wide = ir_int_like(c->type, 2 * ir_int_bits(c->type));
        x = LLVMBuildIntCast2(b, x, wide, c->is_signed, "");
        y = LLVMBuildIntCast2(b, y, wide, c->is_signed, "");
        result = LLVMBuildIntCast2(b, result, wide, c->is_signed, "");
        return LLVMBuildICmp(b, LLVMIntNE, LLVMBuildMul(b, x, y, ""), result, "");
    }
    if (!c->is_signed)
        return LLVMBuildICmp(b, c->mode == LLVMAdd ? LLVMIntULT : LLVMIntUGT, result, x, "");
    /* Adding a negative number, and only that, must make the result smaller. */
    LLVMValueRef moved =
        LLVMBuildICmp(b, c->mode == LLVMAdd ? LLVMIntSLT : LLVMIntSGT, result, x, "");
    return LLVMBuildXor(b, moved, is_negative(c, y), "");
}

LLVMValueRef lower_overflow(const intrinsic_call *c)
{
    LLVMValueRef result = LLVMBuildBinOp(c->b, (LLVMOpcode)c->mode, c->args[0], c->args[1], "");
    LLVMValueRef members[] = {result, overflows(c, result)};
    /* The pair itself is built only if something needs it whole: it may hold an odd type. */
    for (LLVMUseRef use = LLVMGetFirstUse(c->call), next; use; use = next) {
        next = LLVMGetNextUse(use);
        if (LLVMIsAExtractValueInst(LLVMGetUser(use)))
            ir_replace(LLVMGetUser(use), members[LLVMGetIndices(LLVMGetUser(use))[0]]);
    }
    LLVMValueRef pair = LLVMGetUndef(LLVMTypeOf(c->call));
    for (unsigned i = 0; i < 2 && LLVMGetFirstUse(c->call); i++)
        pair = LLVMBuildInsertValue(c->b, pair, members[i], i, "");
    return pair;
}

LLVMValueRef lower_saturating(const intrinsic_call *c)
{
    LLVMValueRef result = LLVMBuildBinOp(c->b, (LLVMOpcode)c->mode, c->args[0], c->args[1], "");
    LLVMValueRef bound = ir_int(c->type, c->mode == LLVMSub ? 0 : -1);
    if (c->is_signed) {
        LLVMValueRef smallest = with(c, LLVMShl, ir_int(c->type, 1), ir_int_bits(c->type) - 1);
        LLVMValueRef largest = LLVMBuildNot(c->b, smallest, "");
        LLVMValueRef sign = with(c, LLVMAShr, c->args[0], ir_int_bits(c->type) - 1);
        bound = LLVMBuildXor(c->b, largest, sign, "");
    }
    return LLVMBuildSelect(c->b, overflows(c, result), bound, result, "");
}
