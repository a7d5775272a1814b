/* Mends for the operations on bits and bytes that AMD's back end gets wrong when it combines them.
 * Each mend is a rule that picks operands for hide.c to hide, except that a wide `or` is split. */
#include "targets/amdgpu/mends.h"

/* Whether the instruction may fill whole bytes of its result with copies of a sign bit. */
static bool may_copy_sign(LLVMValueRef value)
{
    switch (LLVMGetInstructionOpcode(value)) {
    case LLVMAShr:
    case LLVMSDiv:
        return LLVMIsAConstant(LLVMGetOperand(value, 1)) != NULL;
    case LLVMSExt: {
        unsigned bits = ir_int_bits(LLVMTypeOf(LLVMGetOperand(value, 0)));
        return bits > 1 && bits < 32;
    }
    default:
        return false;
    }
}

/* Whether the back end may see the instruction as a rearrangement of its operands' bytes. */
static bool may_move_bytes(LLVMValueRef at)
{
    switch (LLVMGetInstructionOpcode(at)) {
    case LLVMAnd:
    case LLVMOr:
    case LLVMShl:
    case LLVMLShr:
    case LLVMTrunc:
    case LLVMZExt:
    case LLVMBitCast:
    case LLVMExtractElement:
    case LLVMInsertElement:
    case LLVMShuffleVector:
    case LLVMFreeze:
        return true;
    case LLVMMul:
    case LLVMUDiv:
    case LLVMURem:
        return ir_is_power_of_two(LLVMGetOperand(at, 1));
    default:
        return ir_calls(at, "llvm.fsh") || ir_calls(at, "llvm.bswap.");
    }
}

static bool is_sign_among_bytes(LLVMValueRef at, unsigned index)
{
    LLVMValueRef operand = LLVMGetOperand(at, index);
    return may_copy_sign(operand) && may_move_bytes(at) && ir_int_bits(LLVMTypeOf(operand)) <= 64;
}

/* The back end traces each byte of a result to where it came from, for v_perm and for operands that
 * select a byte. It takes the bytes that an arithmetic shift fills with the sign for zeros, or the
 * reverse. */
void amdgpu_hide_sign_bytes(LLVMValueRef function)
{
    amdgpu_hide(function, is_sign_among_bytes, "signs");
}

/* Replaces an `or` with one `or` for each of its words of 32 bits. */
static void split_or(LLVMValueRef whole)
{
    CLP_ASSERT(ir_int_bits(LLVMTypeOf(whole)) % 32 == 0);
    LLVMBuilderRef b = ir_before(whole);
    LLVMTypeRef type = LLVMTypeOf(whole);
    unsigned count = ir_lanes(type) * ir_int_bits(type) / 32;
    LLVMTypeRef words = LLVMVectorType(ir_int_like(ir_scalar(type), 32), count);
    LLVMValueRef left = LLVMBuildBitCast(b, LLVMGetOperand(whole, 0), words, "");
    LLVMValueRef right = LLVMBuildBitCast(b, LLVMGetOperand(whole, 1), words, "");
    ir_values results = {0};
    for (unsigned i = 0; i < count; i++) {
        LLVMValueRef word = ir_lane(b, left, i);
        ir_push(&results, LLVMBuildOr(b, word, ir_lane(b, right, i), ""));
    }
    ir_replace(whole, LLVMBuildBitCast(b, ir_gather(b, words, results.items), type, ""));
    ir_values_free(&results);
}

static bool is_or_to_split(LLVMValueRef at)
{
    if (LLVMGetInstructionOpcode(at) != LLVMOr)
        return false;
    LLVMTypeRef type = LLVMTypeOf(at);
    if (ir_int_bits(type) == 64)
        return !LLVMIsAConstantInt(LLVMGetOperand(at, 1));
    return ir_int_bits(type) == 32 && ir_lanes(type) > 1;
}

/* The back end splits an `or` of 64 bits late, and then folds x | -1 to x in one of the halves. */
void amdgpu_split_ors(LLVMValueRef function)
{
    FOR_BODY_DELETING (at, function) {
        if (is_or_to_split(at))
            split_or(at);
    }
}

/* Whether the operand of arithmetic is a constant vector of shorts that are not all the same. */
static bool is_uneven_shorts(LLVMValueRef at, unsigned index)
{
    LLVMValueRef operand = LLVMGetOperand(at, index);
    LLVMTypeRef type = LLVMTypeOf(operand);
    if (!LLVMIsAConstant(operand) || ir_int_bits(type) != 16 ||
        !(LLVMIsABinaryOperator(at) || LLVMIsAIntrinsicInst(at)))
        return false;
    for (unsigned i = 1; i < ir_lanes(type); i++)
        if (LLVMGetAggregateElement(operand, i) != LLVMGetAggregateElement(operand, 0))
            return true;
    return false;
}

/* The back end writes the two shorts (-1, 0) as the number -1, which the GPU reads as (-1, -1). */
void amdgpu_hide_short_pairs(LLVMValueRef function)
{
    amdgpu_hide(function, is_uneven_shorts, "shorts");
}

static bool is_id_under_mask(LLVMValueRef at, unsigned index)
{
    if (LLVMGetInstructionOpcode(at) != LLVMAnd)
        return false;
    LLVMValueRef other = LLVMGetOperand(at, 1 - index);
    return ir_calls(LLVMGetOperand(at, index), "llvm.amdgcn.workitem.id.") &&
           !LLVMIsAConstant(other);
}

/* The back end takes a local id with its low bits masked off to be the same for the whole wave,
 * even where the mask differs between work-items. */
void amdgpu_hide_masked_ids(LLVMValueRef function)
{
    amdgpu_hide(function, is_id_under_mask, "local ids");
}
