/* The GPU has no instruction that divides integers, so a compiler multiplies by a constant
 * divisor's reciprocal instead. LLVM does that and ptxas does not, but only ptxas knows a late
 * constant. So this pass writes out, as code, how a compiler finds the factor and chooses the
 * instructions. ptxas folds all of that, and leaves what a plain constant would have given.
 *
 * The method is Granlund and Montgomery's. With N bits, and 2^L < d < 2^(L+1):
 *
 *     x / d  =  mul_hi(x, m) >> L       where m is 2^(N+L) / d, rounded up
 *
 * That holds for all x if the rounding adds less than 2^L / d. Otherwise m gets one more bit, which
 * no longer fits, so x is added to the product. A signed division has one bit less throughout. */
#include "targets/nvptx/nvptx.h"
#include "targets/nvptx/speed.h"

#include <stdio.h>

/* What follows from one divisor. The tests are values of one bit. */
typedef struct {
    LLVMValueRef divisor, size;   /* and its absolute value */
    LLVMValueRef log;             /* L */
    LLVMValueRef is_power;        /* of two, which needs no factor */
    LLVMValueRef factor, is_long; /* the low N bits of m, and whether it has got one more */
} reciprocal;

static LLVMValueRef number_like(LLVMValueRef value, long long number)
{
    return ir_int(LLVMTypeOf(value), number);
}

static unsigned bits_of(LLVMValueRef value)
{
    return ir_int_bits(LLVMTypeOf(value));
}

/* top * 2^N / d, rounded down, for top < d. It is a long division with a line for each bit, since
 * ptxas does not even fold a `div` of two constants. `rest` is doubled by way of `gap`, its
 * distance from d, so that nothing overflows. */
static LLVMValueRef build_long_division(LLVMBuilderRef b, LLVMValueRef top, LLVMValueRef d)
{
    unsigned n = bits_of(d);
    clp_buf text = {0};
    clp_buf_printf(&text, "{ .reg .b%u rest, gap, q; .reg .pred fits;\n", n);
    clp_buf_printf(&text, "\tmov.b%u rest, $1; mov.b%u q, 0;\n", n, n);
    for (unsigned i = 0; i < n; i++) {
        clp_buf_printf(&text, "\tsub.u%u gap, $2, rest; setp.ge.u%u fits, rest, gap; ", n, n);
        clp_buf_printf(&text, "selp.b%u gap, $2, 0, fits; add.u%u rest, rest, rest; ", n, n);
        clp_buf_printf(&text, "sub.u%u rest, rest, gap; selp.b%u gap, 1, 0, fits; ", n, n);
        clp_buf_printf(&text, "add.u%u q, q, q; add.u%u q, q, gap;\n", n, n);
    }
    clp_buf_printf(&text, "\tmov.b%u $0, q; }", n);
    LLVMValueRef operands[] = {top, d};
    LLVMValueRef result = nvptx_pure_text(b, text.data, LLVMTypeOf(d), operands, 2);
    clp_buf_free(&text);
    return result;
}

/* The place of the highest bit that is set, as an integer of 32 bits. */
static LLVMValueRef build_log(LLVMBuilderRef b, LLVMValueRef value)
{
    LLVMTypeRef word = ir_int_like(LLVMTypeOf(value), 32);
    return nvptx_instruction(b, bits_of(value) == 64 ? "bfind.u64" : "bfind.u32", word, &value, 1);
}

/* 2 to the power of `log`, or 0 if that is negative. */
static LLVMValueRef build_power(LLVMBuilderRef b, LLVMTypeRef type, LLVMValueRef log)
{
    const char *text = ir_int_bits(type) == 64 ? "shl.b64 $0, 1, $1;" : "shl.b32 $0, 1, $1;";
    return nvptx_pure_text(b, text, type, &log, 1);
}

static LLVMValueRef build_is_negative(LLVMBuilderRef b, LLVMValueRef value)
{
    return LLVMBuildICmp(b, LLVMIntSLT, value, number_like(value, 0), "");
}

