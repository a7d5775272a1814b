/* Rewrites the builtin calls that PoCL 3.1 gets wrong from SPIR, into others that mean the same to
 * every driver. PoCL reaches its library through wrappers, and:
 *  - there are no wrappers for the 32-bit atom_* functions or for half_*, which then do not link;
 *  - its vstorea_half3 writes a fourth half;
 *  - the wrappers garble wide vectors, as legalise/wide_calls.c says.
 * runtime/forms/bitcode.c finds the calls that cannot be rewritten, and the loader then keeps the
 * image from that driver. */
#include "ir/builtins.h"
#include "frontend/own_functions.h"
#include "legalise/legalise.h"
#include "targets/spir/spir.h"

#include <stdio.h>
#include <string.h>

/* Builds the same call to the builtin whose name is `prefix` and then `rest`. */
static LLVMValueRef call_renamed(LLVMBuilderRef b, LLVMValueRef call, builtin_signature signature,
                                 const char *prefix, const char *rest)
{
    LLVMValueRef args[BUILTIN_MAX_ARGS];
    for (unsigned i = 0; i < signature.count; i++)
        args[i] = LLVMGetOperand(call, i);
    (void)snprintf(signature.name, sizeof signature.name, "%s%.32s", prefix, rest);
    return builtin_call_like(b, call, &signature, LLVMTypeOf(call), args);
}

/* A half_* function is allowed to be as exact as the full function, so that can replace it. */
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
    enum { OFFSET = 1, POINTER = 2 }; /* of vstorea_half3(data, offset, pointer) */
    LLVMTypeRef half = LLVMHalfTypeInContext(LLVMGetTypeContext(LLVMTypeOf(call)));
    LLVMValueRef offset = LLVMGetOperand(call, OFFSET);
    LLVMValueRef first = LLVMBuildShl(b, offset, ir_int(LLVMTypeOf(offset), 2), "");
    LLVMValueRef address = LLVMBuildGEP2(b, half, LLVMGetOperand(call, POINTER), &first, 1, "");
    LLVMSetOperand(call, POINTER, address);
    LLVMSetOperand(call, OFFSET, LLVMConstNull(LLVMTypeOf(offset)));
    return call_renamed(b, call, *signature, "vstore", signature->name + strlen("vstorea"));
}

/* What replaces the call, or NULL when it may stay. */
static LLVMValueRef replacement(LLVMValueRef call, const builtin_signature *signature)
{
    LLVMBuilderRef b = ir_before(call);
    const char *name = signature->name;
    if (clp_starts_with(name, "atom_") && ir_int_bits(LLVMTypeOf(call)) == 32)
        return call_renamed(b, call, *signature, "atomic_", name + strlen("atom_"));
    if (clp_starts_with(name, "vstorea_half3"))
        return store_three(b, call, signature);
    if (clp_starts_with(name, "half_"))
        return replace_half(b, call, signature);
    return NULL;
}

/* The loader finds an image's builtins by their names alone. So the program's own overload of a
 * builtin loses its mangled name, and becomes NAME.overload. */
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
    builtin_rewrite_calls(module, replacement);
    legalise_wide_calls(module);
    for (LLVMValueRef function = LLVMGetFirstFunction(module), next; function; function = next) {
        next = LLVMGetNextFunction(function);
        if (LLVMIsDeclaration(function) && !LLVMGetFirstUse(function))
            LLVMDeleteFunction(function);
        else
            demangle_helper(function);
    }
}
