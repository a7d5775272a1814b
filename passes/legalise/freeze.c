/* Removes LLVM's freeze instruction, which SPIR-V lacks.
 *
 * `freeze x` is x, except that it turns poison into some ordinary value. Poison comes from flags
 * such as nsw, when what they promise is untrue. With the freeze gone, a driver's optimiser could
 * act on such a promise. So the flags go too, from the instructions that compute the operand:
 *
 *   before:  %sum = add nsw i32 %a, %b;  %safe = freeze i32 %sum;  use %safe
 *   after:   %sum = add i32 %a, %b;  use %sum */
#include "legalise/legalise.h"

/* How many instructions LLVM looks back through when it proves a value free of poison. */
enum { POISON_DEPTH = 6 };

static void drop_poison_sources(LLVMValueRef value, unsigned depth)
{
    if (depth == 0 || !LLVMIsAInstruction(value))
        return;
    if (LLVMIsALoadInst(value) || LLVMIsACallInst(value) || LLVMIsAPHINode(value))
        return;
    seam_drop_poison_flags(value);
    for (unsigned i = 0; i < ir_operand_count(value); i++)
        drop_poison_sources(LLVMGetOperand(value, i), depth - 1);
}

void legalise_freeze(LLVMValueRef function)
{
    FOR_BODY_DELETING (instruction, function) {
        if (LLVMGetInstructionOpcode(instruction) != LLVMFreeze)
            continue;
        LLVMValueRef value = LLVMGetOperand(instruction, 0);
        drop_poison_sources(value, POISON_DEPTH);
        /* In unreachable code, an instruction may be its own operand. */
        if (LLVMIsUndef(value) || value == instruction)
            value = LLVMConstNull(LLVMTypeOf(instruction));
        ir_replace(instruction, value);
    }
}
