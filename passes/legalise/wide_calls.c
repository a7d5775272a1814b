/* Before version 7, PoCL reaches its builtins from SPIR and SPIR-V through wrappers, which pass on
 * garbage for a vector that is wider than the CPU's registers. So a call with an argument of over
 * 256 bits becomes two calls on halves, and those are halved again if need be:
 *
 *   before:  sqrt(x)                                  for a float16 x
 *   after:   (float16)(sqrt(x.lo), sqrt(x.hi))
 *
 * On a CPU for which 256 bits are still too wide, the loader keeps the image from that driver. */
#include "ir/builtins.h"
#include "legalise/legalise.h"

#include <string.h>

enum { WIDEST_ARGUMENT = 256 }; /* bits, as AVX has */
enum { MOST_LANES = 16 };
enum { LOW_HALF, HIGH_HALF, HALVES };

static unsigned bits_of(LLVMTypeRef type)
{
    return ir_lanes(type) * ir_scalar_bits(type);
}

/* A vector type with half as many lanes. Any other type stays as it is. */
static LLVMTypeRef halved(LLVMTypeRef type)
{
    return ir_is_vector(type) ? LLVMVectorType(ir_scalar(type), ir_lanes(type) / 2) : type;
}

/* The mask with which a shuffle takes `count` lanes in a row, from lane `first`. */
static LLVMValueRef mask_of_range(LLVMContextRef context, unsigned first, unsigned count)
{
    LLVMValueRef mask[MOST_LANES];
    for (unsigned i = 0; i < count; i++)
        mask[i] = ir_i32(context, first + i);
    return LLVMConstVector(mask, count);
}

static LLVMValueRef half_of(LLVMBuilderRef b, LLVMValueRef vector, unsigned half)
{
    CLP_ASSERT(half < HALVES);
    unsigned lanes = ir_lanes(LLVMTypeOf(vector)) / 2;
    LLVMValueRef mask = mask_of_range(ir_context_of(vector), half * lanes, lanes);
    return LLVMBuildShuffleVector(b, vector, vector, mask, "");
}

static LLVMValueRef join_halves(LLVMBuilderRef b, LLVMValueRef halves[HALVES])
{
    unsigned lanes = ir_lanes(LLVMTypeOf(halves[LOW_HALF])) * 2;
    LLVMValueRef mask = mask_of_range(ir_context_of(halves[LOW_HALF]), 0, lanes);
    return LLVMBuildShuffleVector(b, halves[LOW_HALF], halves[HIGH_HALF], mask, "");
}

/* Some builtins have their number of lanes in their names: convert_float16_rte becomes
 * convert_float8_rte, and vstore8 becomes vstore4. */
static void halve_name(char *name, unsigned lanes)
{
    if (!clp_starts_with(name, "convert_") && !clp_starts_with(name, "vstore"))
        return;
    const char *old_digits = lanes == 16 ? "16" : "8";
    char *digits = strstr(name, old_digits);
    if (!digits)
        return;
    const char *suffix = digits + strlen(old_digits);
    digits[0] = lanes == 16 ? '8' : '4';
    memmove(digits + 1, suffix, strlen(suffix) + 1);
}

/* Changes the signature to that of the overload for half as many lanes. */
static void halve_signature(builtin_signature *signature)
{
    unsigned most_lanes = 0;
    for (unsigned i = 0; i < signature->count; i++) {
        builtin_param *param = &signature->params[i];
        if (param->lanes > most_lanes)
            most_lanes = param->lanes;
        param->lanes = (param->lanes + 1) / 2; /* a scalar keeps its one lane */
    }
    halve_name(signature->name, most_lanes);
}

/* For a builtin with a second result, which it stores through a pointer. That result has the type
 * of the first, as for sincos, or is an int for each lane, as for frexp. */
static LLVMValueRef half_of_pointer(LLVMBuilderRef b, LLVMValueRef pointer,
                                    const builtin_param *param, LLVMTypeRef result, unsigned half)
{
    bool stores_ints = clp_equal(param->scalar, "i");
    LLVMTypeRef type = halved(stores_ints ? ir_int_like(result, 32) : result);
    return ir_address(b, pointer, half * bits_of(type) / 8, type);
}

/* Builds argument `index` for the call on one half. `signature` is that of the wide call. */
static LLVMValueRef argument_for_half(LLVMBuilderRef b, LLVMValueRef call,
                                      const builtin_signature *signature, unsigned index,
                                      unsigned half)
{
    enum { VSTORE_OFFSET = 1 };
    const builtin_param *param = &signature->params[index];
    LLVMValueRef arg = LLVMGetOperand(call, index);
    if (index == VSTORE_OFFSET && clp_starts_with(signature->name, "vstore")) {
        /* The offset counts whole vectors, which are now half as long. */
        LLVMValueRef doubled = LLVMBuildAdd(b, arg, arg, "");
        return LLVMBuildAdd(b, doubled, ir_int(LLVMTypeOf(arg), half), "");
    }
    if (param->lanes == 1)
        return arg;
    if (param->is_pointer)
        return half_of_pointer(b, arg, param, LLVMTypeOf(call), half);
    return half_of(b, arg, half);
}

