/* The builtins of cl_khr_fp16. Most are those of float, rounded once more, which keeps them within
 * their limits. Those that only move bits are ushort's, and device/halves.cl has the rest. */
#include "seam/maths.h"
#include "targets/nvptx/bodies.h"

#include <string.h>

#define HALF "Dh"

static const char MOVERS[] =
    "select bitselect shuffle shuffle2 prefetch async_work_group_copy "
    "async_work_group_strided_copy "
    "vload2 vload3 vload4 vload8 vload16 vstore2 vstore3 vstore4 vstore8 vstore16";
/* The library has these for scalars. */
static const char OWN[] = "copysign fabs fma isnormal mad nan nextafter signbit sqrt";

static bool is_half(LLVMTypeRef type)
{
    return LLVMGetTypeKind(ir_scalar(type)) == LLVMHalfTypeKind;
}

static LLVMTypeRef float_like(LLVMTypeRef shape)
{
    return ir_shaped(LLVMFloatTypeInContext(LLVMGetTypeContext(shape)), shape);
}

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
    /* A signature cannot hold a copy's event. */
    for (const char *at; (at = strstr(symbol, HALF)); symbol = at + strlen(HALF))
        clp_buf_printf(out, "%.*st", (int)(at - symbol), symbol);
    clp_buf_puts(out, symbol);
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
            args[i] = LLVMBuildBitCast(b, args[i], ir_int_like(LLVMTypeOf(args[i]), 16), "");
    LLVMValueRef result = builtin_call_mangled(
        b, name.data, is_half(type) ? ir_int_like(type, 16) : type, args, count);
    body_return(b, builtin, is_half(type) ? LLVMBuildBitCast(b, result, type, "") : result);
    clp_buf_free(&name);
}

/* Calls the scalar builtin for each lane. A relation's 1 becomes a vector's -1. */
static void define_by_lanes(LLVMValueRef builtin, builtin_signature scalar)
{
    LLVMValueRef vectors[BUILTIN_MAX_ARGS], args[BUILTIN_MAX_ARGS], lanes[NVPTX_MOST_LANES];
    LLVMBuilderRef b = body_start(builtin, vectors);
    LLVMTypeRef type = body_result_type(builtin), element = ir_scalar(type);
    for (unsigned lane = 0; lane < ir_lanes(type); lane++) {
        for (unsigned i = 0; i < scalar.count; i++) {
            scalar.params[i].lanes = 1;
            args[i] = ir_lane(b, vectors[i], lane);
        }
        lanes[lane] =
            builtin_call(b, &scalar, is_half(type) ? element : ir_int_like(element, 32), args);
        if (!is_half(type))
            lanes[lane] = LLVMBuildNeg(b, LLVMBuildTrunc(b, lanes[lane], element, ""), "");
    }
    LLVMBuildRet(b, ir_gather(b, type, lanes));
}

/* An integer that a float cannot hold exactly is far beyond the largest half in any case. */
static void define_conversion(LLVMValueRef builtin, const builtin_signature *own)
{
    LLVMValueRef args[BUILTIN_MAX_ARGS], lanes[NVPTX_MOST_LANES];
    LLVMBuilderRef b = body_start(builtin, args);
    LLVMValueRef x = args[0];
    LLVMTypeRef type = body_result_type(builtin), bits = ir_int_like(type, 16);
    if (ir_int_bits(LLVMTypeOf(x)))
        x = LLVMBuildCast(b, body_is_signed(own->params) ? LLVMSIToFP : LLVMUIToFP, x,
                          float_like(type), "");
    if (is_half(LLVMTypeOf(x)) || !strstr(own->name, "_rt")) {
        LLVMBuildRet(b, LLVMBuildFPCast(b, x, type, ""));
        return;
    }
    for (unsigned i = 0; i < ir_lanes(type); i++)
        lanes[i] = nvptx_round_to_real(b, own->name, ir_lane(b, x, i), false, ir_scalar(bits));
    LLVMBuildRet(b, LLVMBuildBitCast(b, ir_gather(b, bits, lanes), type, ""));
}

/* Rounding must not take a fraction up to 1. */
static LLVMValueRef below_one(LLVMBuilderRef b, LLVMValueRef x)
{
    enum { ONE = 0x3c00 };
    LLVMTypeRef type = ir_int_like(LLVMTypeOf(x), 16);
    LLVMValueRef bits = LLVMBuildBitCast(b, x, type, "");
    LLVMValueRef is_one = LLVMBuildICmp(b, LLVMIntEQ, bits, ir_int(type, ONE), "");
    bits = LLVMBuildSelect(b, is_one, ir_int(type, ONE - 1), bits, "");
    return LLVMBuildBitCast(b, bits, LLVMTypeOf(x), "");
}

