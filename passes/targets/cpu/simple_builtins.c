/* Replaces calls of simple builtins with instructions, for the reasons that cpu.h gives. Each
 * rule returns NULL for an overload that it leaves to the driver. */
#include "ir/builtins.h"
#include "targets/cpu/cpu.h"

#include <math.h>
#include <string.h>

enum { HALF_BITS = 16 };

static bool is_signed(const builtin_param *param)
{
    return clp_has_word("a c s i l", param->scalar);
}

/* An argument, with as many lanes as the result. min(v, 1) mixes a vector with a scalar. */
static LLVMValueRef argument(LLVMBuilderRef b, LLVMValueRef call, unsigned index)
{
    LLVMValueRef value = LLVMGetOperand(call, index);
    if (ir_is_vector(LLVMTypeOf(call)) && !ir_is_vector(LLVMTypeOf(value)))
        return ir_splat(b, value, ir_lanes(LLVMTypeOf(call)));
    return value;
}

/* Of two floats, both of these give `y` if either is a NaN, or if both are zeros. */
static LLVMValueRef lesser(LLVMBuilderRef b, LLVMValueRef x, LLVMValueRef y, bool has_sign)
{
    if (ir_is_real(x))
        return LLVMBuildSelect(b, LLVMBuildFCmp(b, LLVMRealOLT, x, y, ""), x, y, "");
    LLVMValueRef is_less = LLVMBuildICmp(b, has_sign ? LLVMIntSLT : LLVMIntULT, x, y, "");
    return LLVMBuildSelect(b, is_less, x, y, "");
}

static LLVMValueRef greater(LLVMBuilderRef b, LLVMValueRef x, LLVMValueRef y, bool has_sign)
{
    if (ir_is_real(x))
        return LLVMBuildSelect(b, LLVMBuildFCmp(b, LLVMRealOGT, x, y, ""), x, y, "");
    LLVMValueRef is_greater = LLVMBuildICmp(b, has_sign ? LLVMIntSGT : LLVMIntUGT, x, y, "");
    return LLVMBuildSelect(b, is_greater, x, y, "");
}

static LLVMValueRef expand_min(LLVMBuilderRef b, LLVMValueRef call, const builtin_signature *s)
{
    LLVMValueRef x = argument(b, call, 0), y = argument(b, call, 1);
    return lesser(b, x, y, is_signed(&s->params[0]));
}

static LLVMValueRef expand_max(LLVMBuilderRef b, LLVMValueRef call, const builtin_signature *s)
{
    LLVMValueRef x = argument(b, call, 0), y = argument(b, call, 1);
    return greater(b, x, y, is_signed(&s->params[0]));
}

/* With limits in the wrong order, the driver gives an integer the first, and a float the second. */
static LLVMValueRef expand_clamp(LLVMBuilderRef b, LLVMValueRef call, const builtin_signature *s)
{
    LLVMValueRef x = argument(b, call, 0), low = argument(b, call, 1), high = argument(b, call, 2);
    bool has_sign = is_signed(&s->params[0]);
    if (ir_is_real(x))
        return lesser(b, greater(b, x, low, has_sign), high, has_sign);
    return greater(b, lesser(b, x, high, has_sign), low, has_sign);
}

static LLVMValueRef expand_abs(LLVMBuilderRef b, LLVMValueRef call, const builtin_signature *s)
{
    LLVMValueRef x = LLVMGetOperand(call, 0);
    if (!is_signed(&s->params[0]))
        return x;
    LLVMValueRef is_negative = LLVMBuildICmp(b, LLVMIntSLT, x, LLVMConstNull(LLVMTypeOf(x)), "");
    return LLVMBuildSelect(b, is_negative, LLVMBuildNeg(b, x, ""), x, "");
}

/* A scalar chooses by being other than zero, and a vector's lane by its top bit. */
static LLVMValueRef expand_select(LLVMBuilderRef b, LLVMValueRef call, const builtin_signature *s)
{
    enum { NO, YES, CHOICE };
    LLVMValueRef choice = LLVMGetOperand(call, CHOICE);
    LLVMIntPredicate test = s->params[CHOICE].lanes > 1 ? LLVMIntSLT : LLVMIntNE;
    LLVMValueRef holds = LLVMBuildICmp(b, test, choice, LLVMConstNull(LLVMTypeOf(choice)), "");
    return LLVMBuildSelect(b, holds, LLVMGetOperand(call, YES), LLVMGetOperand(call, NO), "");
}

static bool gives_signed(const builtin_signature *conversion)
{
    return !clp_starts_with(conversion->name, "convert_u");
}

static bool saturates(const builtin_signature *conversion)
{
    return strstr(conversion->name, "_sat") != NULL;
}

static LLVMValueRef expand_resize(LLVMBuilderRef b, LLVMValueRef call, const builtin_signature *s)
{
    if (saturates(s) || !ir_int_bits(LLVMTypeOf(call)))
        return NULL;
    return LLVMBuildIntCast2(b, LLVMGetOperand(call, 0), LLVMTypeOf(call), is_signed(&s->params[0]),
                             "");
}

/* How many bits the greatest value of an integer type has. */
static unsigned value_bits(LLVMTypeRef type, bool has_sign)
{
    return has_sign ? ir_int_bits(type) - 1 : ir_int_bits(type);
}

