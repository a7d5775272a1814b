/* Writing SPIR-V instructions. A step copies the old module to a new one, editing as it goes. */
#ifndef PASSES_WORDS_H
#define PASSES_WORDS_H

#include "format/spirv.h"

/* One more than the highest id. */
static inline uint32_t words_bound(clp_span module)
{
    return (uint32_t)clp_get_le(module.data + 12, 4);
}

static inline void words_set_bound(clp_buf *module, uint32_t bound)
{
    for (unsigned i = 0; i < 4; i++)
        module->data[12 + i] = (char)(bound >> 8 * i & 0xff);
}

static inline clp_buf words_begin(clp_span module)
{
    clp_buf out = {0};
    clp_buf_add(&out, module.data, sizeof(uint32_t) * CLP_SPIRV_HEADER_WORDS);
    return out;
}

static inline void words_copy(clp_buf *out, clp_spirv_op op)
{
    clp_buf_add(out, op.bytes, 4 * op.count);
}

static inline void words_put(clp_buf *out, uint32_t word)
{
    clp_buf_add(out, &word, sizeof word);
}

/* Starts an instruction of `count` words, this one among them. */
static inline void words_start(clp_buf *out, unsigned opcode, size_t count)
{
    words_put(out, (uint32_t)count << SpvWordCountShift | opcode);
}

/* A whole instruction. */
static inline void words_write(clp_buf *out, unsigned opcode, size_t count,
                               const uint32_t *operands)
{
    words_start(out, opcode, count + 1);
    clp_buf_add(out, operands, 4 * count);
}

static inline void words_finish(clp_buf *module, clp_buf *out)
{
    clp_buf_free(module);
    *module = *out;
}

#endif