static void define_by_float(LLVMValueRef builtin, builtin_signature wide)
{
    LLVMValueRef args[BUILTIN_MAX_ARGS], second = NULL; /* where a second result goes */
    LLVMBuilderRef b = body_start(builtin, args);
    LLVMTypeRef type = body_result_type(builtin);
    for (unsigned i = 0; i < wide.count; i++) {
        builtin_param *param = &wide.params[i];
        if (!body_is_scalar(param, HALF))
            continue;
        body_set_scalar(param, "f");
        param->qualifiers[0] = '\0';
        if (param->is_pointer)
            second = args[i];
        args[i] = param->is_pointer
                      ? LLVMBuildAlloca(b, float_like(type), "")
                      : LLVMBuildFPExt(b, args[i], float_like(LLVMTypeOf(args[i])), "");
    }
    bool is_relation = clp_starts_with(wide.name, "is");
    LLVMTypeRef wide_type = is_half(type) ? float_like(type)
                            : is_relation ? ir_int_like(type, 32)
                                          : type;
    LLVMValueRef result = builtin_call(b, &wide, wide_type, args);
    if (second) {
        LLVMValueRef value = LLVMBuildLoad2(b, wide_type, args[wide.count - 1], "");
        LLVMBuildStore(b, LLVMBuildFPTrunc(b, value, type, ""), second);
    }
    if (is_half(type))
        result = LLVMBuildFPTrunc(b, result, type, "");
    else if (is_relation)
        result = LLVMBuildTruncOrBitCast(b, result, type, "");
    body_return(b, builtin, clp_equal(wide.name, "fract") ? below_one(b, result) : result);
}

static void define(LLVMValueRef builtin, const char *name)
{
    builtin_signature own;
    LLVMTypeRef type = body_result_type(builtin);
    if ((!is_half(type) && !strstr(ir_name(builtin), HALF)) || ir_lanes(type) > NVPTX_MOST_LANES)
        return;
    if (clp_has_word(MOVERS, name)) {
        define_by_ushort(builtin);
    } else if (!builtin_parse(ir_name(builtin), &own) || !own.count ||
               own.count != LLVMCountParams(builtin)) {
        return;
    } else if (clp_starts_with(name, "convert_half")) {
        define_conversion(builtin, &own);
    } else if (clp_has_word(OWN, name)) {
        if (ir_is_vector(type))
            define_by_lanes(builtin, own);
    } else if (body_is_scalar(own.params, HALF) && !own.params[0].is_pointer) {
        define_by_float(builtin, own);
    }
}

void nvptx_define_halves(LLVMModuleRef module)
{
    body_each_missing(module, define);
}

static void divide_exactly(LLVMValueRef division)
{
    LLVMBuilderRef b = ir_before(division);
    LLVMTypeRef type = LLVMTypeOf(division), wide = float_like(ir_scalar(type));
    LLVMValueRef lanes[NVPTX_MOST_LANES], operands[2];
    for (unsigned lane = 0; lane < ir_lanes(type); lane++) {
        for (unsigned i = 0; i < 2; i++)
            operands[i] =
                LLVMBuildFPExt(b, ir_lane(b, LLVMGetOperand(division, i), lane), wide, "");
        LLVMValueRef quotient = nvptx_instruction(b, "div.rn.f32", wide, operands, 2);
        lanes[lane] = LLVMBuildFPTrunc(b, quotient, ir_scalar(type), "");
    }
    ir_replace(division, ir_gather(b, type, lanes));
}

/* The back end would use float's approximate division, which may miss a tie. The optimiser makes
 * such divisions too, of wider ones. */
void nvptx_divide_halves(LLVMModuleRef module)
{
    ir_values divisions = {0};
    FOR_FUNCTIONS (function, module)
        FOR_BODY (at, function)
            if (LLVMGetInstructionOpcode(at) == LLVMFDiv && is_half(LLVMTypeOf(at)) &&
                ir_lanes(LLVMTypeOf(at)) <= NVPTX_MOST_LANES && !seam_maths_of(at).approximations)
                ir_push(&divisions, at);
    for (size_t i = 0; i < divisions.count; i++)
        divide_exactly(divisions.items[i]);
    ir_values_free(&divisions);
}
