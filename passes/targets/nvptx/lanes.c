/* device/maths.cl has each maths builtin only for one float or double, and, where a pointer takes a
 * second result, only for private memory. This defines the other overloads by those, which spares
 * the library some thousands of functions:
 *
 *     sin(float2 x)                       ->  (float2)(sin(x.s0), sin(x.s1))
 *     fract(float x, global float *p)     ->  float t, y = fract(x, &t); *p = t; return y; */
#include "targets/nvptx/bodies.h"

/* The builtins of device/maths.cl, apart from those that start with native_ or half_. */
static const char NAMES[] =
    "acos acosh acospi asin asinh asinpi atan atan2 atan2pi atanh atanpi cbrt ceil clamp copysign "
    "cos cosh cospi erf erfc exp exp10 exp2 expm1 fabs fdim floor fma fmax fmin fmod fract frexp "
    "hypot ilogb ldexp lgamma lgamma_r log log10 log1p log2 logb mad max maxmag min minmag modf "
    "nan nextafter pow pown powr remainder remquo rint rootn round rsqrt sin sincos sinh sinpi "
    "smoothstep sqrt tan tanh tanpi tgamma trunc";

static bool is_float_or_double(LLVMTypeRef type)
{
    LLVMTypeKind kind = LLVMGetTypeKind(ir_scalar(type));
    return kind == LLVMFloatTypeKind || kind == LLVMDoubleTypeKind;
}

/* Whether this file has to define the function. If so, `own` gets its signature. */
static bool is_made_from_scalar(LLVMValueRef function, builtin_signature *own)
{
    if (!LLVMIsDeclaration(function) || !LLVMGetFirstUse(function) ||
        !body_read_signature(function, own))
        return false;
    bool is_maths = clp_has_word(NAMES, own->name) || clp_starts_with(own->name, "native_") ||
                    clp_starts_with(own->name, "half_");
    LLVMTypeRef result = body_result_type(function);
    if (!is_maths || ir_lanes(result) > NVPTX_MOST_LANES)
        return false;
    LLVMTypeRef first = LLVMTypeOf(LLVMGetFirstParam(function));
    if (!is_float_or_double(result) && !is_float_or_double(first))
        return false;
    bool points_to_other_space = own->params[own->count - 1].qualifiers[0] != '\0';
    return ir_is_vector(result) || points_to_other_space;
}

/* `scalar` comes as the function's own signature. Only its last parameter can be a pointer. That
 * takes a second result, which is an int, as for frexp, or else has the type of the first. */
static void define_from_scalar(LLVMValueRef function, builtin_signature scalar)
{
    LLVMTypeRef type = body_result_type(function);
    CLP_ASSERT(scalar.count > 0 && ir_lanes(type) <= NVPTX_MOST_LANES);
    LLVMValueRef params[BUILTIN_MAX_ARGS];
    LLVMBuilderRef b = body_start(function, params);
    const builtin_param *last = &scalar.params[scalar.count - 1];
    LLVMTypeRef second_type = ir_scalar(type);
    if (body_is_scalar(last, "i"))
        second_type = LLVMInt32TypeInContext(LLVMGetTypeContext(type));
    LLVMValueRef slot = NULL; /* private memory for one lane's second result */
    if (last->is_pointer)
        slot = LLVMBuildAlloca(b, second_type, "");
    for (unsigned i = 0; i < scalar.count; i++) {
        scalar.params[i].lanes = 1;
        scalar.params[i].qualifiers[0] = '\0';
    }

    LLVMValueRef results[NVPTX_MOST_LANES], second_results[NVPTX_MOST_LANES];
    for (unsigned lane = 0; lane < ir_lanes(type); lane++) {
        LLVMValueRef args[BUILTIN_MAX_ARGS];
        for (unsigned i = 0; i < scalar.count; i++) {
            if (scalar.params[i].is_pointer)
                args[i] = slot;
            else
                args[i] = ir_lane(b, params[i], lane);
        }
        results[lane] = builtin_call(b, &scalar, ir_scalar(type), args);
        /* The device library has C's calling convention, and not SPIR's. */
        LLVMSetInstructionCallConv(results[lane], LLVMCCallConv);
        LLVMSetFunctionCallConv(ir_callee(results[lane]), LLVMCCallConv);
        if (slot)
            second_results[lane] = LLVMBuildLoad2(b, second_type, slot, "");
    }
    if (slot) {
        LLVMValueRef second = ir_gather(b, ir_shaped(second_type, type), second_results);
        LLVMBuildStore(b, second, LLVMGetLastParam(function));
    }
    LLVMBuildRet(b, ir_gather(b, type, results));
}

bool nvptx_split_maths(LLVMModuleRef module)
{
    bool has_split = false;
    FOR_FUNCTIONS (function, module) {
        builtin_signature own;
        if (is_made_from_scalar(function, &own)) {
            define_from_scalar(function, own);
            has_split = true;
        }
    }
    return has_split;
}
