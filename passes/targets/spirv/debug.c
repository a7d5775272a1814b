/* The translator's OpenCL.DebugInfo instructions are invalid in many ways, and it aborts on some
 * types. So SPIR-V gets source lines and names, which are plain OpLine and OpName. */
#include "spirv/words.h"
#include "targets/spirv/spirv.h"

#include <string.h>

void spirv_drop_debug_instructions(clp_buf *words)
{
    clp_span module = clp_buf_span(words);
    clp_buf out = words_begin(module);
    uint32_t set = 0;
    FOR_WORDS (op, module) {
        if (op.opcode == SpvOpExtInstImport && strcasestr(clp_spirv_string(op, 2), "debug"))
            set = clp_spirv_word(op, 1);
        else if (op.opcode != SpvOpExtInst || clp_spirv_word(op, 3) != set)
            words_copy(&out, op);
    }
    words_finish(words, &out);
}
