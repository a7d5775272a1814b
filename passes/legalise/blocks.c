/* Gives a function the shape that SPIR-V demands and LLVM does not:
 *
 * - Each block comes after the blocks that dominate it.
 * - A phi names each predecessor once. In LLVM it names a switch once for each of its edges.
 * - Every variable has a fixed size, and is declared at the top of the first block. */
#include "base/map.h"
#include "legalise/legalise.h"

/* Where several edges lead from this block to one with a phi, routes them through a new block. */
static void merge_repeated_edges(LLVMBasicBlockRef block)
{
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(block);
    unsigned count = LLVMGetNumSuccessors(branch);
    if (count < 2)
        return;
    clp_map seen = {0};
    for (unsigned i = 0; i < count; i++) {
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
    FOR_BODY_DELETING (instruction, function) {
        if (!LLVMIsAAllocaInst(instruction))
            continue;
        LLVMValueRef count_operand = LLVMGetOperand(instruction, IR_ALLOCA_COUNT);
        if (!LLVMIsAConstantInt(count_operand))
            return ir_fail(error, "OpenCL has no arrays of variable length", instruction);
        unsigned count = (unsigned)seam_constant_bits(count_operand, 0);
        if (count == 1)
            continue;
        LLVMBuilderRef b = ir_before(instruction);
        unsigned length = count ? count : 1; /* SPIR-V has no empty array */
        LLVMTypeRef type = LLVMArrayType(LLVMGetAllocatedType(instruction), length);
        LLVMValueRef array = LLVMBuildAlloca(b, type, "");
        LLVMSetAlignment(array, LLVMGetAlignment(instruction));
        ir_replace(instruction, LLVMBuildBitCast(b, array, LLVMTypeOf(instruction), ""));
    }
    return true;
}

static void move_variables_to_top(LLVMValueRef function)
{
    LLVMValueRef body = ir_first(function); /* the first instruction that is no variable */
    while (LLVMIsAAllocaInst(body))
        body = ir_next(body);
    for (LLVMValueRef instruction = body, next; instruction; instruction = next) {
        next = ir_next(instruction);
        if (LLVMIsAAllocaInst(instruction))
            seam_move_before(instruction, body);
    }
}

bool legalise_blocks(LLVMValueRef function, clp_buf *error)
{
    CLP_ASSERT(!LLVMIsDeclaration(function));
    FOR_BLOCKS (block, function)
        merge_repeated_edges(block);
    seam_order_blocks(function);
    if (!put_counts_in_types(function, error))
        return false;
    move_variables_to_top(function);
    return true;
}
