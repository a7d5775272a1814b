/* Copies and fills of memory that the back ends get wrong. */
#include "targets/common/mends.h"

static ir_values long_moves(LLVMValueRef function)
{
    enum { SIZE = 2, LONG = 128 };
    ir_values moves = {0};
    FOR_BODY (at, function) {
        LLVMValueRef size = LLVMIsAMemMoveInst(at) ? LLVMGetOperand(at, SIZE) : NULL;
        if (size && (!LLVMIsAConstantInt(size) || LLVMConstIntGetZExtValue(size) >= LONG))
            ir_push(&moves, at);
    }
    return moves;
}

/* A long memmove becomes two loops, and a comparison of its pointers chooses one. Where those are
 * of two address spaces, a back end crashes, copies nothing, or writes to the wrong memory. */
void gpu_move_in_one_space(LLVMValueRef function)
{
    enum { GENERIC = 0, CONSTANT = 4 }; /* for both vendors */
    ir_values moves = long_moves(function);
    for (size_t i = 0; i < moves.count; i++)
        if (ir_move_in_one_space(moves.items[i], GENERIC, CONSTANT))
            ir_replace(moves.items[i], NULL);
    ir_values_free(&moves);
}

/* NVIDIA's back end may itself give one of two generic pointers another space, so it gets loops. */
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

/* For small code a back end would call the C library's memset and memcpy. */
void gpu_drop_size_goals(LLVMValueRef function)
{
    ir_remove_attribute(function, "optsize");
    ir_remove_attribute(function, "minsize");
}
