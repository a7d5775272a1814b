/* Builtins that drivers get wrong where an int or a long overflows. */
#include "ir/builtins.h"
#include "legalise/legalise.h"

#include <stdio.h>

/* PoCL's abs is undefined for the least value. */
static LLVMValueRef expand_abs(LLVMValueRef call, const builtin_signature *signature)
{
    if (!clp_equal(signature->name, "abs") || !clp_has_word("i l", signature->params[0].scalar))
        return NULL;
    LLVMBuilderRef b = ir_before(call);
    LLVMValueRef x = LLVMGetOperand(call, 0);
    LLVMValueRef is_negative = LLVMBuildICmp(b, LLVMIntSLT, x, LLVMConstNull(LLVMTypeOf(x)), "");
    return LLVMBuildSelect(b, is_negative, LLVMBuildNeg(b, x, ""), x, "");
}

/* The mad_sat of Intel's CPU runtime and of Rusticl takes the wrong limit. Here the sum is made at
 * twice the width, from its two halves. */
static LLVMValueRef expand_mad_sat(LLVMValueRef call, const builtin_signature *signature)
{
    LLVMTypeRef type = LLVMTypeOf(call);
    unsigned bits = ir_int_bits(type);
    if (!clp_equal(signature->name, "mad_sat") || signature->count != 3 || bits < 32)
        return NULL;
    LLVMBuilderRef b = ir_before(call);
    LLVMValueRef factors[] = {LLVMGetOperand(call, 0), LLVMGetOperand(call, 1)};
    LLVMValueRef addend = LLVMGetOperand(call, 2), top = ir_int(type, bits - 1);
    builtin_signature mul_hi = *signature;
    (void)snprintf(mul_hi.name, sizeof mul_hi.name, "mul_hi");
    mul_hi.count = 2;

    LLVMValueRef low = LLVMBuildAdd(b, LLVMBuildMul(b, factors[0], factors[1], ""), addend, "");
    LLVMValueRef carry = LLVMBuildZExt(b, LLVMBuildICmp(b, LLVMIntULT, low, addend, ""), type, "");
    LLVMValueRef high =
        LLVMBuildAdd(b, builtin_call_like(b, call, &mul_hi, type, factors), carry, "");
    if (clp_has_word("j m", signature->params[0].scalar))
        return LLVMBuildSelect(b, LLVMBuildIsNull(b, high, ""), low, ir_int(type, -1), "");

    high = LLVMBuildAdd(b, high, LLVMBuildAShr(b, addend, top, ""), "");
    LLVMValueRef fits = LLVMBuildICmp(b, LLVMIntEQ, high, LLVMBuildAShr(b, low, top, ""), "");
    LLVMValueRef greatest = ir_int(type, INT64_MAX >> (64 - bits));
    LLVMValueRef limit = LLVMBuildXor(b, LLVMBuildAShr(b, high, top, ""), greatest, "");
    return LLVMBuildSelect(b, fits, low, limit, "");
}

void legalise_overflows(LLVMModuleRef module)
{
    builtin_rewrite_calls(module, expand_abs);
    builtin_rewrite_calls(module, expand_mad_sat);
}
