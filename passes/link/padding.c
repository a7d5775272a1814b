/* Clang stores a vector of three lanes as one of four, and from LLVM 17 on the last lane is poison.
 * An object's optimiser may also have widened a load over that lane. If a link brings the two
 * together, SROA makes one wide integer of the bytes, which is then poison in all of its bits. So
 * the lane becomes zero before IR inputs are optimised again. */
#include "ir/ir.h"
#include "link/link.h"

enum { PADDING_LANE = 3, PADDED_LANES = 4 };

static bool has_undefined_padding(LLVMValueRef vector)
{
    while (LLVMIsAInsertElementInst(vector)) {
        LLVMValueRef lane = LLVMGetOperand(vector, 2);
        if (!LLVMIsAConstantInt(lane) || LLVMConstIntGetZExtValue(lane) == PADDING_LANE)
            return false;
        vector = LLVMGetOperand(vector, 0);
    }
    if (LLVMIsAShuffleVectorInst(vector))
        return LLVMGetMaskValue(vector, PADDING_LANE) == LLVMGetUndefMaskElem();
    if (!LLVMIsConstant(vector) || LLVMIsAConstantExpr(vector))
        return false;
    return LLVMIsPoison(LLVMGetAggregateElement(vector, PADDING_LANE));
}

static void define_padding(LLVMValueRef store)
{
    LLVMValueRef vector = LLVMGetOperand(store, 0);
    LLVMTypeRef type = LLVMTypeOf(vector);
    if (!ir_is_vector(type) || ir_lanes(type) != PADDED_LANES || !has_undefined_padding(vector))
        return;
    LLVMValueRef zero = LLVMConstNull(LLVMGetElementType(type));
    LLVMValueRef lane = ir_i32(ir_context_of(store), PADDING_LANE);
    LLVMSetOperand(store, 0, LLVMBuildInsertElement(ir_before(store), vector, zero, lane, ""));
}

void link_define_padding(LLVMModuleRef module)
{
    FOR_FUNCTIONS (function, module)
        FOR_BODY (instruction, function)
            if (LLVMIsAStoreInst(instruction))
                define_padding(instruction);
}
