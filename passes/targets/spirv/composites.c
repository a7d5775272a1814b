/* Repairs the pointers in constant arrays and structs. Translator 15 puts a variable there as it
 * is, though in SPIR-V an address is no constant until it is cast. LLVM 22's back end may put an
 * integer 0 for null.
 *
 * Such a cast counts as a specialisation constant, and so must every composite that holds one. The
 * translators do not see to that, and SPIRV-Tools 2026 checks it. */
#include "spirv/words.h"
#include "targets/spirv/spirv.h"

#include <stdlib.h>

typedef struct {
    clp_spirv_op *definitions; /* of types, constants and variables, by id */
    bool *is_spec_constant;    /* by id */
    uint32_t bound;            /* the next free id; the two arrays cover only the old ids */
    clp_buf out;
} rewriter;

/* The words of an OpConstantComposite. */
enum { COMPOSITE_TYPE = 1, COMPOSITE_RESULT, FIRST_MEMBER };

/* Returns the id of a constant that can stand for `value` as a member of that type. It writes that
 * constant first, unless `value` itself will do. */
static uint32_t member_for(rewriter *r, uint32_t type, uint32_t value)
{
    unsigned kind = r->definitions[value].opcode;
    bool is_variable = kind == SpvOpVariable;
    bool is_null = kind == SpvOpConstant || kind == SpvOpConstantNull;
    if (r->definitions[type].opcode != SpvOpTypePointer || !(is_variable || is_null))
        return value;
    uint32_t made = r->bound++;
    if (is_variable)
        words_write(&r->out, SpvOpSpecConstantOp, 4, (uint32_t[]){type, made, SpvOpBitcast, value});
    else
        words_write(&r->out, SpvOpConstantNull, 2, (uint32_t[]){type, made});
    return made;
}

/* From word 2 on, a struct type lists its members' types. An array or a vector has one there. */
static uint32_t member_type(clp_spirv_op type, size_t index)
{
    return clp_spirv_word(type, type.opcode == SpvOpTypeStruct ? 2 + index : 2);
}

static void put_composite(rewriter *r, clp_spirv_op op)
{
    uint32_t type = clp_spirv_word(op, COMPOSITE_TYPE), id = clp_spirv_word(op, COMPOSITE_RESULT);
    bool is_spec_constant = op.opcode == SpvOpSpecConstantComposite;
    clp_buf members = {0};
    for (size_t i = FIRST_MEMBER; i < op.count; i++) {
        uint32_t value = clp_spirv_word(op, i);
        if (r->is_spec_constant[value] || r->definitions[value].opcode == SpvOpVariable)
            is_spec_constant = true;
        uint32_t wanted = member_type(r->definitions[type], i - FIRST_MEMBER);
        words_put(&members, member_for(r, wanted, value));
    }
    r->is_spec_constant[id] = is_spec_constant;
    words_start(&r->out, is_spec_constant ? SpvOpSpecConstantComposite : SpvOpConstantComposite,
                op.count);
    words_put(&r->out, type);
    words_put(&r->out, id);
    clp_buf_add(&r->out, members.data, members.size);
    clp_buf_free(&members);
}

void spirv_mend_composites(clp_buf *words)
{
    clp_span module = clp_buf_span(words);
    rewriter r = {.definitions = clp_zalloc(words_bound(module), sizeof(clp_spirv_op)),
                  .is_spec_constant = clp_zalloc(words_bound(module), sizeof(bool)),
                  .bound = words_bound(module),
                  .out = words_begin(module)};
    FOR_WORDS (op, module) {
        if (op.opcode >= SpvOpTypeVoid && op.opcode <= SpvOpTypePointer)
            r.definitions[clp_spirv_word(op, 1)] = op;
        else if (op.opcode == SpvOpVariable || op.opcode == SpvOpConstant ||
                 op.opcode == SpvOpConstantNull)
            r.definitions[clp_spirv_word(op, 2)] = op;
        else if (op.opcode >= SpvOpSpecConstantTrue && op.opcode <= SpvOpSpecConstantOp)
            r.is_spec_constant[clp_spirv_word(op, 2)] = true;
        if (op.opcode == SpvOpConstantComposite || op.opcode == SpvOpSpecConstantComposite)
            put_composite(&r, op);
        else
            words_copy(&r.out, op);
    }
    words_set_bound(&r.out, r.bound);
    words_finish(words, &r.out);
    free(r.definitions);
    free(r.is_spec_constant);
}
