/* Works round the builtins that ROCm's libraries get wrong, in 5.2 and mostly in 6.4 too. Calls of
 * conversions are rewritten before the libraries are linked, and the bodies of some integer
 * functions after. */
#include "ir/builtins.h"
#include "targets/amdgpu/amdgpu.h"
#include "targets/common/mends.h"

#include <stdio.h>
#include <string.h>

/* In convert_half_rt* of an integer, the library cuts the integer to a short first, and its
 * rounding misses a carry. So the integer goes through a float: two roundings in one direction are
 * as good as one. */
static LLVMValueRef round_through_float(LLVMValueRef call, const builtin_signature *signature)
{
    const char *ending = clp_after(signature->name, "convert_half");
    LLVMValueRef value = LLVMGetOperand(call, 0);
    if (!ending || !strstr(ending, "_rt") || !ir_int_bits(LLVMTypeOf(value)))
        return NULL;
    builtin_signature to_float = *signature, to_half = *signature;
    (void)snprintf(to_float.name, sizeof to_float.name, "convert_float%s", ending);
    (void)snprintf(to_half.params[0].scalar, sizeof to_half.params[0].scalar, "f");
    LLVMBuilderRef b = ir_before(call);
    LLVMTypeRef real = LLVMFloatTypeInContext(LLVMGetTypeContext(LLVMTypeOf(call)));
    value = builtin_call_like(b, call, &to_float, ir_shaped(real, LLVMTypeOf(call)), &value);
    return builtin_call_like(b, call, &to_half, LLVMTypeOf(call), &value);
}

/* Whether the operand is a float that a call converts to a signed integer, with saturation. */
static bool is_real_to_saturate(LLVMValueRef at, unsigned index)
{
    LLVMValueRef callee = ir_callee(at);
    if (index != 0 || !callee || !LLVMIsDeclaration(callee))
        return false;
    builtin_signature signature;
    if (!builtin_parse(ir_name(callee), &signature))
        return false;
    const char *name = signature.name;
    return clp_starts_with(name, "convert_") && !clp_starts_with(name, "convert_u") &&
           strstr(name, "_sat") && !ir_int_bits(LLVMTypeOf(LLVMGetOperand(at, 0)));
}

/* A conversion that saturates must give 0 for a NaN, and the library's gives the least value. */
static LLVMValueRef zero_for_nan(LLVMBuilderRef b, LLVMValueRef real)
{
    return LLVMBuildSelect(b, LLVMBuildFCmp(b, LLVMRealORD, real, real, ""), real,
                           LLVMConstNull(LLVMTypeOf(real)), "");
}

void amdgpu_mend_conversions(LLVMModuleRef module)
{
    builtin_rewrite_calls(module, round_through_float);
    FOR_FUNCTIONS (function, module)
        gpu_veil_operands(function, is_real_to_saturate, zero_for_nan);
}

static bool has_results_that_wrap(LLVMValueRef function)
{
    clp_span base = mangled_base_name(ir_name(function));
    if (!base.size)
        return clp_starts_with(ir_name(function), "__ockl_mul");
    clp_buf name = {0};
    clp_buf_add(&name, base.data, base.size);
    bool wraps = clp_has_word("abs abs_diff mad24 mad_hi mad_sat mul24 mul_hi", name.data);
    clp_buf_free(&name);
    return wraps;
}

/* The library writes those functions with signed arithmetic, so the optimiser would take it that
 * they never overflow. */
void amdgpu_let_builtins_wrap(LLVMValueRef function)
{
    enum { LEAST_IS_POISON = 1 }; /* the operand of llvm.abs that says so of the least integer */
    if (!has_results_that_wrap(function))
        return;
    FOR_BODY (at, function) {
        seam_drop_poison_flags(at);
        if (ir_calls(at, "llvm.abs."))
            LLVMSetOperand(at, LEAST_IS_POISON,
                           LLVMConstNull(LLVMTypeOf(LLVMGetOperand(at, LEAST_IS_POISON))));
    }
}
