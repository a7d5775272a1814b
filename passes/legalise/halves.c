/* The vstorea_half3 of ROCm, of PoCL and of Intel's CPU runtime stores four halves. vstore_half3
 * stores three, and differs from it only in the steps of its offset. */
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
    LLVMValueRef steps = LLVMBuildShl(b, offset, ir_int(LLVMTypeOf(offset), 2), "");
    LLVMTypeRef half = LLVMHalfTypeInContext(LLVMGetTypeContext(LLVMTypeOf(call)));
    LLVMValueRef args[] = {
        [DATA] = LLVMGetOperand(call, DATA),
        [OFFSET] = LLVMConstNull(LLVMTypeOf(offset)),
        [POINTER] = LLVMBuildGEP2(b, half, LLVMGetOperand(call, POINTER), &steps, 1, ""),
    };
    return builtin_call_like(b, call, &plain, LLVMTypeOf(call), args);
}

void legalise_three_halves(LLVMModuleRef module)
{
    builtin_rewrite_calls(module, store_three);
}
