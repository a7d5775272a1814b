#include "legalise/split.h"

#include "base/map.h"
#include "legalise/legalise.h"

#include <stdlib.h>

struct splitter {
    const split_rules *rules;
    LLVMBuilderRef builder; /* where split_parts and split_define build */
    struct {
        LLVMValueRef **items;
        size_t count, capacity;
    } arrays;           /* all that split_array has given out */
    clp_map array_of;   /* from each forbidden value to the index of its parts in `arrays` */
    ir_values replaced; /* the old instructions, to be deleted at the end */
    bool keeps_current; /* the rules have called split_keep for the current instruction */
};

/* The rules of the walk in progress. involves_forbidden needs them, and as the callback of
 * ir_expand_constants it has no parameter for them. */
static const split_rules *current_rules;

LLVMValueRef *split_array(splitter *s, size_t count)
{
    LLVMValueRef *array = clp_zalloc(count, sizeof(LLVMValueRef));
    clp_reserve(&s->arrays.items, &s->arrays.capacity, s->arrays.count + 1, sizeof(void *));
    s->arrays.items[s->arrays.count++] = array;
    return array;
}

const LLVMValueRef *split_parts(splitter *s, LLVMValueRef value)
{
    size_t index;
    if (clp_map_get(&s->array_of, value, &index)) {
        CLP_ASSERT(index < s->arrays.count);
        return s->arrays.items[index];
    }
    LLVMTypeRef type = LLVMTypeOf(value);
    unsigned count = s->rules->part_count(type);
    LLVMValueRef *parts = split_array(s, count);
    for (unsigned i = 0; i < count; i++) {
        if (LLVMIsUndef(value))
            parts[i] = LLVMConstNull(s->rules->part_type(type));
        else
            parts[i] = s->rules->take_part(s->builder, value, i);
    }
    return parts;
}

const LLVMValueRef *split_operand(splitter *s, LLVMValueRef instruction, unsigned index)
{
    return split_parts(s, LLVMGetOperand(instruction, index));
}

void split_define(splitter *s, LLVMValueRef instruction, const LLVMValueRef *parts)
{
    CLP_ASSERT(!clp_map_get(&s->array_of, instruction, NULL));
    LLVMTypeRef type = LLVMTypeOf(instruction);
    if (!s->rules->is_forbidden(type)) {
        split_replace(instruction, s->rules->join(s->builder, type, parts));
        return;
    }
    unsigned count = s->rules->part_count(type);
    LLVMValueRef *copy = split_array(s, count);
    for (unsigned i = 0; i < count; i++)
        copy[i] = parts[i];
    clp_map_put(&s->array_of, instruction, s->arrays.count - 1);
}

void split_replace(LLVMValueRef instruction, LLVMValueRef value)
{
    CLP_ASSERT(LLVMTypeOf(value) == LLVMTypeOf(instruction));
    LLVMReplaceAllUsesWith(instruction, value);
}

void split_keep(splitter *s)
{
    s->keeps_current = true;
}

/* A piece holds `piece_bits` of a string of bits, from bit `piece_start`. This moves those bits to
 * where they belong in an integer of `type` that holds the string from bit `start`. */
static LLVMValueRef align_piece(LLVMBuilderRef b, LLVMValueRef piece, unsigned piece_bits,
                                unsigned piece_start, LLVMTypeRef type, unsigned start)
{
    if (!ir_int_bits(LLVMTypeOf(piece)))
        piece = LLVMBuildBitCast(b, piece, ir_int_like(type, piece_bits), "");
    if (piece_start < start)
        piece = LLVMBuildLShr(b, piece, ir_int(LLVMTypeOf(piece), start - piece_start), "");
    piece = LLVMBuildIntCast2(b, piece, type, false, "");
    if (piece_start > start)
        piece = LLVMBuildShl(b, piece, ir_int(type, piece_start - start), "");
    return piece;
}

LLVMValueRef *split_repack(splitter *s, LLVMBuilderRef b, const LLVMValueRef *from,
                           unsigned from_count, unsigned from_bits, LLVMTypeRef type,
                           unsigned count)
{
    unsigned bits = ir_int_bits(type);
    LLVMValueRef *result = split_array(s, count);
    for (unsigned i = 0; i < count; i++) {
        unsigned start = i * bits, end = start + bits;
        /* Combine the pieces that overlap the bits from `start` to `end`. */
        for (unsigned j = start / from_bits; j < from_count && j * from_bits < end; j++) {
            LLVMValueRef piece = align_piece(b, from[j], from_bits, j * from_bits, type, start);
            if (result[i])
                result[i] = LLVMBuildOr(b, result[i], piece, "");
            else
                result[i] = piece;
        }
        if (!result[i])
            result[i] = LLVMConstNull(type);
    }
    return result;
}

