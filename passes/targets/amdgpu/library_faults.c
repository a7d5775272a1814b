/* The builtins that ROCm's libraries get wrong, in 5.2 and mostly in 6.4 too. */
#include "ir/builtins.h"
#include "targets/amdgpu/amdgpu.h"
#include "targets/common/mends.h"

#include <stdio.h>
#include <string.h>

/* An integer is cut to a short before it is rounded to a half, and rounding misses a carry. Two
 * roundings in one direction are as good as one. */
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

static bool is_real_to_saturate(LLVMValueRef at, unsigned index)
{
    builtin_signature s;
    if (index != 0 || !ir_callee(at) || !LLVMIsDeclaration(ir_callee(at)) ||
        !builtin_parse(ir_name(ir_callee(at)), &s))
        return false;
    return clp_starts_with(s.name, "convert_") && !clp_starts_with(s.name, "convert_u") &&
           strstr(s.name, "_sat") && !ir_int_bits(LLVMTypeOf(LLVMGetOperand(at, 0)));
}

static LLVMValueRef zero_for_nan(LLVMBuilderRef b, LLVMValueRef real)
{
    return LLVMBuildSelect(b, LLVMBuildFCmp(b, LLVMRealORD, real, real, ""), real,
                           LLVMConstNull(LLVMTypeOf(real)), "");
}

/* A conversion that saturates must give 0 for a NaN, and gives the least value. */
void amdgpu_mend_conversions(LLVMModuleRef module)
{
    builtin_rewrite_calls(module, round_through_float);
    FOR_FUNCTIONS (function, module)
        gpu_veil_operands(function, is_real_to_saturate, zero_for_nan);
}

static bool has_results_that_wrap(LLVMValueRef function)
{
    clp_buf name = {0};
    clp_span base = mangled_base_name(ir_name(function));
    clp_buf_add(&name, base.data, base.size);
    bool wraps = base.size
                     ? clp_has_word("abs abs_diff mad24 mad_hi mad_sat mul24 mul_hi", name.data)
                     : clp_starts_with(ir_name(function), "__ockl_mul");
    clp_buf_free(&name);
    return wraps;
}

/* These are written with signed arithmetic, so the optimiser takes it that they never overflow. */
void amdgpu_let_builtins_wrap(LLVMValueRef function)
{
    if (!has_results_that_wrap(function))
        return;
    FOR_BODY (at, function) {
        seam_drop_poison_flags(at);
        if (ir_calls(at, "llvm.abs."))
            LLVMSetOperand(at, 1, LLVMConstNull(LLVMTypeOf(LLVMGetOperand(at, 1))));
    }
}
