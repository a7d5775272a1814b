/* Pointers in constant arrays and structs. Translator 15 puts a variable there as it is, though an
 * address is no constant until it is cast. LLVM 22's back end may put an integer 0 for null.
 *
 * Such a cast counts as a specialisation constant, and so must whatever holds one. The translators
 * do not see to that, and SPIRV-Tools 2026 checks it. */
#include "spirv/words.h"
#include "targets/spirv/spirv.h"

#include <stdlib.h>

typedef struct {
    clp_spirv_op *definitions; /* of types, constants and variables, by id */
    bool *is_special;          /* by id: whether it is a specialisation constant */
    uint32_t bound;            /* which grows, while the two above cover the old ids */
    clp_buf out;
} rewriter;

/* The constant that can stand for `value` as a member of that type. */
static uint32_t member_for(rewriter *r, uint32_t type, uint32_t value)
{
    unsigned kind = r->definitions[value].opcode;
    if (r->definitions[type].opcode != SpvOpTypePointer)
        return value;
    if (kind == SpvOpVariable)
        words_write(&r->out, SpvOpSpecConstantOp, 4,
                    (uint32_t[]){type, r->bound, SpvOpBitcast, value});
    else if (kind == SpvOpConstant || kind == SpvOpConstantNull)
        words_write(&r->out, SpvOpConstantNull, 2, (uint32_t[]){type, r->bound});
    else
        return value;
    return r->bound++;
}

static void put_composite(rewriter *r, clp_spirv_op op)
{
    clp_spirv_op type = r->definitions[clp_spirv_word(op, 1)];
    bool is_special = op.opcode == SpvOpSpecConstantComposite;
    clp_buf members = {0};
    for (size_t i = 3; i < op.count; i++) {
        uint32_t member_type = clp_spirv_word(type, type.opcode == SpvOpTypeStruct ? i - 1 : 2);
        uint32_t value = clp_spirv_word(op, i);
        is_special |= r->is_special[value] || r->definitions[value].opcode == SpvOpVariable;
        words_put(&members, member_for(r, member_type, value));
    }
    r->is_special[clp_spirv_word(op, 2)] = is_special;
    words_start(&r->out, is_special ? SpvOpSpecConstantComposite : SpvOpConstantComposite,
                op.count);
    words_put(&r->out, clp_spirv_word(op, 1));
    words_put(&r->out, clp_spirv_word(op, 2));
    clp_buf_add(&r->out, members.data, members.size);
    clp_buf_free(&members);
}

void spirv_mend_composites(clp_buf *words)
{
    clp_span module = clp_buf_span(words);
    rewriter r = {.definitions = clp_zalloc(words_bound(module), sizeof(clp_spirv_op)),
                  .is_special = clp_zalloc(words_bound(module), sizeof(bool)),
                  .bound = words_bound(module),
                  .out = words_begin(module)};
    FOR_WORDS (op, module) {
        if (op.opcode >= SpvOpTypeVoid && op.opcode <= SpvOpTypePointer)
            r.definitions[clp_spirv_word(op, 1)] = op;
        else if (op.opcode == SpvOpVariable || op.opcode == SpvOpConstant ||
                 op.opcode == SpvOpConstantNull)
            r.definitions[clp_spirv_word(op, 2)] = op;
        else if (op.opcode >= SpvOpSpecConstantTrue && op.opcode <= SpvOpSpecConstantOp)
            r.is_special[clp_spirv_word(op, 2)] = true;
        if (op.opcode == SpvOpConstantComposite || op.opcode == SpvOpSpecConstantComposite)
            put_composite(&r, op);
        else
            words_copy(&r.out, op);
    }
    words_set_bound(&r.out, r.bound);
    words_finish(words, &r.out);
    free(r.definitions);
    free(r.is_special);
}
