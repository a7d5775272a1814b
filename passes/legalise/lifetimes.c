/* Intel's CPU runtime 2026 loses the zeros of `uint table[6] = {x};`. Its vectoriser spreads such a
 * variable over the lanes, and drops any fill that covers only a part of the variable. Avoiding
 * llvm.memset does not help, since that runtime also makes such fills from loops and stores.
 *
 * It keeps the fills if llvm.lifetime.start marks the variable, as it does in Clang's output. But
 * intrinsics.c has dropped Clang's own marks, since they can stand where SPIR-V allows none. So
 * this step marks each array and struct again, at the start of its function. blocks.c must have run
 * first, to put all the variables there. */
#include "legalise/legalise.h"

static bool can_be_filled_in_part(LLVMValueRef variable)
{
    LLVMTypeKind kind = LLVMGetTypeKind(LLVMGetAllocatedType(variable));
    return kind == LLVMArrayTypeKind || kind == LLVMStructTypeKind;
}

void legalise_lifetimes(LLVMValueRef function)
{
    LLVMValueRef body = ir_first(function); /* the first instruction that is no variable */
    while (LLVMIsAAllocaInst(body))
        body = ir_next(body);
    for (LLVMValueRef instruction = ir_first(function); LLVMIsAAllocaInst(instruction);
         instruction = ir_next(instruction))
        if (can_be_filled_in_part(instruction))
            seam_start_lifetime(instruction, body);
}