static reciprocal build_reciprocal(LLVMBuilderRef b, LLVMValueRef divisor, bool is_signed)
{
    LLVMTypeRef type = LLVMTypeOf(divisor);
    LLVMValueRef one = ir_int(type, 1);
    reciprocal r = {.divisor = divisor, .size = divisor};
    if (is_signed) {
        /* If LLVM saw an abs, it would be mended into instructions that ptxas does not fold. */
        LLVMValueRef opposite = LLVMBuildNeg(b, nvptx_hide(b, divisor), "");
        r.size = ir_select(b, build_is_negative(b, divisor), opposite, divisor);
    }
    LLVMValueRef log = build_log(b, r.size);
    LLVMValueRef power = build_power(b, type, log), top = power;
    r.log = LLVMBuildIntCast2(b, log, type, false, "");
    r.is_power = LLVMBuildICmp(b, LLVMIntEQ, r.size, power, "");

    if (is_signed)
        top = build_power(b, type, LLVMBuildSub(b, log, number_like(log, 1), ""));
    LLVMValueRef below = build_long_division(b, top, r.size);
    LLVMValueRef above = LLVMBuildAdd(b, below, one, "");
    /* The dividend's low N bits are zeros, so those of this product are what rounding has added. */
    LLVMValueRef excess = LLVMBuildMul(b, above, r.size, "");
    r.is_long = LLVMBuildICmp(b, LLVMIntUGE, excess, power, "");

    LLVMValueRef rest = LLVMBuildSub(b, r.size, excess, "");
    LLVMValueRef next_bit = LLVMBuildICmp(b, LLVMIntUGE, rest, excess, "");
    LLVMValueRef longer = LLVMBuildAdd(b, above, ir_select(b, next_bit, above, below), "");
    r.factor = ir_select(b, r.is_long, longer, above);
    return r;
}

static LLVMValueRef build_high_product(LLVMBuilderRef b, LLVMValueRef x, LLVMValueRef factor,
                                       bool is_signed)
{
    char opcode[16];
    (void)snprintf(opcode, sizeof opcode, "mul.hi.%c%u", is_signed ? 's' : 'u', bits_of(x));
    LLVMValueRef operands[] = {x, factor};
    return nvptx_instruction(b, opcode, LLVMTypeOf(x), operands, 2);
}

static LLVMValueRef build_unsigned_quotient(LLVMBuilderRef b, LLVMValueRef x, const reciprocal *r)
{
    LLVMValueRef high = build_high_product(b, x, r->factor, false);
    /* This is (x + high) / 2, whose sum could overflow. */
    LLVMValueRef half = LLVMBuildLShr(b, LLVMBuildSub(b, x, high, ""), number_like(x, 1), "");
    LLVMValueRef mean = LLVMBuildAdd(b, half, high, "");
    LLVMValueRef scaled = ir_select(b, r->is_power, x, ir_select(b, r->is_long, mean, high));
    return LLVMBuildLShr(b, scaled, r->log, "");
}

/* 2^L - 1 for a negative x, and otherwise 0. PTX, unlike LLVM, allows a shift by all N bits. */
static LLVMValueRef build_bias(LLVMBuilderRef b, LLVMValueRef x, const reciprocal *r)
{
    unsigned n = bits_of(x);
    LLVMValueRef places = LLVMBuildSub(b, number_like(x, n), r->log, "");
    LLVMValueRef operands[2];
    operands[0] = LLVMBuildAShr(b, x, number_like(x, n - 1), "");
    operands[1] = LLVMBuildIntCast2(b, places, ir_int_like(LLVMTypeOf(x), 32), false, "");
    return nvptx_instruction(b, n == 64 ? "shr.u64" : "shr.u32", LLVMTypeOf(x), operands, 2);
}

/* A shift rounds down, so both ways correct a negative result towards zero. */
static LLVMValueRef build_signed_quotient(LLVMBuilderRef b, LLVMValueRef x, const reciprocal *r)
{
    LLVMValueRef one = number_like(x, 1), sign_place = number_like(x, bits_of(x) - 1);
    LLVMValueRef bias = build_bias(b, x, r);
    LLVMValueRef by_shift = LLVMBuildAShr(b, LLVMBuildAdd(b, x, bias, ""), r->log, "");

    LLVMValueRef high = build_high_product(b, x, r->factor, true);
    LLVMValueRef scaled = ir_select(b, r->is_long, LLVMBuildAdd(b, high, x, ""), high);
    LLVMValueRef places = ir_select(b, r->is_long, r->log, LLVMBuildSub(b, r->log, one, ""));
    LLVMValueRef floor = LLVMBuildAShr(b, scaled, places, "");
    LLVMValueRef by_product = LLVMBuildAdd(b, floor, LLVMBuildLShr(b, floor, sign_place, ""), "");
    LLVMValueRef by_size = ir_select(b, r->is_power, by_shift, by_product);
    return ir_select(b, build_is_negative(b, r->divisor), LLVMBuildNeg(b, by_size, ""), by_size);
}

