/* Conversions that LLVM 22's back end gets wrong. In convert_*, it takes unsigned sources for
 * signed ones, writes conversions that keep the width, which SPIR-V forbids, and leaves those to
 * halves and doubles as calls. */
#include "ir/builtins.h"
#include "targets/spirv/spirv.h"

#include <stdio.h>
#include <string.h>

typedef struct {
    LLVMBuilderRef b;
    LLVMTypeRef to;
    bool is_from_signed, is_to_signed, saturates;
    const char *rounding; /* "e", "z", "p", "n", or "" */
} conversion;

static long long largest(unsigned bits, bool is_signed)
{
    return (long long)(UINT64_MAX >> (64 - bits + is_signed));
}

static LLVMValueRef bound(LLVMBuilderRef b, LLVMValueRef value, LLVMIntPredicate past,
                          long long limit)
{
    LLVMValueRef constant = ir_int(LLVMTypeOf(value), limit);
    return LLVMBuildSelect(b, LLVMBuildICmp(b, past, value, constant, ""), constant, value, "");
}

static LLVMValueRef integer_to_integer(const conversion *c, LLVMValueRef value)
{
    unsigned from = ir_int_bits(LLVMTypeOf(value)), to = ir_int_bits(c->to);
    long long most = largest(to, c->is_to_signed);
    if (c->saturates && c->is_from_signed && (!c->is_to_signed || to < from))
        value = bound(c->b, value, LLVMIntSLT, c->is_to_signed ? -most - 1 : 0);
    if (c->saturates && to - c->is_to_signed < from - c->is_from_signed)
        value = bound(c->b, value, c->is_from_signed ? LLVMIntSGT : LLVMIntUGT, most);
    return LLVMBuildIntCast2(c->b, value, c->to, c->is_from_signed, "");
}

static LLVMValueRef real(LLVMBuilderRef b, LLVMTypeRef type, double value)
{
    LLVMValueRef scalar = LLVMConstReal(ir_scalar(type), value);
    return ir_is_vector(type) ? ir_splat(b, scalar, ir_lanes(type)) : scalar;
}

static LLVMValueRef real_to_integer(const conversion *c, LLVMValueRef value)
{
    LLVMBuilderRef b = c->b;
    LLVMTypeRef from = LLVMTypeOf(value);
    if (*c->rounding && *c->rounding != 'z')
        value = builtin_call_pure(b,
                                  *c->rounding == 'e'   ? "rint"
                                  : *c->rounding == 'p' ? "ceil"
                                                        : "floor",
                                  &value, 1);
    LLVMValueRef result =
        LLVMBuildCast(b, c->is_to_signed ? LLVMFPToSI : LLVMFPToUI, value, c->to, "");
    if (!c->saturates)
        return result;
    long long most = largest(ir_int_bits(c->to), c->is_to_signed);
    double past = 2 * (double)(1ULL << (ir_int_bits(c->to) - c->is_to_signed - 1));
    LLVMValueRef is_high = LLVMBuildFCmp(b, LLVMRealOGE, value, real(b, from, past), "");
    LLVMValueRef is_low =
        LLVMBuildFCmp(b, LLVMRealOLE, value, real(b, from, c->is_to_signed ? -past : 0), "");
    result = LLVMBuildSelect(b, is_high, ir_int(c->to, most), result, "");
    result = LLVMBuildSelect(b, is_low, ir_int(c->to, c->is_to_signed ? -most - 1 : 0), result, "");
    return LLVMBuildSelect(b, LLVMBuildFCmp(b, LLVMRealUNO, value, value, ""), ir_int(c->to, 0),
                           result, "");
}

/* Only the back end can attach a rounding mode. It does so for every type where the call is named
 * after the instruction: convert_half4_rtz becomes __spirv_FConvert_Rhalf4_rtz. */
static LLVMValueRef round_to_real(const conversion *c, const builtin_signature *s,
                                  const char *instruction, LLVMValueRef value)
{
    builtin_signature renamed = *s;
    snprintf(renamed.name, sizeof renamed.name, "__spirv_%s_R%.24s", instruction,
             s->name + strlen("convert_"));
    return builtin_call(c->b, &renamed, c->to, &value);
}

LLVMValueRef spirv_lower_conversion(LLVMValueRef call, const builtin_signature *s)
{
    LLVMValueRef value = LLVMGetOperand(call, 0);
    const char *rounding = strstr(s->name, "_rt");
    conversion c = {ir_before(call),
                    LLVMTypeOf(call),
                    !strchr("htjm", s->params[0].scalar[0]),
                    !clp_starts_with(s->name, "convert_u"),
                    strstr(s->name, "_sat") != NULL,
                    rounding ? rounding + 3 : ""};
    bool is_from_integer = ir_int_bits(LLVMTypeOf(value)) != 0,
         is_nearest = !*c.rounding || *c.rounding == 'e';
    if (ir_int_bits(c.to))
        return is_from_integer ? integer_to_integer(&c, value) : real_to_integer(&c, value);
    if (!is_from_integer)
        return is_nearest || ir_scalar_bits(c.to) >= ir_scalar_bits(LLVMTypeOf(value))
                   ? LLVMBuildFPCast(c.b, value, c.to, "")
                   : round_to_real(&c, s, "FConvert", value);
    if (is_nearest)
        return LLVMBuildCast(c.b, c.is_from_signed ? LLVMSIToFP : LLVMUIToFP, value, c.to, "");
    return round_to_real(&c, s, c.is_from_signed ? "ConvertSToF" : "ConvertUToF", value);
}

static bool is_resize(LLVMValueRef value)
{
    return LLVMIsATruncInst(value) || LLVMIsAZExtInst(value) || LLVMIsASExtInst(value);
}

void spirv_part_resizes(LLVMModuleRef module)
{
    FOR_FUNCTIONS (function, module)
        FOR_BODY (at, function) {
            LLVMValueRef from = is_resize(at) ? LLVMGetOperand(at, 0) : NULL;
            if (from && is_resize(from) && ir_int_bits(LLVMTypeOf(from)) > 1)
                LLVMSetOperand(at, 0,
                               LLVMBuildAdd(ir_before(at), from, ir_int(LLVMTypeOf(from), 0), ""));
        }
}
