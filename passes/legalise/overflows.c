/* Replaces calls of abs and mad_sat on ints and longs with plain arithmetic, because some drivers
 * get those builtins wrong where a value overflows. */
#include "ir/builtins.h"
#include "legalise/legalise.h"

#include <stdio.h>

/* Types as they are mangled. */
#define INT_OR_LONG "i l"
#define UINT_OR_ULONG "j m"

/* OpenCL's abs returns an unsigned type, so it is defined for the least value. PoCL's is not. */
static LLVMValueRef expand_abs(LLVMValueRef call, const builtin_signature *signature)
{
    if (!clp_equal(signature->name, "abs") ||
        !clp_has_word(INT_OR_LONG, signature->params[0].scalar))
        return NULL;
    LLVMBuilderRef b = ir_before(call);
    LLVMValueRef x = LLVMGetOperand(call, 0);
    LLVMValueRef is_negative = LLVMBuildICmp(b, LLVMIntSLT, x, LLVMConstNull(LLVMTypeOf(x)), "");
    return LLVMBuildSelect(b, is_negative, LLVMBuildNeg(b, x, ""), x, "");
}

/* The arguments of mad_sat(x, y, addend). */
enum { FIRST_FACTOR, SECOND_FACTOR, ADDEND, MAD_SAT_ARGUMENT_COUNT };

/* A number of twice the arguments' width. */
typedef struct {
    LLVMValueRef low, high;
} wide_number;

/* Builds x * y + addend without losing any bits. */
static wide_number build_exact_sum(LLVMBuilderRef b, LLVMValueRef call,
                                   const builtin_signature *signature, bool is_signed)
{
    LLVMTypeRef type = LLVMTypeOf(call);
    LLVMValueRef factors[] = {LLVMGetOperand(call, FIRST_FACTOR),
                              LLVMGetOperand(call, SECOND_FACTOR)};
    LLVMValueRef addend = LLVMGetOperand(call, ADDEND);
    builtin_signature mul_hi = *signature;
    (void)snprintf(mul_hi.name, sizeof mul_hi.name, "mul_hi");
    mul_hi.count = CLP_COUNT(factors);

    LLVMValueRef product_low = LLVMBuildMul(b, factors[0], factors[1], "");
    LLVMValueRef low = LLVMBuildAdd(b, product_low, addend, "");
    LLVMValueRef carry = LLVMBuildZExt(b, LLVMBuildICmp(b, LLVMIntULT, low, addend, ""), type, "");
    LLVMValueRef product_high = builtin_call_like(b, call, &mul_hi, type, factors);
    LLVMValueRef high = LLVMBuildAdd(b, product_high, carry, "");
    if (is_signed) {
        LLVMValueRef sign_bit = ir_int(type, ir_int_bits(type) - 1);
        LLVMValueRef addend_high = LLVMBuildAShr(b, addend, sign_bit, "");
        high = LLVMBuildAdd(b, high, addend_high, "");
    }
    return (wide_number){low, high};
}

static LLVMValueRef saturate_unsigned(LLVMBuilderRef b, wide_number sum)
{
    LLVMValueRef fits = LLVMBuildIsNull(b, sum.high, "");
    return LLVMBuildSelect(b, fits, sum.low, ir_int(LLVMTypeOf(sum.low), -1), "");
}

/* The sum fits if its high half only repeats the sign of its low half. Otherwise the result is the
 * greatest value, or for a negative sum the least, which is the greatest with all bits flipped. */
static LLVMValueRef saturate_signed(LLVMBuilderRef b, wide_number sum)
{
    LLVMTypeRef type = LLVMTypeOf(sum.low);
    unsigned bits = ir_int_bits(type);
    LLVMValueRef sign_bit = ir_int(type, bits - 1);
    LLVMValueRef low_sign = LLVMBuildAShr(b, sum.low, sign_bit, "");
    LLVMValueRef fits = LLVMBuildICmp(b, LLVMIntEQ, sum.high, low_sign, "");
    LLVMValueRef greatest = ir_int(type, INT64_MAX >> (64 - bits));
    LLVMValueRef ones_if_negative = LLVMBuildAShr(b, sum.high, sign_bit, "");
    LLVMValueRef limit = LLVMBuildXor(b, ones_if_negative, greatest, "");
    return LLVMBuildSelect(b, fits, sum.low, limit, "");
}

/* The mad_sat of Intel's CPU runtime and of Rusticl can saturate to the wrong limit. */
static LLVMValueRef expand_mad_sat(LLVMValueRef call, const builtin_signature *signature)
{
    if (!clp_equal(signature->name, "mad_sat") || signature->count != MAD_SAT_ARGUMENT_COUNT ||
        ir_int_bits(LLVMTypeOf(call)) < 32)
        return NULL;
    bool is_signed = !clp_has_word(UINT_OR_ULONG, signature->params[0].scalar);
    LLVMBuilderRef b = ir_before(call);
    wide_number sum = build_exact_sum(b, call, signature, is_signed);
    if (is_signed)
        return saturate_signed(b, sum);
    return saturate_unsigned(b, sum);
}

void legalise_overflows(LLVMModuleRef module)
{
    builtin_rewrite_calls(module, expand_abs);
    builtin_rewrite_calls(module, expand_mad_sat);
}
