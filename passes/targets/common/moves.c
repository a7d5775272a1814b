/* Mends for the copies and fills of memory that the GPUs' back ends get wrong. */
#include "targets/common/mends.h"

/* The calls of memmove that a back end turns into loops: those whose size is large or unknown. */
static ir_values long_moves(LLVMValueRef function)
{
    enum { SIZE_OPERAND = 2, LONG_BYTES = 128 };
    ir_values moves = {0};
    FOR_BODY (at, function) {
        if (!LLVMIsAMemMoveInst(at))
            continue;
        LLVMValueRef size = LLVMGetOperand(at, SIZE_OPERAND);
        if (!LLVMIsAConstantInt(size) || LLVMConstIntGetZExtValue(size) >= LONG_BYTES)
            ir_push(&moves, at);
    }
    return moves;
}

/* A long memmove becomes two loops, and a comparison of its pointers chooses between them. Where
 * the pointers are of two address spaces, a back end crashes, copies nothing, or writes to the
 * wrong memory. */
void gpu_move_in_one_space(LLVMValueRef function)
{
    enum { GENERIC = 0, CONSTANT = 4 }; /* for both vendors */
    ir_values moves = long_moves(function);
    for (size_t i = 0; i < moves.count; i++)
        if (ir_move_in_one_space(moves.items[i], GENERIC, CONSTANT))
            ir_replace(moves.items[i], NULL);
    ir_values_free(&moves);
}

/* NVIDIA's back end may itself give one of two generic pointers another space, which brings that
 * fault back. So the loops are built here, before it sees the memmove. */
void gpu_expand_moves(LLVMValueRef function)
{
    gpu_move_in_one_space(function);
    ir_values moves = long_moves(function);
    for (size_t i = 0; i < moves.count; i++) {
        seam_expand_memory_call(moves.items[i]);
        ir_replace(moves.items[i], NULL);
    }
    ir_values_free(&moves);
}

/* Asked for small code, a back end would call the C library's memset and memcpy. */
void gpu_drop_size_goals(LLVMValueRef function)
{
    ir_remove_attribute(function, "optsize");
    ir_remove_attribute(function, "minsize");
}
