/* SPIR-V's writers declare a specialisation constant anew at each use, so several scalars have one
 * SpecId. This keeps the first of each such group, the *original*. It drops the repeats with their
 * names and decorations, and gives their uses to the original. */
#include "link/spec_constants.h"
#include "link/spec_words.h"

/* Whether the instruction defines, names or decorates a scalar that repeats an earlier one. */
static bool belongs_to_repeat(const spec_rewriter *rewriter, clp_spirv_op op)
{
    uint32_t id;
    if (op.opcode == SpvOpName || op.opcode == SpvOpDecorate)
        id = clp_spirv_word(op, DECORATE_TARGET);
    else if (spec_defines_scalar(op))
        id = clp_spirv_word(op, SPEC_RESULT);
    else
        return false;
    uint32_t original = rewriter->entries[id].original;
    return original != 0 && original != id;
}

static void copy_with_originals(spec_rewriter *rewriter, clp_spirv_op op)
{
    for (size_t i = 0; i < op.count; i++) {
        const spec_entry *used = spec_operand(rewriter, op, i);
        if (used && used->original)
            words_put(&rewriter->out, used->original);
        else
            words_put(&rewriter->out, clp_spirv_word(op, i));
    }
}

void spec_merge_copies(clp_buf *words)
{
    spec_rewriter rewriter;
    if (!spec_rewriter_start(&rewriter, clp_buf_span(words)))
        return;
    FOR_WORDS (op, rewriter.module)
        if (!belongs_to_repeat(&rewriter, op))
            copy_with_originals(&rewriter, op);
    spec_rewriter_finish(&rewriter, words);
}
