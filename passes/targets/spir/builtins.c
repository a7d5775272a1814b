/* Rewrites the builtin calls that PoCL 3.1 gets wrong from SPIR, into others that mean the same to
 * every driver. It reaches its library through wrappers, and:
 *  - there are none for the 32-bit atom_* functions or for half_*, which then do not link;
 *  - its vstorea_half3 writes a fourth half;
 *  - a wrapper passes on garbage for a vector that is wider than the CPU's registers.
 * What cannot be rewritten, runtime/format/bitcode.c finds, and the loader keeps from that driver.
 */
#include "ir/builtins.h"
#include "source/own_functions.h"
#include "targets/spir/spir.h"

#include <stdio.h>
#include <string.h>

enum { WIDEST_ARGUMENT = 256 }; /* bits, as AVX has */

static unsigned bits_of(LLVMTypeRef type)
{
    return ir_lanes(type) * ir_scalar_bits(type);
}

static LLVMValueRef call_like(LLVMBuilderRef b, LLVMValueRef call,
                              const builtin_signature *signature, LLVMTypeRef result,
                              LLVMValueRef *args)
{
    LLVMValueRef made = builtin_call(b, signature, result, args);
    seam_copy_function_attributes(ir_callee(made), ir_callee(call));
    return made;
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
        halves[half] = call_like(b, call, &signature, halved(result), args[half]);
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

static LLVMValueRef call_renamed(LLVMBuilderRef b, LLVMValueRef call, builtin_signature signature,
                                 const char *prefix, const char *rest)
{
    LLVMValueRef args[BUILTIN_MAX_ARGS];
    for (unsigned i = 0; i < signature.count; i++)
        args[i] = LLVMGetOperand(call, i);
    (void)snprintf(signature.name, sizeof signature.name, "%s%.32s", prefix, rest);
    return call_like(b, call, &signature, LLVMTypeOf(call), args);
}

/* A half_* function may be as exact as the full one. */
static LLVMValueRef replace_half(LLVMBuilderRef b, LLVMValueRef call,
                                 const builtin_signature *signature)
{
    const char *name = signature->name + strlen("half_");
    LLVMValueRef x = LLVMGetOperand(call, 0);
    if (clp_equal(name, "divide"))
        return LLVMBuildFDiv(b, x, LLVMGetOperand(call, 1), "");
    if (clp_equal(name, "recip"))
        return LLVMBuildFDiv(b, LLVMConstReal(LLVMTypeOf(x), 1), x, "");
    return call_renamed(b, call, *signature, "", name);
}

/* vstorea_half3 is vstore_half3 at a multiple of four halves. */
static LLVMValueRef store_three(LLVMBuilderRef b, LLVMValueRef call,
                                const builtin_signature *signature)
{
    LLVMTypeRef half = LLVMHalfTypeInContext(LLVMGetTypeContext(LLVMTypeOf(call)));
    LLVMValueRef offset = LLVMGetOperand(call, 1);
    LLVMValueRef first = LLVMBuildShl(b, offset, ir_int(LLVMTypeOf(offset), 2), "");
    LLVMSetOperand(call, 2, LLVMBuildGEP2(b, half, LLVMGetOperand(call, 2), &first, 1, ""));
    LLVMSetOperand(call, 1, LLVMConstNull(LLVMTypeOf(offset)));
    return call_renamed(b, call, *signature, "vstore", signature->name + strlen("vstorea"));
}

/* What replaces the call, or NULL when it may stay. */
static LLVMValueRef replacement(LLVMValueRef call, const builtin_signature *signature)
{
    LLVMBuilderRef b = ir_before(call);
    const char *name = signature->name;
    bool is_wide = false;
    for (unsigned i = 0; i < signature->count; i++)
        is_wide |= bits_of(LLVMTypeOf(LLVMGetOperand(call, i))) > WIDEST_ARGUMENT;
    if (clp_starts_with(name, "atom_") && ir_int_bits(LLVMTypeOf(call)) == 32)
        return call_renamed(b, call, *signature, "atomic_", name + strlen("atom_"));
    if (clp_starts_with(name, "vstorea_half3"))
        return store_three(b, call, signature);
    if (clp_starts_with(name, "half_"))
        return replace_half(b, call, signature);
    if (!is_wide || strstr(name, "_group_"))
        return NULL;
    if (clp_starts_with(name, "shuffle"))
        return expand_shuffle(b, call, signature->count - 1);
    return split_call(b, call, *signature);
}

static bool rewrite_calls(LLVMValueRef function)
{
    builtin_signature signature;
    if (!LLVMIsDeclaration(function) || !builtin_parse(ir_name(function), &signature) ||
        signature.count != LLVMCountParams(function))
        return false;
    ir_values calls = ir_calls_of(function);
    size_t done = 0;
    for (LLVMValueRef made;
         done < calls.count && (made = replacement(calls.items[done], &signature)); done++)
        ir_replace(calls.items[done], made);
    ir_values_free(&calls);
    return done != 0;
}

/* The loader judges by names alone, and must not take the program's own overloads for builtins. */
static void demangle_helper(LLVMValueRef function)
{
    clp_span base = mangled_base_name(own_function_name(ir_name(function)));
    clp_buf name = {0};
    clp_buf_printf(&name, "%.*s.overload", (int)base.size, base.data);
    if (base.size && LLVMGetLinkage(function) == LLVMInternalLinkage)
        ir_set_name(function, name.data);
    clp_buf_free(&name);
}

void pass_spir_builtins(LLVMModuleRef module)
{
    for (bool changed = true; changed;) {
        changed = false;
        FOR_FUNCTIONS (function, module)
            changed |= rewrite_calls(function);
    }
    for (LLVMValueRef function = LLVMGetFirstFunction(module), next; function; function = next) {
        next = LLVMGetNextFunction(function);
        if (LLVMIsDeclaration(function) && !LLVMGetFirstUse(function))
            LLVMDeleteFunction(function);
        else
            demangle_helper(function);
    }
}
