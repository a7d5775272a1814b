/* Defines the builtins of cl_khr_fp16, in one of three ways:
 *
 * - Most call the builtin for float and round its result, which stays within half's limits of
 *   error: sin(half x) becomes (half)sin((float)x).
 * - Those that only move bits call the builtin for ushort.
 * - For a few, float cannot stand in. device/halves.cl has those for scalars, and their forms for
 *   vectors call them lane by lane. */
#include "targets/nvptx/bodies.h"

#include <string.h>

#define HALF "Dh" /* in a mangled name */

/* The builtins that only move bits. */
static const char MOVERS[] =
    "select bitselect shuffle shuffle2 prefetch async_work_group_copy "
    "async_work_group_strided_copy "
    "vload2 vload3 vload4 vload8 vload16 vstore2 vstore3 vstore4 vstore8 vstore16";
/* The builtins that device/halves.cl has for scalars. */
static const char IN_LIBRARY[] = "copysign fabs fma isnormal mad nan nextafter signbit sqrt";

static bool is_half(LLVMTypeRef type)
{
    return LLVMGetTypeKind(ir_scalar(type)) == LLVMHalfTypeKind;
}

static LLVMTypeRef float_like(LLVMTypeRef shape)
{
    return ir_shaped(LLVMFloatTypeInContext(LLVMGetTypeContext(shape)), shape);
}

static LLVMTypeRef short_like(LLVMTypeRef shape)
{
    return ir_int_like(shape, 16);
}

/* Appends the mangled name of the overload that has ushort wherever `symbol` has half. */
static void mangle_with_ushort(const char *symbol, clp_buf *out)
{
    builtin_signature signature;
    if (builtin_parse(symbol, &signature)) {
        for (unsigned i = 0; i < signature.count; i++)
            if (body_is_scalar(&signature.params[i], HALF))
                body_set_scalar(&signature.params[i], "t");
        builtin_mangle(&signature, out);
        return;
    }
    /* A signature cannot hold the event of an asynchronous copy, so that name is edited as text. */
    const char *rest = symbol;
    for (const char *half = strstr(rest, HALF); half; half = strstr(rest, HALF)) {
        clp_buf_printf(out, "%.*st", (int)(half - rest), rest);
        rest = half + strlen(HALF);
    }
    clp_buf_puts(out, rest);
}

static void define_by_ushort(LLVMValueRef builtin)
{
    LLVMValueRef args[BUILTIN_MAX_ARGS];
    LLVMBuilderRef b = body_start(builtin, args);
    LLVMTypeRef type = body_result_type(builtin);
    unsigned count = LLVMCountParams(builtin);
    clp_buf name = {0};
    mangle_with_ushort(ir_name(builtin), &name);
    for (unsigned i = 0; i < count; i++)
        if (is_half(LLVMTypeOf(args[i])))
            args[i] = LLVMBuildBitCast(b, args[i], short_like(LLVMTypeOf(args[i])), "");
    LLVMTypeRef moved_type = is_half(type) ? short_like(type) : type;
    LLVMValueRef result = builtin_call_mangled(b, name.data, moved_type, args, count);
    if (is_half(type))
        result = LLVMBuildBitCast(b, result, type, "");
    body_return(b, builtin, result);
    clp_buf_free(&name);
}

/* Calls the scalar builtin for each lane. `scalar` comes as the builtin's own signature. */
static void define_by_lanes(LLVMValueRef builtin, builtin_signature scalar)
{
    LLVMValueRef vectors[BUILTIN_MAX_ARGS], args[BUILTIN_MAX_ARGS], lanes[NVPTX_MOST_LANES];
    LLVMBuilderRef b = body_start(builtin, vectors);
    LLVMTypeRef type = body_result_type(builtin);
    LLVMTypeRef element = ir_scalar(type);
    for (unsigned i = 0; i < scalar.count; i++)
        scalar.params[i].lanes = 1;
    for (unsigned lane = 0; lane < ir_lanes(type); lane++) {
        for (unsigned i = 0; i < scalar.count; i++)
            args[i] = ir_lane(b, vectors[i], lane);
        if (is_half(type)) {
            lanes[lane] = builtin_call(b, &scalar, element, args);
        } else {
            /* A test, such as signbit. True is the int 1 for a scalar, and -1 in a vector. */
            LLVMValueRef truth = builtin_call(b, &scalar, ir_int_like(element, 32), args);
            lanes[lane] = LLVMBuildNeg(b, LLVMBuildTrunc(b, truth, element, ""), "");
        }
    }
    LLVMBuildRet(b, ir_gather(b, type, lanes));
}

