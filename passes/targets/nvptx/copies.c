/* Copies and fills memory in the widest pieces that its alignment allows.
 *
 * `a = b` of structs is a memcpy, and `int w[64] = {0}` a memset. From 128 bytes on, the back end
 * makes either a loop that moves one byte in each round, through generic addresses. So where the
 * size is a constant, this pass builds the loads and stores itself, and does so early enough for
 * the back end to find their address spaces. */
#include "targets/nvptx/mends.h"
#include "targets/nvptx/nvptx.h"

#include <limits.h>

/* A transfer of more pieces than the first number is a loop, with the second in each round. */
enum { MOST_STRAIGHT_PIECES = 128, PIECES_IN_ROUND = 16 };
enum { WORD_BYTES = 4 };

typedef struct {
    LLVMValueRef to;
    LLVMValueRef from; /* a pointer, or for a fill its byte */
    unsigned piece;    /* in bytes; both pointers are aligned to it */
} transfer;

static bool is_fill(const transfer *t)
{
    return !ir_is_pointer(LLVMTypeOf(t->from));
}

static LLVMTypeRef type_of_piece(LLVMContextRef context, unsigned bytes)
{
    if (bytes <= WORD_BYTES)
        return LLVMIntTypeInContext(context, bytes * CHAR_BIT);
    return LLVMVectorType(LLVMInt32TypeInContext(context), bytes / WORD_BYTES);
}

/* A value of `type` that has `byte` in each of its bytes. */
static LLVMValueRef repeat_byte(LLVMBuilderRef b, LLVMValueRef byte, LLVMTypeRef type)
{
    LLVMTypeRef lane_type = ir_scalar(type);
    LLVMValueRef ones =
        LLVMConstInt(lane_type, UINT32_C(0x01010101) >> (32 - ir_int_bits(type)), false);
    LLVMValueRef lane = LLVMBuildMul(b, LLVMBuildZExt(b, byte, lane_type, ""), ones, "");
    return ir_is_vector(type) ? ir_splat(b, lane, ir_lanes(type)) : lane;
}

static void move_piece(LLVMBuilderRef b, const transfer *t, unsigned offset, unsigned bytes)
{
    LLVMTypeRef type = type_of_piece(ir_context_of(t->to), bytes);
    LLVMValueRef value;
    if (is_fill(t)) {
        value = repeat_byte(b, t->from, type);
    } else {
        value = LLVMBuildLoad2(b, type, ir_address(b, t->from, offset, type), "");
        LLVMSetAlignment(value, bytes);
    }
    LLVMSetAlignment(LLVMBuildStore(b, value, ir_address(b, t->to, offset, type)), bytes);
}

/* Whole pieces come first, and then ever smaller ones. */
static void move_straight(LLVMBuilderRef b, const transfer *t, unsigned size)
{
    unsigned offset = 0;
    for (unsigned bytes = t->piece; bytes > 0; bytes /= 2)
        for (; size - offset >= bytes; offset += bytes)
            move_piece(b, t, offset, bytes);
}

/* The same transfer, from `offset` bytes on. */
static transfer advanced(LLVMBuilderRef b, transfer t, LLVMValueRef offset)
{
    LLVMTypeRef byte = LLVMInt8TypeInContext(ir_context_of(t.to));
    t.to = LLVMBuildInBoundsGEP2(b, byte, t.to, &offset, 1, "");
    if (!is_fill(&t))
        t.from = LLVMBuildInBoundsGEP2(b, byte, t.from, &offset, 1, "");
    return t;
}

/* Builds a loop before `call` that moves `size` bytes, which is a whole number of rounds. */
static void move_in_loop(LLVMValueRef call, const transfer *t, LLVMValueRef size)
{
    const unsigned round_bytes = t->piece * PIECES_IN_ROUND;
    LLVMTypeRef type = LLVMTypeOf(size);
    LLVMBasicBlockRef before = LLVMGetInstructionParent(call);
    LLVMBasicBlockRef after = seam_split_block(call);
    LLVMBasicBlockRef round = LLVMInsertBasicBlockInContext(ir_context_of(call), after, "");
    LLVMSetSuccessor(LLVMGetBasicBlockTerminator(before), 0, round);

    LLVMBuilderRef b = ir_at_end(round);
    LLVMValueRef offset = LLVMBuildPhi(b, type, "");
    transfer in_round = advanced(b, *t, offset);
    move_straight(b, &in_round, round_bytes);
    LLVMValueRef next = LLVMBuildNUWAdd(b, offset, LLVMConstInt(type, round_bytes, false), "");
    LLVMBuildCondBr(b, LLVMBuildICmp(b, LLVMIntULT, next, size, ""), round, after);
    LLVMValueRef offsets[] = {LLVMConstNull(type), next};
    LLVMBasicBlockRef blocks[] = {before, round};
    LLVMAddIncoming(offset, offsets, blocks, CLP_COUNT(blocks));
}

static transfer transfer_of(LLVMValueRef call)
{
    transfer t = {LLVMGetOperand(call, IR_COPY_TO), LLVMGetOperand(call, IR_COPY_FROM),
                  NVPTX_WIDEST_ACCESS};
    unsigned of_target = ir_param_alignment(call, IR_COPY_TO, 1);
    unsigned of_source = is_fill(&t) ? t.piece : ir_param_alignment(call, IR_COPY_FROM, 1);
    while (t.piece > of_target || t.piece > of_source)
        t.piece /= 2;
    return t;
}

static void expand(LLVMValueRef call)
{
    transfer t = transfer_of(call);
    uint64_t size = LLVMConstIntGetZExtValue(LLVMGetOperand(call, IR_COPY_SIZE));
    if (size / t.piece > MOST_STRAIGHT_PIECES) {
        uint64_t rest = size % ((uint64_t)t.piece * PIECES_IN_ROUND);
        LLVMValueRef in_loop =
            LLVMConstInt(LLVMInt64TypeInContext(ir_context_of(call)), size - rest, false);
        move_in_loop(call, &t, in_loop);
        t = advanced(ir_before(call), t, in_loop);
        size = rest;
    }
    move_straight(ir_before(call), &t, (unsigned)size);
    ir_replace(call, NULL);
}

static bool is_plain_transfer(LLVMValueRef at)
{
    if (!LLVMIsAMemCpyInst(at) && !LLVMIsAMemSetInst(at))
        return false;
    return LLVMIsAConstantInt(LLVMGetOperand(at, IR_COPY_SIZE)) &&
           LLVMIsNull(LLVMGetOperand(at, IR_COPY_IS_VOLATILE));
}

void nvptx_widen_copies(LLVMValueRef function)
{
    FOR_BODY_DELETING (at, function) {
        if (is_plain_transfer(at))
            expand(at);
    }
}
