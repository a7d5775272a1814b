/* Translator 15 may declare the sampler type twice when a function takes a sampler, and SPIR-V
 * allows each type that is no aggregate or pointer once. */
#include "spirv/operands.h"
#include "spirv/words.h"
#include "targets/spirv/spirv.h"

#include <stdlib.h>
#include <string.h>

static bool has_two_samplers(clp_span module)
{
    size_t count = 0;
    FOR_WORDS (op, module)
        count += op.opcode == SpvOpTypeSampler;
    return count > 1;
}

/* The id of a type in `module` that `type` repeats, or 0. */
static uint32_t earlier_copy(clp_span module, clp_span type)
{
    FOR_WORDS (op, module)
        if (!memcmp(op.bytes, type.data, 4) && !memcmp(op.bytes + 8, type.data + 8, type.size - 8))
            return clp_spirv_word(op, 1);
    return 0;
}

void spirv_merge_samplers(clp_buf *words)
{
    clp_span module = clp_buf_span(words);
    if (!has_two_samplers(module))
        return;
    operand_table operands = operands_classify(module);
    uint32_t *merged = clp_zalloc(words_bound(module), sizeof *merged);
    clp_buf out = words_begin(module), made = {0};
    FOR_WORDS (op, module) {
        clp_buf_truncate(&made, 0);
        for (size_t i = 0; i < op.count; i++) {
            uint32_t word = clp_spirv_word(op, i);
            words_put(&made, operands_kind(&operands, op, i) && merged[word] ? merged[word] : word);
        }
        /* Two types of function that differed only in their samplers are the same now. */
        bool may_repeat = op.opcode == SpvOpTypeSampler || op.opcode == SpvOpTypeFunction;
        uint32_t copy = may_repeat ? earlier_copy(clp_buf_span(&out), clp_buf_span(&made)) : 0;
        if (copy)
            merged[clp_spirv_word(op, 1)] = copy;
        else
            clp_buf_add(&out, made.data, made.size);
    }
    words_finish(words, &out);
    clp_buf_free(&made);
    free(merged);
    free(operands.kinds);
}
