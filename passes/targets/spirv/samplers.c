/* Translator 15 may declare the sampler type twice when a function takes a sampler, and SPIR-V
 * allows each type that is no aggregate or pointer only once. So a later declaration is dropped,
 * and its uses get the id of the first. */
#include "spirv/operands.h"
#include "spirv/words.h"
#include "targets/spirv/spirv.h"

#include <stdlib.h>
#include <string.h>

static bool has_two_samplers(clp_span module)
{
    size_t count = 0;
    FOR_WORDS (op, module)
        if (op.opcode == SpvOpTypeSampler)
            count++;
    return count > 1;
}

/* Returns the id of a type in `module` that the instruction `type` declares again, or 0. The two
 * are the same in all but their second word, which is the id. */
static uint32_t earlier_twin(clp_span module, clp_span type)
{
    enum { OPCODE_BYTES = 4, OPERANDS = 8 }; /* the first word has the length too */
    CLP_ASSERT(type.size >= OPERANDS);
    FOR_WORDS (op, module)
        if (memcmp(op.bytes, type.data, OPCODE_BYTES) == 0 &&
            memcmp(op.bytes + OPERANDS, type.data + OPERANDS, type.size - OPERANDS) == 0)
            return clp_spirv_word(op, 1);
    return 0;
}

void spirv_merge_samplers(clp_buf *words)
{
    clp_span module = clp_buf_span(words);
    if (!has_two_samplers(module))
        return;
    operand_table operands = operands_classify(module);
    /* By id: the earlier type that replaces a dropped one, or 0. */
    uint32_t *merged = clp_zalloc(words_bound(module), sizeof *merged);
    clp_buf out = words_begin(module), made = {0};
    FOR_WORDS (op, module) {
        clp_buf_truncate(&made, 0);
        for (size_t i = 0; i < op.count; i++) {
            uint32_t word = clp_spirv_word(op, i);
            bool is_id = operands_kind(&operands, op, i) != OPERAND_OTHER;
            words_put(&made, is_id && merged[word] ? merged[word] : word);
        }
        /* Two types of function that differed only in their samplers are the same now. */
        uint32_t twin = 0;
        if (op.opcode == SpvOpTypeSampler || op.opcode == SpvOpTypeFunction)
            twin = earlier_twin(clp_buf_span(&out), clp_buf_span(&made));
        if (twin)
            merged[clp_spirv_word(op, 1)] = twin;
        else
            clp_buf_add(&out, made.data, made.size);
    }
    words_finish(words, &out);
    clp_buf_free(&made);
    free(merged);
    free(operands.kinds);
}
