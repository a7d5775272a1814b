/* Before version 7, PoCL reaches its builtins from SPIR and SPIR-V through wrappers that pass on
 * garbage for a vector that is wider than the CPU's registers. So such calls are made of halves. On
 * a CPU for which those are still too wide, the loader keeps the image from that driver. */
#include "ir/builtins.h"
#include "legalise/legalise.h"

#include <string.h>

enum { WIDEST_ARGUMENT = 256 }; /* bits, as AVX has */

static unsigned bits_of(LLVMTypeRef type)
{
    return ir_lanes(type) * ir_scalar_bits(type);
}

static LLVMValueRef half_of(LLVMBuilderRef b, LLVMValueRef vector, unsigned half)
{
    LLVMValueRef mask[8];
    unsigned lanes = ir_lanes(LLVMTypeOf(vector)) / 2;
    for (unsigned i = 0; i < lanes; i++)
        mask[i] = ir_i32(LLVMGetTypeContext(LLVMTypeOf(vector)), half * lanes + i);
    return LLVMBuildShuffleVector(b, vector, vector, LLVMConstVector(mask, lanes), "");
}

static LLVMValueRef join_halves(LLVMBuilderRef b, LLVMValueRef halves[2])
{
    LLVMValueRef mask[16];
    unsigned lanes = ir_lanes(LLVMTypeOf(halves[0])) * 2;
    for (unsigned i = 0; i < lanes; i++)
        mask[i] = ir_i32(LLVMGetTypeContext(LLVMTypeOf(halves[0])), i);
    return LLVMBuildShuffleVector(b, halves[0], halves[1], LLVMConstVector(mask, lanes), "");
}

static LLVMTypeRef halved(LLVMTypeRef type)
{
    return ir_is_vector(type) ? LLVMVectorType(ir_scalar(type), ir_lanes(type) / 2) : type;
}

/* convert_float16_rte becomes convert_float8_rte, and vstore8 vstore4. */
static void halve_name(char *name, unsigned lanes)
{
    char *digits = strstr(name, lanes == 16 ? "16" : "8");
    if (!digits || (!clp_starts_with(name, "convert_") && !clp_starts_with(name, "vstore")))
        return;
    *digits = lanes == 16 ? '8' : '4';
    if (lanes == 16)
        memmove(digits + 1, digits + 2, strlen(digits + 1));
}

/* What a builtin stores through a pointer has the result's shape, or is an int for each lane. */
static LLVMValueRef half_of_pointer(LLVMBuilderRef b, LLVMValueRef pointer,
                                    const builtin_param *param, LLVMTypeRef result, unsigned half)
{
    LLVMTypeRef type = halved(clp_equal(param->scalar, "i") ? ir_int_like(result, 32) : result);
    return ir_address(b, pointer, half * bits_of(type) / 8, type);
}

static LLVMValueRef split_call(LLVMBuilderRef b, LLVMValueRef call, builtin_signature signature)
{
    LLVMTypeRef result = LLVMTypeOf(call);
    LLVMValueRef halves[2], args[2][BUILTIN_MAX_ARGS];
    unsigned lanes = 0;
    for (unsigned i = 0; i < signature.count; i++) {
        builtin_param *param = &signature.params[i];
        LLVMValueRef arg = LLVMGetOperand(call, i);
        bool is_offset = i == 1 && clp_starts_with(signature.name, "vstore");
        for (unsigned half = 0; half < 2; half++)
            if (is_offset)
                args[half][i] = LLVMBuildAdd(b, LLVMBuildAdd(b, arg, arg, ""),
                                             ir_int(LLVMTypeOf(arg), half), "");
            else if (param->lanes == 1)
                args[half][i] = arg;
            else
                args[half][i] = param->is_pointer ? half_of_pointer(b, arg, param, result, half)
                                                  : half_of(b, arg, half);
        lanes = param->lanes > lanes ? param->lanes : lanes;
        param->lanes = (param->lanes + 1) / 2;
    }
    halve_name(signature.name, lanes);
    for (unsigned half = 0; half < 2; half++)
        halves[half] = builtin_call_like(b, call, &signature, halved(result), args[half]);
    if (ir_is_vector(result))
        return join_halves(b, halves);
    if (!ir_int_bits(result))
        return halves[1];
    return LLVMBuildBinOp(b, clp_equal(signature.name, "any") ? LLVMOr : LLVMAnd, halves[0],
                          halves[1], "");
}

