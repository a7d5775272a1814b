/* The translator's OpenCL.DebugInfo instructions are invalid in many ways, and it aborts on some
 * types. So those instructions are dropped, and SPIR-V keeps only source lines and names, which are
 * plain OpLine and OpName. */
#include "spirv/words.h"
#include "targets/spirv/spirv.h"

#include <string.h>

void spirv_drop_debug_instructions(clp_buf *words)
{
    clp_span module = clp_buf_span(words);
    clp_buf out = words_begin(module);
    uint32_t debug_set = 0; /* the id of the imported set of debug instructions */
    FOR_WORDS (op, module) {
        if (op.opcode == SpvOpExtInstImport && strcasestr(clp_spirv_string(op, 2), "debug")) {
            debug_set = clp_spirv_word(op, 1);
            continue;
        }
        bool is_debug = op.opcode == SpvOpExtInst && clp_spirv_word(op, 3) == debug_set;
        if (!is_debug)
            words_copy(&out, op);
    }
    words_finish(words, &out);
}
