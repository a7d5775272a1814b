/* Intel's CPU runtime 2026 loses the zeros of `uint table[6] = {x};`. Its vectoriser spreads such a
 * variable over the lanes, and drops a fill that covers only a part of it. It makes such fills from
 * loops and stores too. It keeps them if the start of the variable's life is marked, as Clang marks
 * it. Clang's own marks are gone by now, since they can stand where SPIR-V allows none. */
#include "legalise/legalise.h"

static bool can_be_filled_in_part(LLVMValueRef variable)
{
    LLVMTypeKind kind = LLVMGetTypeKind(LLVMGetAllocatedType(variable));
    return kind == LLVMArrayTypeKind || kind == LLVMStructTypeKind;
}

void legalise_lifetimes(LLVMValueRef function)
{
    LLVMValueRef body = ir_first(function);
    while (LLVMIsAAllocaInst(body))
        body = ir_next(body);
    for (LLVMValueRef at = ir_first(function); LLVMIsAAllocaInst(at); at = ir_next(at))
        if (can_be_filled_in_part(at))
            seam_start_lifetime(at, body);
}
