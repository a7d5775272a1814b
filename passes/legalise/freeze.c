/* freeze: SPIR-V has none. It stops poison from spreading, so where it goes, so do the flags that
 * could have made its operand poison in the driver's optimiser. */
#include "legalise/legalise.h"

/* As far as LLVM looks when it proves a value free of poison. */
enum { POISON_DEPTH = 6 };

static void drop_poison_sources(LLVMValueRef value, unsigned depth)
{
    if (!depth || !LLVMIsAInstruction(value) || LLVMIsALoadInst(value) || LLVMIsACallInst(value) ||
        LLVMIsAPHINode(value))
        return;
    seam_drop_poison_flags(value);
    for (unsigned i = 0; i < (unsigned)LLVMGetNumOperands(value); i++)
        drop_poison_sources(LLVMGetOperand(value, i), depth - 1);
}

bool legalise_freeze(LLVMValueRef function, clp_buf *error)
{
    (void)error;
    FOR_BODY_DELETING (at, function) {
        if (LLVMGetInstructionOpcode(at) != LLVMFreeze)
            continue;
        LLVMValueRef value = LLVMGetOperand(at, 0);
        drop_poison_sources(value, POISON_DEPTH);
        ir_replace(at, LLVMIsUndef(value) || value == at ? LLVMConstNull(LLVMTypeOf(at)) : value);
    }
    return true;
}