/* Whether an instruction or a constant expression gives or takes a forbidden type. It looks inside
 * the operands that are constant expressions. */
static bool involves_forbidden(LLVMValueRef value)
{
    unsigned count = ir_operand_count(value);
    for (unsigned i = 0; i < count; i++) {
        LLVMValueRef operand = LLVMGetOperand(value, i);
        if (current_rules->is_forbidden(LLVMTypeOf(operand)))
            return true;
        if (LLVMIsAConstantExpr(operand) && involves_forbidden(operand))
            return true;
    }
    return current_rules->is_forbidden(LLVMTypeOf(value));
}

static bool is_wanted(LLVMValueRef instruction)
{
    return involves_forbidden(instruction) ||
           (current_rules->also_wants && current_rules->also_wants(instruction));
}

static bool has_work(LLVMValueRef function)
{
    FOR_BODY (instruction, function)
        if (is_wanted(instruction))
            return true;
    return false;
}

/* Builds an empty phi for each part. A phi's operands may be defined later, so fill_phi adds them
 * after the walk. */
static void start_phi(splitter *s, LLVMValueRef phi)
{
    LLVMTypeRef type = LLVMTypeOf(phi);
    unsigned count = s->rules->part_count(type);
    LLVMValueRef *parts = split_array(s, count);
    for (unsigned i = 0; i < count; i++)
        parts[i] = LLVMBuildPhi(s->builder, s->rules->part_type(type), "");
    split_define(s, phi, parts);
}

static void fill_phi(splitter *s, LLVMValueRef phi)
{
    unsigned count = s->rules->part_count(LLVMTypeOf(phi));
    const LLVMValueRef *part_phis = split_parts(s, phi);
    for (unsigned edge = 0; edge < LLVMCountIncoming(phi); edge++) {
        LLVMBasicBlockRef from = LLVMGetIncomingBlock(phi, edge);
        s->builder = ir_before(LLVMGetBasicBlockTerminator(from));
        const LLVMValueRef *incoming = split_parts(s, LLVMGetIncomingValue(phi, edge));
        for (unsigned i = 0; i < count; i++) {
            LLVMValueRef part = incoming[i];
            LLVMAddIncoming(part_phis[i], &part, &from, 1);
        }
    }
}

static bool is_select_on_scalar(LLVMValueRef instruction)
{
    return LLVMIsASelectInst(instruction) &&
           !ir_is_vector(LLVMTypeOf(LLVMGetOperand(instruction, IR_SELECT_CONDITION)));
}

static void rewrite_select(splitter *s, LLVMValueRef select)
{
    LLVMValueRef condition = LLVMGetOperand(select, IR_SELECT_CONDITION);
    const LLVMValueRef *yes = split_operand(s, select, IR_SELECT_YES);
    const LLVMValueRef *no = split_operand(s, select, IR_SELECT_NO);
    unsigned count = s->rules->part_count(LLVMTypeOf(select));
    LLVMValueRef *parts = split_array(s, count);
    for (unsigned i = 0; i < count; i++)
        parts[i] = LLVMBuildSelect(s->builder, condition, yes[i], no[i], "");
    split_define(s, select, parts);
}

static bool rewrite(splitter *s, LLVMValueRef instruction)
{
    s->builder = ir_before(instruction);
    if (LLVMIsAPHINode(instruction))
        start_phi(s, instruction);
    else if (is_select_on_scalar(instruction))
        rewrite_select(s, instruction);
    else
        return s->rules->rewrite(s, s->builder, instruction);
    return true;
}

static bool rewrite_all(splitter *s, LLVMValueRef function, clp_buf *error)
{
    FOR_BODY (instruction, function)
        ir_expand_constants(instruction, involves_forbidden);
    FOR_BODY_DELETING (instruction, function) {
        if (!is_wanted(instruction))
            continue;
        s->keeps_current = false;
        if (!rewrite(s, instruction))
            return ir_fail(error, "no rule rewrites this for OpenCL", instruction);
        if (!s->keeps_current)
            ir_push(&s->replaced, instruction);
    }
    for (size_t i = 0; i < s->replaced.count; i++)
        if (LLVMIsAPHINode(s->replaced.items[i]))
            fill_phi(s, s->replaced.items[i]);
    seam_erase_all(s->replaced.items, s->replaced.count);
    ir_sweep(function);
    return true;
}

bool split_function(LLVMValueRef function, const split_rules *rules, clp_buf *error)
{
    current_rules = rules;
    if (!has_work(function))
        return true;
    if (!legalise_blocks(function, error))
        return false;
    splitter s = {.rules = rules};
    bool ok = rewrite_all(&s, function, error);
    for (size_t i = 0; i < s.arrays.count; i++)
        free(s.arrays.items[i]);
    free(s.arrays.items);
    clp_map_free(&s.array_of);
    ir_values_free(&s.replaced);
    return ok;
}
