/* A long memmove becomes two loops, and a comparison of its pointers chooses one. Where those are
 * of two address spaces, a back end crashes, copies nothing, or writes to the wrong memory. */
#include "targets/mends.h"

enum { GENERIC = 0 }; /* for both vendors */
enum { TO, FROM, SIZE, IS_VOLATILE };

static ir_values long_moves(LLVMValueRef function)
{
    enum { LONG = 128 };
    ir_values moves = {0};
    FOR_BODY (at, function) {
        LLVMValueRef size = LLVMIsAMemMoveInst(at) ? LLVMGetOperand(at, SIZE) : NULL;
        if (size && (!LLVMIsAConstantInt(size) || LLVMConstIntGetZExtValue(size) >= LONG))
            ir_push(&moves, at);
    }
    return moves;
}

static void put_in_one_space(LLVMValueRef move)
{
    enum { CONSTANT = 4 };
    LLVMBuilderRef b = ir_before(move);
    LLVMValueRef to = LLVMGetOperand(move, TO), from = LLVMGetOperand(move, FROM);
    LLVMValueRef size = LLVMGetOperand(move, SIZE), made;
    if (ir_space(from) == CONSTANT || (ir_space(to) != GENERIC && ir_space(from) != GENERIC)) {
        made = LLVMBuildMemCpy(b, to, 1, from, 1, size);
    } else {
        LLVMTypeRef generic = LLVMTypeOf(ir_space(to) == GENERIC ? to : from);
        made = LLVMBuildMemMove(b, LLVMBuildPointerCast(b, to, generic, ""), 1,
                                LLVMBuildPointerCast(b, from, generic, ""), 1, size);
    }
    LLVMSetOperand(made, IS_VOLATILE, LLVMGetOperand(move, IS_VOLATILE));
    ir_replace(move, NULL);
}

void gpu_move_in_one_space(LLVMValueRef function)
{
    ir_values moves = long_moves(function);
    for (size_t i = 0; i < moves.count; i++)
        if (ir_space(LLVMGetOperand(moves.items[i], TO)) !=
            ir_space(LLVMGetOperand(moves.items[i], FROM)))
            put_in_one_space(moves.items[i]);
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