static LLVMValueRef expand_shuffle(LLVMBuilderRef b, LLVMValueRef call, unsigned sources)
{
    LLVMValueRef lanes[16], first = LLVMGetOperand(call, 0), mask = LLVMGetOperand(call, sources);
    unsigned width = ir_lanes(LLVMTypeOf(first));
    for (unsigned i = 0; i < ir_lanes(LLVMTypeOf(call)); i++) {
        LLVMValueRef choice = ir_lane(b, mask, i);
        LLVMValueRef index = LLVMBuildAnd(b, choice, ir_int(LLVMTypeOf(choice), width - 1), "");
        lanes[i] = LLVMBuildExtractElement(b, first, index, "");
        if (sources == 1)
            continue;
        LLVMValueRef side = LLVMBuildAnd(b, choice, ir_int(LLVMTypeOf(choice), width), "");
        LLVMValueRef other = LLVMBuildExtractElement(b, LLVMGetOperand(call, 1), index, "");
        lanes[i] = ir_select(b, LLVMBuildIsNull(b, side, ""), lanes[i], other);
    }
    return ir_gather(b, LLVMTypeOf(call), lanes);
}

/* Those of groups, of Intel's extensions and of SPIR-V's own spelling may not work lane by lane. */
static bool may_split(const char *name)
{
    return !strstr(name, "_group_") && !clp_starts_with(name, "intel_") &&
           !clp_starts_with(name, "__spirv_");
}

static LLVMValueRef narrowed(LLVMValueRef call, const builtin_signature *signature)
{
    bool is_wide = false;
    for (unsigned i = 0; i < signature->count; i++)
        is_wide |= bits_of(LLVMTypeOf(LLVMGetOperand(call, i))) > WIDEST_ARGUMENT;
    if (!is_wide || !may_split(signature->name))
        return NULL;
    if (clp_starts_with(signature->name, "shuffle"))
        return expand_shuffle(ir_before(call), call, signature->count - 1);
    return split_call(ir_before(call), call, *signature);
}

void legalise_wide_calls(LLVMModuleRef module)
{
    builtin_rewrite_calls(module, narrowed);
}

static LLVMValueRef multiply_add_in_halves(LLVMBuilderRef b, LLVMValueRef call,
                                           LLVMValueRef whole[3])
{
    LLVMTypeRef type = LLVMTypeOf(whole[0]);
    if (bits_of(type) <= WIDEST_ARGUMENT) {
        unsigned id = LLVMGetIntrinsicID(ir_callee(call));
        LLVMValueRef function = LLVMGetIntrinsicDeclaration(ir_module_of(call), id, &type, 1);
        return LLVMBuildCall2(b, LLVMGlobalGetValueType(function), function, whole, 3, "");
    }
    LLVMValueRef halves[2], args[3];
    for (unsigned half = 0; half < 2; half++) {
        for (unsigned i = 0; i < 3; i++)
            args[i] = half_of(b, whole[i], half);
        halves[half] = multiply_add_in_halves(b, call, args);
    }
    return join_halves(b, halves);
}

void legalise_wide_multiply_adds(LLVMModuleRef module)
{
    FOR_FUNCTIONS (function, module) {
        if (!clp_starts_with(ir_name(function), "llvm.fmuladd.") ||
            bits_of(LLVMGetReturnType(LLVMGlobalGetValueType(function))) <= WIDEST_ARGUMENT)
            continue;
        ir_values calls = ir_calls_of(function);
        for (size_t i = 0; i < calls.count; i++) {
            LLVMValueRef call = calls.items[i];
            LLVMValueRef args[] = {LLVMGetOperand(call, 0), LLVMGetOperand(call, 1),
                                   LLVMGetOperand(call, 2)};
            ir_replace(call, multiply_add_in_halves(ir_before(call), call, args));
        }
        ir_values_free(&calls);
    }
}
