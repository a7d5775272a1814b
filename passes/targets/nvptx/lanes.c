/* The device library has its maths for one number, and for a pointer to private memory. This
 * defines the other forms by those, which spares the build some thousands of functions. */
#include "ir/builtins.h"
#include "targets/nvptx/nvptx.h"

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

static bool is_made_from_scalar(LLVMValueRef function, builtin_signature *s)
{
    if (!LLVMIsDeclaration(function) || !LLVMGetFirstUse(function) ||
        !builtin_parse(ir_name(function), s) || !s->count || s->count != LLVMCountParams(function))
        return false;
    LLVMTypeRef result = LLVMGetReturnType(LLVMGlobalGetValueType(function));
    bool is_maths = clp_has_word(NAMES, s->name) || clp_starts_with(s->name, "native_") ||
                    clp_starts_with(s->name, "half_");
    return is_maths && (ir_is_vector(result) || s->params[s->count - 1].qualifiers[0]) &&
           (is_float_or_double(result) ||
            is_float_or_double(LLVMTypeOf(LLVMGetFirstParam(function))));
}

/* Only the last parameter can be a pointer, and it takes a second result. */
static void define_from_scalar(LLVMValueRef function, builtin_signature s)
{
    LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(function));
    LLVMTypeRef type = LLVMGetReturnType(LLVMGlobalGetValueType(function));
    LLVMBuilderRef b = nvptx_start_builtin(function);
    const builtin_param *last = &s.params[s.count - 1];
    LLVMTypeRef second = *last->scalar == 'i' ? LLVMInt32TypeInContext(context) : ir_scalar(type);
    LLVMValueRef slot = last->is_pointer ? LLVMBuildAlloca(b, second, "") : NULL;
    LLVMValueRef args[BUILTIN_MAX_ARGS], results[NVPTX_MOST_LANES], seconds[NVPTX_MOST_LANES];
    for (unsigned i = 0; i < s.count; i++) {
        s.params[i].lanes = 1;
        s.params[i].qualifiers[0] = '\0';
    }
    for (unsigned lane = 0; lane < ir_lanes(type); lane++) {
        for (unsigned i = 0; i < s.count; i++)
            args[i] = s.params[i].is_pointer ? slot : ir_lane(b, LLVMGetParam(function, i), lane);
        results[lane] = builtin_call(b, &s, ir_scalar(type), args);
        LLVMSetInstructionCallConv(results[lane], LLVMCCallConv);
        LLVMSetFunctionCallConv(ir_callee(results[lane]), LLVMCCallConv);
        seconds[lane] = slot ? LLVMBuildLoad2(b, second, slot, "") : NULL;
    }
    if (slot)
        LLVMBuildStore(b, ir_gather(b, ir_shaped(second, type), seconds),
                       LLVMGetLastParam(function));
    LLVMBuildRet(b, ir_gather(b, type, results));
}

LLVMBuilderRef nvptx_start_builtin(LLVMValueRef declaration)
{
    LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(declaration));
    LLVMSetLinkage(declaration, LLVMLinkOnceODRLinkage);
    LLVMGlobalClearMetadata(declaration);
    ir_add_attribute(declaration, "alwaysinline");
    return ir_at_end(LLVMAppendBasicBlockInContext(context, declaration, ""));
}

bool nvptx_split_maths(LLVMModuleRef module)
{
    bool has_split = false;
    builtin_signature signature;
    FOR_FUNCTIONS (function, module)
        if (is_made_from_scalar(function, &signature) &&
            ir_lanes(LLVMGetReturnType(LLVMGlobalGetValueType(function))) <= NVPTX_MOST_LANES) {
            define_from_scalar(function, signature);
            has_split = true;
        }
    return has_split;
}