static LLVMValueRef saturate_integer(LLVMBuilderRef b, LLVMValueRef call,
                                     const builtin_signature *s)
{
    LLVMValueRef x = LLVMGetOperand(call, 0);
    LLVMTypeRef from = LLVMTypeOf(x), to = LLVMTypeOf(call);
    bool has_sign = is_signed(&s->params[0]);
    unsigned bits = value_bits(to, gives_signed(s));
    bool narrows = bits < value_bits(from, has_sign);
    long long greatest = narrows ? (long long)((1ULL << bits) - 1) : 0;
    if (has_sign && !gives_signed(s))
        x = greater(b, x, LLVMConstNull(from), true);
    else if (has_sign && narrows)
        x = greater(b, x, ir_int(from, -greatest - 1), true);
    if (narrows)
        x = lesser(b, x, ir_int(from, greatest), has_sign);
    return LLVMBuildIntCast2(b, x, to, has_sign, "");
}

/* The builtin that rounds as the conversion does, or NULL where that is towards zero. */
static const char *rounding_of(const builtin_signature *conversion)
{
    if (strstr(conversion->name, "_rte"))
        return "rint";
    if (strstr(conversion->name, "_rtp"))
        return "ceil";
    return strstr(conversion->name, "_rtn") ? "floor" : NULL;
}

/* The constant of a floating-point type that has `value` in each lane. */
static LLVMValueRef real(LLVMBuilderRef b, LLVMTypeRef type, double value)
{
    LLVMValueRef scalar = LLVMConstReal(ir_scalar(type), value);
    return ir_is_vector(type) ? ir_splat(b, scalar, ir_lanes(type)) : scalar;
}

/* A float holds the limits of a char or a short exactly, so it can be clamped before it is
 * converted. A NaN gives 0. */
static LLVMValueRef saturate_real(LLVMBuilderRef b, LLVMValueRef call, const builtin_signature *s)
{
    enum { SHORT_BITS = 16, INT_BITS = 32 };
    LLVMValueRef x = LLVMGetOperand(call, 0);
    LLVMTypeRef from = LLVMTypeOf(x), to = LLVMTypeOf(call);
    if (ir_int_bits(to) > SHORT_BITS)
        return NULL;
    double end = ldexp(1, (int)value_bits(to, gives_signed(s)));
    LLVMValueRef least = real(b, from, gives_signed(s) ? -end : 0);
    LLVMValueRef greatest = real(b, from, end - 1);
    if (gives_signed(s))
        x = LLVMBuildSelect(b, LLVMBuildFCmp(b, LLVMRealORD, x, x, ""), x, LLVMConstNull(from), "");
    x = lesser(b, greater(b, x, least, true), greatest, true);
    if (rounding_of(s))
        x = builtin_call_pure(b, rounding_of(s), &x, 1);
    return LLVMBuildTrunc(b, LLVMBuildFPToSI(b, x, ir_int_like(to, INT_BITS), ""), to, "");
}

static LLVMValueRef expand_saturation(LLVMBuilderRef b, LLVMValueRef call,
                                      const builtin_signature *s)
{
    if (!saturates(s))
        return NULL;
    if (ir_is_real(LLVMGetOperand(call, 0)))
        return saturate_real(b, call, s);
    return saturate_integer(b, call, s);
}

typedef struct {
    const char *name; /* the base name, or its start if that ends in an underscore */
    LLVMValueRef (*expand)(LLVMBuilderRef b, LLVMValueRef call, const builtin_signature *s);
    unsigned argument_count;
    bool takes_reals; /* the rule gets floats and doubles, besides integers */
} expansion;

/* Each table ends with a row that has no name. */
static const expansion FOR_ANY_DEVICE[] = {
    {"min", expand_min, 2, false},
    {"max", expand_max, 2, false},
    {"convert_", expand_resize, 1, false},
    {0},
};
static const expansion FOR_CPU[] = {
    {"min", expand_min, 2, true},
    {"max", expand_max, 2, true},
    {"clamp", expand_clamp, 3, true},
    {"abs", expand_abs, 1, false},
    {"select", expand_select, 3, true},
    {"convert_", expand_saturation, 1, true},
    {0},
};

static bool is_row_of(const expansion *row, const builtin_signature *signature)
{
    if (row->argument_count != signature->count)
        return false;
    if (row->name[strlen(row->name) - 1] == '_')
        return clp_starts_with(signature->name, row->name);
    return clp_equal(signature->name, row->name);
}

static LLVMValueRef expand_by(const expansion *table, LLVMValueRef call,
                              const builtin_signature *signature)
{
    for (const expansion *row = table; row->name; row++) {
        if (!is_row_of(row, signature))
            continue;
        LLVMValueRef first = LLVMGetOperand(call, 0);
        bool is_wide = ir_scalar_bits(LLVMTypeOf(first)) > HALF_BITS;
        if (!ir_is_real(first) || (row->takes_reals && is_wide))
            return row->expand(ir_before(call), call, signature);
    }
    return NULL;
}

static LLVMValueRef expand_for_any_device(LLVMValueRef call, const builtin_signature *signature)
{
    return expand_by(FOR_ANY_DEVICE, call, signature);
}

static LLVMValueRef expand_for_cpu(LLVMValueRef call, const builtin_signature *signature)
{
    return expand_by(FOR_CPU, call, signature);
}

void pass_expand_builtins(LLVMModuleRef module)
{
    builtin_rewrite_calls(module, expand_for_any_device);
}

void pass_expand_more_builtins(LLVMModuleRef module)
{
    builtin_rewrite_calls(module, expand_for_cpu);
}

/* SPIR-V spells a * b + c as mad. Intel's CPU runtime 2026 fuses both in source. In SPIR-V it
 * sometimes rounds the product of operands that all work-items share, as in a resize's row. */
void pass_fuse_multiply_adds(LLVMValueRef function)
{
    FOR_BODY_DELETING (at, function) {
        bool may_fuse = ir_calls(at, "llvm.fmuladd.") || clp_span_is(builtin_called_by(at), "mad");
        if (may_fuse && ir_scalar_bits(LLVMTypeOf(at)) > HALF_BITS)
            ir_fuse(at);
    }
}
