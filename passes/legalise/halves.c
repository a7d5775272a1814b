/* vstorea_half3 must store three halves, but those of ROCm, of PoCL and of Intel's CPU runtime
 * store four. vstore_half3 does store three, and differs only in that its offset counts in threes
 * and not in fours. So it takes the other's place, with any rounding suffix kept:
 *
 *   before:  vstorea_half3_rtz(data, offset, p)
 *   after:   vstore_half3_rtz(data, 0, p + offset * 4) */
#include "ir/builtins.h"
#include "legalise/legalise.h"

#include <stdio.h>

static LLVMValueRef store_three(LLVMValueRef call, const builtin_signature *signature)
{
    enum { DATA, OFFSET, POINTER, ARGUMENT_COUNT };
    const char *rounding = clp_after(signature->name, "vstorea_half3");
    if (!rounding || signature->count != ARGUMENT_COUNT)
        return NULL;
    builtin_signature plain = *signature;
    (void)snprintf(plain.name, sizeof plain.name, "vstore_half3%s", rounding);
    LLVMBuilderRef b = ir_before(call);
    LLVMValueRef offset = LLVMGetOperand(call, OFFSET);
    LLVMValueRef four_times = LLVMBuildShl(b, offset, ir_int(LLVMTypeOf(offset), 2), "");
    LLVMTypeRef half = LLVMHalfTypeInContext(ir_context_of(call));
    LLVMValueRef args[] = {
        [DATA] = LLVMGetOperand(call, DATA),
        [OFFSET] = LLVMConstNull(LLVMTypeOf(offset)),
        [POINTER] = LLVMBuildGEP2(b, half, LLVMGetOperand(call, POINTER), &four_times, 1, ""),
    };
    return builtin_call_like(b, call, &plain, LLVMTypeOf(call), args);
}

void legalise_three_halves(LLVMModuleRef module)
{
    builtin_rewrite_calls(module, store_three);
}
