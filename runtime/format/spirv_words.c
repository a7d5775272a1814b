/* An instruction's first word has its length and its opcode. A length that is 0, or that runs past
 * the module, ends the walk, so no damaged module leads a reader out of bounds. */
#include "format/spirv.h"

#include <string.h>

static clp_spirv_op op_at(const char *bytes, const char *end)
{
    clp_spirv_op op = {.bytes = bytes, .end = end};
    size_t words_left = (size_t)(end - bytes) / 4;
    if (!words_left)
        return op;
    uint32_t first = (uint32_t)clp_get_le(bytes, 4);
    size_t count = first >> SpvWordCountShift;
    op.opcode = first & SpvOpCodeMask;
    op.count = count <= words_left ? count : 0;
    return op;
}

clp_spirv_op clp_spirv_first(clp_span module)
{
    size_t header = sizeof(uint32_t) * CLP_SPIRV_HEADER_WORDS;
    size_t skipped = module.size < header ? module.size : header;
    return op_at(module.data + skipped, module.data + module.size);
}

clp_spirv_op clp_spirv_next(clp_spirv_op op)
{
    return op_at(op.bytes + 4 * op.count, op.end);
}

uint32_t clp_spirv_word(clp_spirv_op op, size_t index)
{
    return index < op.count ? (uint32_t)clp_get_le(op.bytes + 4 * index, 4) : 0;
}

const char *clp_spirv_string(clp_spirv_op op, size_t index)
{
    if (index >= op.count || !memchr(op.bytes + 4 * index, '\0', 4 * (op.count - index)))
        return "";
    return op.bytes + 4 * index;
}