static LLVMValueRef call_in_halves(LLVMBuilderRef b, LLVMValueRef call,
                                   const builtin_signature *signature)
{
    LLVMValueRef args[HALVES][BUILTIN_MAX_ARGS];
    for (unsigned i = 0; i < signature->count; i++)
        for (unsigned half = 0; half < HALVES; half++)
            args[half][i] = argument_for_half(b, call, signature, i, half);

    builtin_signature narrow = *signature;
    halve_signature(&narrow);
    LLVMTypeRef result = LLVMTypeOf(call);
    LLVMValueRef halves[HALVES];
    for (unsigned half = 0; half < HALVES; half++)
        halves[half] = builtin_call_like(b, call, &narrow, halved(result), args[half]);

    if (ir_is_vector(result))
        return join_halves(b, halves);
    if (!ir_int_bits(result)) /* a store has no result, but a rule must return some value */
        return halves[HIGH_HALF];
    /* Only any and all make one integer from a wide vector. */
    LLVMOpcode combine = clp_equal(signature->name, "any") ? LLVMOr : LLVMAnd;
    return LLVMBuildBinOp(b, combine, halves[LOW_HALF], halves[HIGH_HALF], "");
}

/* shuffle(x, mask) and shuffle2(x, y, mask) cross between the halves, so they are done a lane at a
 * time. The low bits of the mask's lane pick a lane of x or y, and the next bit picks x or y. */
static LLVMValueRef expand_shuffle(LLVMBuilderRef b, LLVMValueRef call, unsigned source_count)
{
    LLVMValueRef x = LLVMGetOperand(call, 0);
    LLVMValueRef mask = LLVMGetOperand(call, source_count);
    unsigned source_lanes = ir_lanes(LLVMTypeOf(x));
    LLVMValueRef lanes[MOST_LANES];
    for (unsigned i = 0; i < ir_lanes(LLVMTypeOf(call)); i++) {
        LLVMValueRef choice = ir_lane(b, mask, i);
        LLVMTypeRef type = LLVMTypeOf(choice);
        LLVMValueRef index = LLVMBuildAnd(b, choice, ir_int(type, source_lanes - 1), "");
        lanes[i] = LLVMBuildExtractElement(b, x, index, "");
        if (source_count == 1)
            continue;
        LLVMValueRef side = LLVMBuildAnd(b, choice, ir_int(type, source_lanes), "");
        LLVMValueRef from_y = LLVMBuildExtractElement(b, LLVMGetOperand(call, 1), index, "");
        lanes[i] = ir_select(b, LLVMBuildIsNull(b, side, ""), lanes[i], from_y);
    }
    return ir_gather(b, LLVMTypeOf(call), lanes);
}

/* The builtins of groups, of Intel's extensions and of SPIR-V might not work lane by lane. */
static bool may_split(const char *name)
{
    return !strstr(name, "_group_") && !clp_starts_with(name, "intel_") &&
           !clp_starts_with(name, "__spirv_");
}

static bool has_wide_argument(LLVMValueRef call, const builtin_signature *signature)
{
    for (unsigned i = 0; i < signature->count; i++)
        if (bits_of(LLVMTypeOf(LLVMGetOperand(call, i))) > WIDEST_ARGUMENT)
            return true;
    return false;
}

static LLVMValueRef narrow_call(LLVMValueRef call, const builtin_signature *signature)
{
    if (!has_wide_argument(call, signature) || !may_split(signature->name))
        return NULL;
    if (clp_starts_with(signature->name, "shuffle"))
        return expand_shuffle(ir_before(call), call, signature->count - 1);
    return call_in_halves(ir_before(call), call, signature);
}

void legalise_wide_calls(LLVMModuleRef module)
{
    builtin_rewrite_calls(module, narrow_call);
}

enum { FMULADD_ARGUMENTS = 3 };

/* Builds llvm.fmuladd of `args`, in as many pieces as it takes. `call` is the wide call. */
static LLVMValueRef multiply_add_in_halves(LLVMBuilderRef b, LLVMValueRef call,
                                           LLVMValueRef args[FMULADD_ARGUMENTS])
{
    LLVMTypeRef type = LLVMTypeOf(args[0]);
    if (bits_of(type) <= WIDEST_ARGUMENT) {
        unsigned id = LLVMGetIntrinsicID(ir_callee(call));
        LLVMValueRef function = LLVMGetIntrinsicDeclaration(ir_module_of(call), id, &type, 1);
        return LLVMBuildCall2(b, LLVMGlobalGetValueType(function), function, args,
                              FMULADD_ARGUMENTS, "");
    }
    LLVMValueRef halves[HALVES];
    for (unsigned half = 0; half < HALVES; half++) {
        LLVMValueRef half_args[FMULADD_ARGUMENTS];
        for (unsigned i = 0; i < FMULADD_ARGUMENTS; i++)
            half_args[i] = half_of(b, args[i], half);
        halves[half] = multiply_add_in_halves(b, call, half_args);
    }
    return join_halves(b, halves);
}

void legalise_wide_multiply_adds(LLVMModuleRef module)
{
    FOR_FUNCTIONS (function, module) {
        if (!clp_starts_with(ir_name(function), "llvm.fmuladd.") ||
            bits_of(ir_result_type(function)) <= WIDEST_ARGUMENT)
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
