/* Conversions that LLVM 22's back end gets wrong. In convert_*, it takes unsigned sources for
 * signed ones, writes conversions that keep the width, which SPIR-V forbids, and leaves those to
 * halves and doubles as calls. So each such call becomes plain casts, with comparisons where it
 * saturates:
 *
 *     before:  convert_uchar_sat(x)
 *     after:   (uchar)min(max(x, 0), 255)
 */
#include "ir/builtins.h"
#include "targets/spirv/spirv.h"

#include <stdio.h>
#include <string.h>

/* What the name of a convert_* function asks for. */
typedef struct {
    LLVMBuilderRef b;
    LLVMTypeRef to;
    bool is_from_signed, is_to_signed, saturates;
    char rounding; /* the letter after "_rt": 'e', 'z', 'p' or 'n'; or 0 for the default */
} conversion;

/* The bits of an integer type, without its sign. */
static unsigned value_bits(LLVMTypeRef type, bool is_signed)
{
    unsigned bits = ir_int_bits(type);
    return is_signed ? bits - 1 : bits;
}

/* The largest value of the integer type that the conversion gives. */
static long long largest(const conversion *c)
{
    return (long long)(UINT64_MAX >> (64 - value_bits(c->to, c->is_to_signed)));
}

static long long least(const conversion *c)
{
    return c->is_to_signed ? -largest(c) - 1 : 0;
}

/* Builds a value that is `limit` where `value` is past the limit, as the comparison `past` says. */
static LLVMValueRef clamp(LLVMBuilderRef b, LLVMValueRef value, LLVMIntPredicate past,
                          long long limit)
{
    LLVMValueRef constant = ir_int(LLVMTypeOf(value), limit);
    return LLVMBuildSelect(b, LLVMBuildICmp(b, past, value, constant, ""), constant, value, "");
}

static LLVMValueRef integer_to_integer(const conversion *c, LLVMValueRef value)
{
    LLVMTypeRef from = LLVMTypeOf(value);
    bool narrows = ir_int_bits(c->to) < ir_int_bits(from);
    bool may_be_too_low = c->is_from_signed && (!c->is_to_signed || narrows);
    bool may_be_too_high = value_bits(c->to, c->is_to_signed) < value_bits(from, c->is_from_signed);
    if (c->saturates && may_be_too_low)
        value = clamp(c->b, value, LLVMIntSLT, least(c));
    if (c->saturates && may_be_too_high)
        value = clamp(c->b, value, c->is_from_signed ? LLVMIntSGT : LLVMIntUGT, largest(c));
    return LLVMBuildIntCast2(c->b, value, c->to, c->is_from_signed, "");
}

static LLVMValueRef real_constant(LLVMBuilderRef b, LLVMTypeRef type, double value)
{
    LLVMValueRef scalar = LLVMConstReal(ir_scalar(type), value);
    if (!ir_is_vector(type))
        return scalar;
    return ir_splat(b, scalar, ir_lanes(type));
}

/* The builtin that rounds to a whole number in that way. NULL for rounding towards zero, which is
 * the default, and which the cast does itself. */
static const char *rounding_builtin(char rounding)
{
    switch (rounding) {
    case '\0':
    case 'z':
        return NULL;
    case 'e':
        return "rint";
    case 'p':
        return "ceil";
    default:
        return "floor";
    }
}

static LLVMValueRef real_to_integer(const conversion *c, LLVMValueRef value)
{
    LLVMBuilderRef b = c->b;
    LLVMTypeRef from = LLVMTypeOf(value);
    const char *rounder = rounding_builtin(c->rounding);
    if (rounder)
        value = builtin_call_pure(b, rounder, &value, 1);
    LLVMValueRef result =
        LLVMBuildCast(b, c->is_to_signed ? LLVMFPToSI : LLVMFPToUI, value, c->to, "");
    if (!c->saturates)
        return result;
    /* One more than the largest value. It is doubled as a double, since it may be 2^64. */
    double too_high = 2 * (double)(1ULL << (value_bits(c->to, c->is_to_signed) - 1));
    double lowest = c->is_to_signed ? -too_high : 0;
    LLVMValueRef is_high =
        LLVMBuildFCmp(b, LLVMRealOGE, value, real_constant(b, from, too_high), "");
    LLVMValueRef is_low = LLVMBuildFCmp(b, LLVMRealOLE, value, real_constant(b, from, lowest), "");
    result = LLVMBuildSelect(b, is_high, ir_int(c->to, largest(c)), result, "");
    result = LLVMBuildSelect(b, is_low, ir_int(c->to, least(c)), result, "");
    LLVMValueRef is_nan = LLVMBuildFCmp(b, LLVMRealUNO, value, value, "");
    return LLVMBuildSelect(b, is_nan, ir_int(c->to, 0), result, "");
}