static LLVMValueRef build_remainder(LLVMBuilderRef b, LLVMValueRef x, LLVMValueRef quotient,
                                    const reciprocal *r, bool is_signed)
{
    LLVMValueRef one = number_like(x, 1);
    LLVMValueRef rest = LLVMBuildSub(b, x, LLVMBuildMul(b, quotient, r->divisor, ""), "");
    if (is_signed) /* ptxas does not see that x - x is 0 */
        return ir_select(b, LLVMBuildICmp(b, LLVMIntEQ, r->size, one, ""), number_like(x, 0), rest);
    LLVMValueRef low_bits = LLVMBuildAnd(b, x, LLVMBuildSub(b, r->size, one, ""), "");
    return ir_select(b, r->is_power, low_bits, rest);
}

/* One lane of an integer operand, at a width that the GPU computes in. */
static LLVMValueRef build_wide_lane(LLVMBuilderRef b, LLVMValueRef value, unsigned index,
                                    bool is_signed)
{
    LLVMValueRef lane = ir_lane(b, value, index);
    LLVMTypeRef wide = ir_int_like(LLVMTypeOf(lane), bits_of(lane) > 32 ? 64 : 32);
    return LLVMBuildIntCast2(b, lane, wide, is_signed, "");
}

/* The reciprocal is built where the divisor is, so that all divisions by it can share one. */
static LLVMValueRef build_integer_lane(LLVMValueRef at, unsigned index)
{
    LLVMOpcode opcode = LLVMGetInstructionOpcode(at);
    bool is_signed = opcode == LLVMSDiv || opcode == LLVMSRem;
    LLVMValueRef divisor = LLVMGetOperand(at, 1);
    LLVMBuilderRef b = ir_before(LLVMGetNextInstruction(divisor));
    reciprocal r = build_reciprocal(b, build_wide_lane(b, divisor, index, is_signed), is_signed);

    b = ir_before(at);
    LLVMValueRef x = build_wide_lane(b, LLVMGetOperand(at, 0), index, is_signed);
    LLVMValueRef result =
        is_signed ? build_signed_quotient(b, x, &r) : build_unsigned_quotient(b, x, &r);
    if (opcode == LLVMURem || opcode == LLVMSRem)
        result = build_remainder(b, x, result, &r, is_signed);
    return LLVMBuildIntCast2(b, result, ir_scalar(LLVMTypeOf(at)), is_signed, "");
}

static bool divides_by_late(LLVMValueRef at)
{
    LLVMOpcode opcode = LLVMGetInstructionOpcode(at);
    if (opcode != LLVMUDiv && opcode != LLVMSDiv && opcode != LLVMURem && opcode != LLVMSRem)
        return false;
    return bits_of(at) <= 64 && nvptx_is_late(LLVMGetOperand(at, 1));
}

void nvptx_divide_by_late(LLVMValueRef function)
{
    ir_values divisions = {0};
    FOR_BODY (at, function)
        if (divides_by_late(at))
            ir_push(&divisions, at);
    for (size_t i = 0; i < divisions.count; i++) {
        LLVMValueRef at = divisions.items[i];
        ir_values lanes = {0};
        for (unsigned lane = 0; lane < ir_lanes(LLVMTypeOf(at)); lane++)
            ir_push(&lanes, build_integer_lane(at, lane));
        ir_replace(at, ir_gather(ir_before(at), LLVMTypeOf(at), lanes.items));
        ir_values_free(&lanes);
    }
    if (divisions.count)
        seam_run_passes(function, "early-cse");
    ir_values_free(&divisions);
}
