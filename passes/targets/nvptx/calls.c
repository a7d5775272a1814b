/* Mends for how the back end passes arguments, and for how ptxas takes the end of a function's
 * code. mends.c says which LLVMs need each. */
#include "targets/nvptx/mends.h"
#include "targets/nvptx/nvptx.h"

static bool is_passed_wrongly(LLVMTargetDataRef layout, LLVMTypeRef type)
{
    (void)layout;
    bool is_packed = LLVMGetTypeKind(type) == LLVMStructTypeKind && LLVMIsPackedStruct(type);
    bool is_char2 = ir_lanes(type) == 2 && ir_int_bits(type) == 8;
    return is_packed || is_char2;
}

/* In arguments and results, the back end moves the members of a packed struct as if they were
 * aligned, and a char2 as two shorts. */
void nvptx_pass_as_integers(LLVMModuleRef module)
{
    gpu_pass_as_integers(module, is_passed_wrongly);
}

/* ptxas assumes that a trap, or a block that ends in `unreachable`, runs on into the next block.
 * That false path may make it split a warp at a barrier. An `exit` tells it that there is no path.
 */
void nvptx_exit_at_dead_ends(LLVMValueRef function)
{
    FOR_BODY (at, function) {
        if (LLVMIsAUnreachableInst(at))
            nvptx_statement(ir_before(at), "exit;");
        else if (ir_calls(at, "llvm.trap") && !LLVMIsAUnreachableInst(ir_next(at)))
            nvptx_statement(ir_before(ir_next(at)), "exit;");
    }
}