/* Only the back end can attach a rounding mode. It does so for every type where the call is named
 * after the instruction: convert_half4_rtz becomes __spirv_FConvert_Rhalf4_rtz. */
static LLVMValueRef round_to_real(const conversion *c, const builtin_signature *signature,
                                  const char *instruction, LLVMValueRef value)
{
    builtin_signature renamed = *signature;
    snprintf(renamed.name, sizeof renamed.name, "__spirv_%s_R%.24s", instruction,
             signature->name + strlen("convert_"));
    return builtin_call(c->b, &renamed, c->to, &value);
}

static conversion read_conversion(LLVMValueRef call, const builtin_signature *signature)
{
    static const char unsigned_letters[] = "htjm"; /* uchar, ushort, uint and ulong, mangled */
    conversion c = {.b = ir_before(call),
                    .to = LLVMTypeOf(call),
                    .is_from_signed = !strchr(unsigned_letters, signature->params[0].scalar[0]),
                    .is_to_signed = !clp_starts_with(signature->name, "convert_u"),
                    .saturates = strstr(signature->name, "_sat") != NULL};
    const char *rounding = strstr(signature->name, "_rt");
    if (rounding)
        c.rounding = rounding[strlen("_rt")];
    return c;
}

LLVMValueRef spirv_lower_conversion(LLVMValueRef call, const builtin_signature *signature)
{
    CLP_ASSERT(clp_starts_with(signature->name, "convert_") && signature->count > 0);
    conversion c = read_conversion(call, signature);
    LLVMValueRef value = LLVMGetOperand(call, 0);
    bool is_from_integer = ir_int_bits(LLVMTypeOf(value)) != 0;
    bool is_to_integer = ir_int_bits(c.to) != 0;
    if (is_to_integer && is_from_integer)
        return integer_to_integer(&c, value);
    if (is_to_integer)
        return real_to_integer(&c, value);

    bool is_nearest = !c.rounding || c.rounding == 'e'; /* as LLVM's own casts round */
    if (is_from_integer && is_nearest)
        return LLVMBuildCast(c.b, c.is_from_signed ? LLVMSIToFP : LLVMUIToFP, value, c.to, "");
    if (is_from_integer)
        return round_to_real(&c, signature, c.is_from_signed ? "ConvertSToF" : "ConvertUToF",
                             value);
    bool is_exact = ir_scalar_bits(c.to) >= ir_scalar_bits(LLVMTypeOf(value));
    if (is_nearest || is_exact)
        return LLVMBuildFPCast(c.b, value, c.to, "");
    return round_to_real(&c, signature, "FConvert", value);
}

static bool is_resize(LLVMValueRef value)
{
    return LLVMIsATruncInst(value) || LLVMIsAZExtInst(value) || LLVMIsASExtInst(value);
}

void spirv_part_resizes(LLVMModuleRef module)
{
    FOR_FUNCTIONS (function, module)
        FOR_BODY (at, function) {
            if (!is_resize(at))
                continue;
            LLVMValueRef from = LLVMGetOperand(at, 0);
            if (!is_resize(from) || ir_int_bits(LLVMTypeOf(from)) <= 1)
                continue;
            LLVMValueRef zero = ir_int(LLVMTypeOf(from), 0);
            LLVMSetOperand(at, 0, LLVMBuildAdd(ir_before(at), from, zero, ""));
        }
}
