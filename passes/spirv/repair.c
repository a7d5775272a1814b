/* Mends what translator 15 writes wrongly from valid IR. */
#include "spirv/spirv.h"
#include "spirv/words.h"

#include <stdlib.h>
#include <string.h>

/* Before SPIR-V 1.4, an entry point lists the builtin variables that it or its callees read. The
 * translator misses those of callees. Listing one too many is allowed, so each lists them all. */
static void complete_interfaces(clp_buf *words)
{
    clp_span module = clp_buf_span(words);
    bool lists_every_variable = module.data[5] >= 4;
    clp_buf variables = {0}, out = words_begin(module);
    FOR_WORDS (op, module)
        if (op.opcode == SpvOpVariable &&
            (lists_every_variable ? clp_spirv_word(op, 3) != SpvStorageClassFunction
                                  : clp_spirv_word(op, 3) == SpvStorageClassInput))
            words_put(&variables, clp_spirv_word(op, 2));
    FOR_WORDS (op, module) {
        if (op.opcode != SpvOpEntryPoint) {
            words_copy(&out, op);
            continue;
        }
        size_t kept = 3 + strlen(clp_spirv_string(op, 3)) / 4 + 1;
        words_start(&out, op.opcode, kept + variables.size / 4);
        clp_buf_add(&out, op.bytes + 4, 4 * (kept - 1));
        clp_buf_add(&out, variables.data, variables.size);
    }
    words_finish(words, &out);
    clp_buf_free(&variables);
}

/* The translator's OpenCL.DebugInfo instructions are invalid in many ways, and it aborts on some
 * types. So SPIR-V gets source lines and names, which are plain OpLine and OpName. */
static void drop_debug_instructions(clp_buf *words)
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

void spirv_repair(clp_buf *words)
{
    drop_debug_instructions(words);
    complete_interfaces(words);
}
