/* Calls and functions that the back end gets wrong. */
#include "targets/nvptx/mends.h"
#include "targets/nvptx/nvptx.h"

static bool is_passed_wrongly(LLVMTargetDataRef layout, LLVMTypeRef type)
{
    (void)layout;
    return (LLVMGetTypeKind(type) == LLVMStructTypeKind && LLVMIsPackedStruct(type)) ||
           (ir_lanes(type) == 2 && ir_int_bits(type) == 8);
}

/* The back end moves the members of a packed struct as if they were aligned, and a char2 as two
 * shorts. */
void nvptx_pass_as_integers(LLVMModuleRef module)
{
    gpu_pass_as_integers(module, is_passed_wrongly);
}

/* ptxas takes it that a trap, or a block that is never left, runs on into the next block. It may
 * then part a warp at a barrier. */
void nvptx_exit_at_dead_ends(LLVMValueRef function)
{
    FOR_BODY (at, function)
        if (LLVMIsAUnreachableInst(at))
            nvptx_statement(ir_before(at), "exit;");
        else if (ir_calls(at, "llvm.trap") && !LLVMIsAUnreachableInst(ir_next(at)))
            nvptx_statement(ir_before(ir_next(at)), "exit;");
}
