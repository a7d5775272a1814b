#include "legalise/split.h"

#include "base/map.h"
#include "legalise/legalise.h"

#include <stdlib.h>

struct splitter {
    const split_rules *rules;
    LLVMBuilderRef builder;
    struct {
        LLVMValueRef **items;
        size_t count, capacity;
    } arrays;
    clp_map array_of; /* for each forbidden value, the index of its parts */
    ir_values replaced;
    bool keep;
};

/* ir_expand_constants takes a plain function, which needs the rules. */
static const split_rules *current_rules;

LLVMValueRef *split_array(splitter *s, size_t count)
{
    clp_reserve(&s->arrays.items, &s->arrays.capacity, s->arrays.count + 1, sizeof(void *));
    return s->arrays.items[s->arrays.count++] = clp_zalloc(count, sizeof(LLVMValueRef));
}

const LLVMValueRef *split_parts(splitter *s, LLVMValueRef value)
{
    size_t index;
    if (clp_map_get(&s->array_of, value, &index))
        return s->arrays.items[index];
    LLVMTypeRef type = LLVMTypeOf(value);
    unsigned count = s->rules->part_count(type);
    LLVMValueRef *parts = split_array(s, count);
    for (unsigned i = 0; i < count; i++)
        parts[i] = LLVMIsUndef(value) ? LLVMConstNull(s->rules->part_type(type))
                                      : s->rules->take_part(s->builder, value, i);
    return parts;
}

const LLVMValueRef *split_operand(splitter *s, LLVMValueRef instruction, unsigned index)
{
    return split_parts(s, LLVMGetOperand(instruction, index));
}

void split_define(splitter *s, LLVMValueRef instruction, const LLVMValueRef *parts)
{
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
    LLVMReplaceAllUsesWith(instruction, value);
}

void split_keep(splitter *s)
{
    s->keep = true;
}

LLVMValueRef *split_repack(splitter *s, LLVMBuilderRef b, const LLVMValueRef *from,
                           unsigned from_count, unsigned from_bits, LLVMTypeRef type,
                           unsigned count)
{
    unsigned bits = ir_int_bits(type);
    LLVMValueRef *result = split_array(s, count);
    for (unsigned i = 0; i < count; i++) {
        unsigned low = i * bits;
        for (unsigned j = low / from_bits; j < from_count && j * from_bits < low + bits; j++) {
            LLVMValueRef piece = from[j];
            if (!ir_int_bits(LLVMTypeOf(piece)))
                piece = LLVMBuildBitCast(b, piece, ir_int_like(type, from_bits), "");
            if (j * from_bits < low)
                piece = LLVMBuildLShr(b, piece, ir_int(LLVMTypeOf(piece), low - j * from_bits), "");
            piece = LLVMBuildIntCast2(b, piece, type, false, "");
            if (j * from_bits > low)
                piece = LLVMBuildShl(b, piece, ir_int(type, j * from_bits - low), "");
            result[i] = result[i] ? LLVMBuildOr(b, result[i], piece, "") : piece;
        }
        if (!result[i])
            result[i] = LLVMConstNull(type);
    }
    return result;
}

/* For an instruction or a constant expression. */
static bool involves_forbidden(LLVMValueRef value)
{
    for (unsigned i = 0, count = (unsigned)LLVMGetNumOperands(value); i < count; i++) {
        LLVMValueRef operand = LLVMGetOperand(value, i);
        if (LLVMIsAConstantExpr(operand) ? involves_forbidden(operand)
                                         : current_rules->is_forbidden(LLVMTypeOf(operand)))
            return true;
    }
    return current_rules->is_forbidden(LLVMTypeOf(value));
}

static bool is_wanted(LLVMValueRef instruction)
{
    return involves_forbidden(instruction) ||
           (current_rules->also_wants && current_rules->also_wants(instruction));
}

static bool rewrite(splitter *s, LLVMValueRef at)
{
    LLVMBuilderRef b = s->builder = ir_before(at);
    LLVMTypeRef type = LLVMTypeOf(at);
    bool is_phi = LLVMIsAPHINode(at) != NULL;
    if (!is_phi && (!LLVMIsASelectInst(at) || ir_is_vector(LLVMTypeOf(LLVMGetOperand(at, 0)))))
        return s->rules->rewrite(s, b, at);
    unsigned count = s->rules->part_count(type);
    LLVMValueRef *parts = split_array(s, count);
    const LLVMValueRef *yes = is_phi ? NULL : split_operand(s, at, 1);
    const LLVMValueRef *no = is_phi ? NULL : split_operand(s, at, 2);
    for (unsigned i = 0; i < count; i++)
        parts[i] = is_phi ? LLVMBuildPhi(b, s->rules->part_type(type), "")
                          : LLVMBuildSelect(b, LLVMGetOperand(at, 0), yes[i], no[i], "");
    split_define(s, at, parts);
    return true;
}

static void fill_phi(splitter *s, LLVMValueRef phi)
{
    const LLVMValueRef *parts = split_parts(s, phi);
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
        LLVMBasicBlockRef from = LLVMGetIncomingBlock(phi, i);
        s->builder = ir_before(LLVMGetBasicBlockTerminator(from));
        const LLVMValueRef *values = split_parts(s, LLVMGetIncomingValue(phi, i));
        for (unsigned j = 0; j < s->rules->part_count(LLVMTypeOf(phi)); j++)
            LLVMAddIncoming(parts[j], &(LLVMValueRef){values[j]}, &from, 1);
    }
}

static bool rewrite_all(splitter *s, LLVMValueRef function, clp_buf *error)
{
    FOR_BODY (at, function)
        ir_expand_constants(at, involves_forbidden);
    FOR_BODY_DELETING (at, function) {
        if (!is_wanted(at))
            continue;
        s->keep = false;
        if (!rewrite(s, at))
            return ir_fail(error, "no rule rewrites this for OpenCL", at);
        if (!s->keep)
            ir_push(&s->replaced, at);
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
    LLVMValueRef first = ir_first(function);
    while (first && !is_wanted(first))
        first = ir_next(first);
    if (!first)
        return true;
    splitter s = {.rules = rules};
    bool ok = legalise_blocks(function, error) && rewrite_all(&s, function, error);
    for (size_t i = 0; i < s.arrays.count; i++)
        free(s.arrays.items[i]);
    free(s.arrays.items);
    clp_map_free(&s.array_of);
    ir_values_free(&s.replaced);
    return ok;
}
