/* Translator 15 decorates a value again when a loop's phi has named it before its definition, which
 * repeats NoSignedWrap, NoUnsignedWrap and FPFastMathMode. SPIRV-Tools refuses that from 2024.2 on,
 * and so does Rusticl, which validates what it loads. */
#include "spirv/words.h"
#include "targets/spirv/spirv.h"

#include <stdlib.h>
#include <string.h>

/* The decorations of one id form a chain through an array, from the latest back. Indexes into the
 * array count from 1, and 0 ends a chain. */
typedef struct {
    clp_spirv_op op;
    size_t earlier;
} decoration;

static bool is_in_chain(const decoration *all, size_t latest, clp_spirv_op op)
{
    for (size_t at = latest; at; at = all[at].earlier)
        if (all[at].op.count == op.count && memcmp(all[at].op.bytes, op.bytes, 4 * op.count) == 0)
            return true;
    return false;
}

void spirv_drop_repeated_decorations(clp_buf *words)
{
    clp_span module = clp_buf_span(words);
    clp_buf out = words_begin(module);
    size_t *latest = clp_zalloc(words_bound(module), sizeof *latest); /* each id's chain */
    decoration *all = NULL;
    size_t count = 0, capacity = 0;
    FOR_WORDS (op, module) {
        if (op.opcode == SpvOpDecorate) {
            uint32_t id = clp_spirv_word(op, 1);
            clp_reserve(&all, &capacity, count + 2, sizeof *all);
            if (is_in_chain(all, latest[id], op))
                continue;
            count++;
            all[count] = (decoration){op, latest[id]};
            latest[id] = count;
        }
        words_copy(&out, op);
    }
    words_finish(words, &out);
    free(all);
    free(latest);
}
