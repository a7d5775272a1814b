/* Calls and functions that the back end gets wrong. */
#include "legalise/legalise.h"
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

/* Newer LLVMs let a helper use the address of its parameter. ptxas 13.0 then misses a store through
 * it, and a choice between two. nvptx_choose_values is for the same fault. */
void nvptx_copy_arguments(LLVMValueRef function)
{
    for (unsigned i = 0; !ir_is_kernel(function) && i < LLVMCountParams(function); i++)
        legalise_copy_argument(function, i);
}

static bool is_load_to_choose(LLVMValueRef at, unsigned index)
{
    return LLVMIsASelectInst(at) && LLVMIsALoadInst(LLVMGetOperand(at, index));
}

/* The back end makes such a choice of addresses from a choice between two loads. */
void nvptx_choose_values(LLVMValueRef function)
{
    bool has_struct = false;
    for (unsigned i = 0; i < LLVMCountParams(function); i++)
        has_struct = has_struct || ir_param_attribute(function, i, "byval");
    if (has_struct && !ir_is_kernel(function))
        gpu_veil_operands(function, is_load_to_choose, gpu_freeze);
}
