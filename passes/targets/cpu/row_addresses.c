/* Programs for images add the place of a pixel to a pointer to bytes. Intel's CPU runtime then
 * gathers the pixels of neighbouring work-items, although they lie side by side. It loads them as
 * one vector if the id is the index into a row that all work-items share:
 *
 *     *(float *)(bytes + (y * step + id * 4 + offset))   =>   ((float *)(bytes + row))[id]
 *
 * Here `row` is the same sum without the id's term, in the width of an address. That gives the same
 * address if no step of the sum may wrap, and if the id is known to fit an int. */
#include "seam/loops.h"
#include "targets/cpu/cpu.h"

#include <limits.h>

enum { INT_BITS = 32 };
/* Longer sums stay as they are, and so do pixels of over 2^MOST_SHIFT bytes. */
enum { MOST_STEPS = 12, MOST_SHIFT = 4 };

typedef struct {
    clp_map varying; /* all that depends on the id */
    seam_loop_tree *tree;
    clp_map row_indexes; /* from an int to its place in `rows` */
    ir_values rows;
} splitter;

/* The term `id << shift` of a sum. */
typedef struct {
    LLVMValueRef id; /* NULL if the sum has no such term, or depends on the id in another way too */
    unsigned shift;
} id_term;

static bool is_exact(LLVMValueRef value, LLVMOpcode opcode)
{
    return LLVMIsAInstruction(value) && LLVMGetInstructionOpcode(value) == opcode &&
           seam_never_wraps_signed(value);
}

/* Whether incoming value `index` of a phi is that phi plus a step which all work-items share. */
static bool steps_on(const splitter *s, LLVMValueRef phi, unsigned index)
{
    LLVMValueRef next = LLVMGetIncomingValue(phi, index);
    return is_exact(next, LLVMAdd) && LLVMGetOperand(next, 0) == phi &&
           !is_id_value(&s->varying, LLVMGetOperand(next, 1));
}

static id_term id_term_of(const splitter *s, LLVMValueRef value, unsigned steps)
{
    const id_term none = {0};
    if (!steps)
        return none;
    if (LLVMIsATruncInst(value)) {
        LLVMValueRef id = LLVMGetOperand(value, 0);
        return is_id(id) && seam_signed_bits(s->tree, id) <= INT_BITS ? (id_term){id, 0} : none;
    }
    if (LLVMIsAPHINode(value) && LLVMCountIncoming(value) == 2) {
        unsigned back = steps_on(s, value, 0) ? 0 : 1;
        LLVMValueRef start = LLVMGetIncomingValue(value, 1 - back);
        return steps_on(s, value, back) ? id_term_of(s, start, steps - 1) : none;
    }
    if (is_exact(value, LLVMShl) && LLVMIsAConstantInt(LLVMGetOperand(value, 1))) {
        id_term term = id_term_of(s, LLVMGetOperand(value, 0), steps - 1);
        uint64_t shift = term.shift + seam_constant_bits(LLVMGetOperand(value, 1), 0);
        return shift <= MOST_SHIFT ? (id_term){term.id, (unsigned)shift} : none;
    }
    for (unsigned i = 0; is_exact(value, LLVMAdd) && i < 2; i++)
        if (!is_id_value(&s->varying, LLVMGetOperand(value, 1 - i)))
            return id_term_of(s, LLVMGetOperand(value, i), steps - 1);
    return none;
}

static void remember(splitter *s, LLVMValueRef value, LLVMValueRef row)
{
    clp_map_put(&s->row_indexes, value, s->rows.count);
    ir_push(&s->rows, row);
}

/* Builds a sum that has an id's term, or a part of such a sum, as a `type` and without that term.
 * The result can be used wherever `value` can, or else at `user`. */
static LLVMValueRef build_row(splitter *s, LLVMValueRef value, LLVMTypeRef type, LLVMValueRef user)
{
    size_t index;
    if (!is_id_value(&s->varying, value))
        return LLVMBuildSExt(ir_before(user), value, type, "");
    if (LLVMIsATruncInst(value))
        return LLVMConstNull(type);
    if (clp_map_get(&s->row_indexes, value, &index))
        return s->rows.items[index];
    if (LLVMIsAPHINode(value)) {
        LLVMValueRef phi = LLVMBuildPhi(ir_before(value), type, "");
        remember(s, value, phi);
        for (unsigned i = 0; i < LLVMCountIncoming(value); i++) {
            LLVMBasicBlockRef from = LLVMGetIncomingBlock(value, i);
            LLVMValueRef row = build_row(s, LLVMGetIncomingValue(value, i), type,
                                         LLVMGetBasicBlockTerminator(from));
            LLVMAddIncoming(phi, &row, &from, 1);
        }
        return phi;
    }
    LLVMValueRef left = build_row(s, LLVMGetOperand(value, 0), type, value);
    LLVMValueRef right = build_row(s, LLVMGetOperand(value, 1), type, value);
    LLVMValueRef row =
        LLVMBuildBinOp(ir_before(value), LLVMGetInstructionOpcode(value), left, right, "");
    remember(s, value, row);
    return row;
}

/* The int that the instruction adds to a pointer, as a number of bytes, or NULL. */
static LLVMValueRef byte_offset_of(LLVMValueRef at)
{
    if (!LLVMIsAGetElementPtrInst(at) || ir_operand_count(at) != IR_GEP_INNER_INDEXES ||
        !ir_is_pointer(LLVMTypeOf(at)) || ir_is_vector(LLVMGetGEPSourceElementType(at)) ||
        ir_int_bits(LLVMGetGEPSourceElementType(at)) != CHAR_BIT)
        return NULL;
    LLVMValueRef wide = LLVMGetOperand(at, IR_GEP_FIRST_INDEX);
    if (!LLVMIsASExtInst(wide) || ir_int_bits(LLVMTypeOf(LLVMGetOperand(wide, 0))) != INT_BITS)
        return NULL;
    return LLVMGetOperand(wide, 0);
}

static void split_address(splitter *s, LLVMValueRef address)
{
    LLVMValueRef offset = byte_offset_of(address);
    id_term term = id_term_of(s, offset, MOST_STEPS);
    if (!term.id)
        return;
    LLVMValueRef row = build_row(s, offset, LLVMTypeOf(term.id), address);
    LLVMBuilderRef b = ir_before(address);
    LLVMTypeRef byte = LLVMGetGEPSourceElementType(address);
    LLVMTypeRef pixel = LLVMArrayType(byte, 1U << term.shift);
    LLVMValueRef start =
        LLVMBuildGEP2(b, byte, LLVMGetOperand(address, IR_GEP_POINTER), &row, 1, "");
    LLVMValueRef place = LLVMBuildGEP2(b, pixel, ir_address(b, start, 0, pixel), &term.id, 1, "");
    LLVMReplaceAllUsesWith(address, ir_address(b, place, 0, byte));
}

void pass_index_rows(LLVMValueRef function)
{
    splitter s = {0};
    FOR_BODY (at, function) {
        if (!byte_offset_of(at))
            continue;
        if (!s.tree) {
            s.tree = seam_loop_tree_new(function);
            find_id_values(function, NULL, &s.varying);
        }
        split_address(&s, at);
    }
    bool may_have_changed = s.tree != NULL;
    seam_loop_tree_free(s.tree);
    if (may_have_changed)
        ir_sweep(function);
    clp_map_free(&s.varying);
    clp_map_free(&s.row_indexes);
    ir_values_free(&s.rows);
}
