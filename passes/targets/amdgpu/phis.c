/* When it orders the branches, LLVM 22's back end lifts a phi's value out of an `else` if that
 * costs nothing, and the value may then reach the phi by another path. It never lifts an
 * instruction whose operand is in the same block. So the phi gets a freeze of its value, which is
 * such an instruction. */
#include "targets/amdgpu/mends.h"

static bool is_in_block(LLVMValueRef value, LLVMBasicBlockRef block)
{
    return LLVMIsAInstruction(value) && LLVMGetInstructionParent(value) == block;
}

static bool could_be_lifted(LLVMValueRef value, LLVMBasicBlockRef block)
{
    if (!is_in_block(value, block) || LLVMIsAPHINode(value))
        return false;
    for (unsigned i = 0; i < (unsigned)LLVMGetNumOperands(value); i++)
        if (is_in_block(LLVMGetOperand(value, i), block))
            return false;
    return true;
}

/* A phi may list one block several times, and must have the same value for each. */
static void pin(LLVMValueRef phi, LLVMValueRef value, LLVMBasicBlockRef block)
{
    LLVMValueRef frozen = gpu_freeze(ir_before(LLVMGetBasicBlockTerminator(block)), value);
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++)
        if (LLVMGetIncomingBlock(phi, i) == block)
            LLVMSetOperand(phi, i, frozen);
}

void amdgpu_pin_phi_values(LLVMValueRef function)
{
    FOR_BODY (at, function) {
        if (!LLVMIsAPHINode(at))
            continue;
        for (unsigned i = 0; i < LLVMCountIncoming(at); i++) {
            LLVMValueRef value = LLVMGetIncomingValue(at, i);
            LLVMBasicBlockRef block = LLVMGetIncomingBlock(at, i);
            if (could_be_lifted(value, block))
                pin(at, value, block);
        }
    }
}
