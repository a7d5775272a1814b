/* The shape of a function: SPIR-V wants each block after its dominator, each predecessor once in
 * a phi, and every variable at the top of the first block. */
#include "base/map.h"
#include "legalise/legalise.h"

static void merge_repeated_edges(LLVMBasicBlockRef block)
{
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(block);
    clp_map seen = {0};
    for (unsigned i = 0, count = LLVMGetNumSuccessors(branch); count > 1 && i < count; i++) {
        LLVMBasicBlockRef target = LLVMGetSuccessor(branch, i);
        if (!LLVMIsAPHINode(LLVMGetFirstInstruction(target)))
            continue;
        if (clp_map_get(&seen, target, NULL))
            seam_split_edges(block, target);
        clp_map_put(&seen, target, 0);
    }
    clp_map_free(&seen);
}

/* __builtin_alloca gives a variable a count of elements, which SPIR-V can say only in its type. */
static bool put_counts_in_types(LLVMValueRef function, clp_buf *error)
{
    FOR_BODY_DELETING (at, function) {
        if (!LLVMIsAAllocaInst(at))
            continue;
        if (!LLVMIsAConstantInt(LLVMGetOperand(at, 0)))
            return ir_fail(error, "OpenCL has no arrays of variable length", at);
        unsigned count = (unsigned)seam_constant_bits(LLVMGetOperand(at, 0), 0);
        if (count == 1)
            continue;
        LLVMBuilderRef b = ir_before(at);
        LLVMTypeRef type = LLVMArrayType(LLVMGetAllocatedType(at), count ? count : 1);
        LLVMValueRef array = LLVMBuildAlloca(b, type, "");
        LLVMSetAlignment(array, LLVMGetAlignment(at));
        ir_replace(at, LLVMBuildBitCast(b, array, LLVMTypeOf(at), ""));
    }
    return true;
}

bool legalise_blocks(LLVMValueRef function, clp_buf *error)
{
    FOR_BLOCKS (block, function)
        merge_repeated_edges(block);
    seam_order_blocks(function);
    if (!put_counts_in_types(function, error))
        return false;

    LLVMValueRef top = ir_first(function);
    while (LLVMIsAAllocaInst(top))
        top = ir_next(top);
    for (LLVMValueRef at = top, next; at; at = next) {
        next = ir_next(at);
        if (LLVMIsAAllocaInst(at))
            seam_move_before(at, top);
    }
    return true;
}