/* Defines a convert_half, with or without a rounding mode. */
static void define_conversion(LLVMValueRef builtin, const builtin_signature *own)
{
    LLVMValueRef args[BUILTIN_MAX_ARGS];
    LLVMBuilderRef b = body_start(builtin, args);
    LLVMValueRef x = args[0];
    LLVMTypeRef type = body_result_type(builtin);
    /* An integer goes by way of float. Rounding twice does no harm, since an integer that a float
     * cannot hold exactly is far beyond the largest half. */
    if (ir_int_bits(LLVMTypeOf(x))) {
        LLVMOpcode to_float = body_is_signed(&own->params[0]) ? LLVMSIToFP : LLVMUIToFP;
        x = LLVMBuildCast(b, to_float, x, float_like(type), "");
    }
    if (is_half(LLVMTypeOf(x)) || !strstr(own->name, "_rt")) {
        LLVMBuildRet(b, LLVMBuildFPCast(b, x, type, ""));
        return;
    }
    LLVMTypeRef bits = short_like(type);
    LLVMValueRef lanes[NVPTX_MOST_LANES];
    for (unsigned i = 0; i < ir_lanes(type); i++)
        lanes[i] = nvptx_round_to_real(b, own->name, ir_lane(b, x, i), false, ir_scalar(bits));
    LLVMBuildRet(b, LLVMBuildBitCast(b, ir_gather(b, bits, lanes), type, ""));
}

/* Turns 1 into the half just below it. fract must be less than 1, but a float that is may round up.
 */
static LLVMValueRef below_one(LLVMBuilderRef b, LLVMValueRef x)
{
    enum { BITS_OF_ONE = 0x3c00 };
    LLVMTypeRef type = short_like(LLVMTypeOf(x));
    LLVMValueRef bits = LLVMBuildBitCast(b, x, type, "");
    LLVMValueRef is_one = LLVMBuildICmp(b, LLVMIntEQ, bits, ir_int(type, BITS_OF_ONE), "");
    bits = LLVMBuildSelect(b, is_one, ir_int(type, BITS_OF_ONE - 1), bits, "");
    return LLVMBuildBitCast(b, bits, LLVMTypeOf(x), "");
}

/* Changes each half in `signature` and `args` to float. A pointer to halves, through which sincos
 * and its like give a second result, becomes one to a new variable of floats in the shape of
 * `type`. Returns the old pointer, or NULL if there is none. */
static LLVMValueRef widen_arguments(LLVMBuilderRef b, builtin_signature *signature,
                                    LLVMValueRef *args, LLVMTypeRef type)
{
    LLVMValueRef old_pointer = NULL;
    for (unsigned i = 0; i < signature->count; i++) {
        builtin_param *param = &signature->params[i];
        if (!body_is_scalar(param, HALF))
            continue;
        body_set_scalar(param, "f");
        param->qualifiers[0] = '\0'; /* the new variable is private */
        if (param->is_pointer) {
            old_pointer = args[i];
            args[i] = LLVMBuildAlloca(b, float_like(type), "");
        } else {
            args[i] = LLVMBuildFPExt(b, args[i], float_like(LLVMTypeOf(args[i])), "");
        }
    }
    return old_pointer;
}

/* `wide` comes as the builtin's own signature. */
static void define_by_float(LLVMValueRef builtin, builtin_signature wide)
{
    LLVMValueRef args[BUILTIN_MAX_ARGS];
    LLVMBuilderRef b = body_start(builtin, args);
    LLVMTypeRef type = body_result_type(builtin);
    LLVMValueRef second_result = widen_arguments(b, &wide, args, type);
    /* A test such as isless gives shorts for vectors of halves, and ints for floats. */
    bool is_test = clp_starts_with(wide.name, "is");
    LLVMTypeRef wide_type = type;
    if (is_half(type))
        wide_type = float_like(type);
    else if (is_test)
        wide_type = ir_int_like(type, 32);

    LLVMValueRef result = builtin_call(b, &wide, wide_type, args);
    if (second_result) {
        LLVMValueRef value = LLVMBuildLoad2(b, wide_type, args[wide.count - 1], "");
        LLVMBuildStore(b, LLVMBuildFPTrunc(b, value, type, ""), second_result);
    }
    if (is_half(type))
        result = LLVMBuildFPTrunc(b, result, type, "");
    else if (is_test)
        result = LLVMBuildTruncOrBitCast(b, result, type, "");
    if (clp_equal(wide.name, "fract"))
        result = below_one(b, result);
    body_return(b, builtin, result);
}

static void define(LLVMValueRef builtin, const char *name)
{
    LLVMTypeRef type = body_result_type(builtin);
    bool has_halves = is_half(type) || strstr(ir_name(builtin), HALF);
    if (!has_halves || ir_lanes(type) > NVPTX_MOST_LANES)
        return;
    if (clp_has_word(MOVERS, name)) {
        define_by_ushort(builtin);
        return;
    }
    builtin_signature own;
    if (!body_read_signature(builtin, &own))
        return;
    if (clp_starts_with(name, "convert_half")) {
        define_conversion(builtin, &own);
    } else if (clp_has_word(IN_LIBRARY, name)) {
        if (ir_is_vector(type))
            define_by_lanes(builtin, own);
    } else if (body_is_scalar(&own.params[0], HALF) && !own.params[0].is_pointer) {
        define_by_float(builtin, own);
    }
}

void nvptx_define_halves(LLVMModuleRef module)
{
    body_each_missing(module, define);
}
