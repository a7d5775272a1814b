/* Mends what LLVM 22's back end writes wrongly from valid IR. */
#define SPV_ENABLE_UTILITY_CODE
#include "spirv/words.h"
#include "targets/spirv/spirv.h"

#include <stdlib.h>

extern inline void SpvHasResultAndType(SpvOp opcode, bool *has_result, bool *has_type);

typedef struct {
    uint32_t type;  /* of a value */
    uint32_t width; /* of an integer type */
    bool is_order_query;
} id_facts;

typedef struct {
    id_facts *ids;
    uint32_t bound;
    bool computes_halves;
    clp_buf out;
} mender;

static void learn(mender *m, clp_spirv_op op)
{
    bool has_result, has_type;
    SpvHasResultAndType((SpvOp)op.opcode, &has_result, &has_type);
    if (has_result && has_type)
        m->ids[clp_spirv_word(op, 2)].type = clp_spirv_word(op, 1);
    if (op.opcode == SpvOpName)
        m->ids[clp_spirv_word(op, 1)].is_order_query =
            clp_starts_with(clp_spirv_string(op, 2), "_Z23get_image_channel_order");
    if (op.opcode == SpvOpTypeInt)
        m->ids[clp_spirv_word(op, 1)].width = clp_spirv_word(op, 2);
}

static uint32_t cast_to(mender *m, uint32_t type, uint32_t pointer)
{
    if (m->ids[pointer].type == type)
        return pointer;
    words_write(&m->out, SpvOpBitcast, 3, (uint32_t[]){type, m->bound, pointer});
    return m->bound++;
}

/* Returns whether the instruction goes, having written what takes its place. */
static bool mend(mender *m, clp_spirv_op op)
{
    uint32_t w[] = {clp_spirv_word(op, 1), clp_spirv_word(op, 2), clp_spirv_word(op, 3),
                    clp_spirv_word(op, 4)};
    if (op.opcode == SpvOpExtension)
        return clp_equal(clp_spirv_string(op, 1), SPIRV_PRINTF_EXTENSION);
    if (op.opcode == SpvOpConstantNull && m->ids[w[0]].width) {
        /* An index into a struct must be an OpConstant. */
        words_write(&m->out, SpvOpConstant, m->ids[w[0]].width > 32 ? 4 : 3,
                    (uint32_t[]){w[0], w[1], 0, 0});
    } else if (op.opcode == SpvOpConstantNull) {
        /* A null event gains an operand at each further use. */
        words_write(&m->out, op.opcode, 2, w);
    } else if (op.opcode == SpvOpCapability && w[0] == SpvCapabilityFloat16 &&
               !m->computes_halves) {
        /* vload_half needs only the pointer. */
        words_write(&m->out, op.opcode, 1, (uint32_t[]){SpvCapabilityFloat16Buffer});
    } else if (op.opcode == SpvOpDecorate && w[1] == SpvDecorationAlignment && (int32_t)w[2] <= 0) {
        /* A variable's alignment has been through a signed byte. A page does for any larger one. */
        words_write(&m->out, op.opcode, 3, (uint32_t[]){w[0], w[1], w[2] ? -w[2] : 4096});
    } else if (op.opcode == SpvOpLifetimeStart) {
        /* Only a pointer to void may have a size. */
        words_write(&m->out, op.opcode, 2, (uint32_t[]){w[0], 0});
    } else if (op.opcode == SpvOpSelect) {
        /* It may have guessed different types for the two pointers. */
        uint32_t yes = cast_to(m, w[0], w[3]), no = cast_to(m, w[0], clp_spirv_word(op, 5));
        words_write(&m->out, op.opcode, 5, (uint32_t[]){w[0], w[1], w[2], yes, no});
    } else if (op.opcode == SpvOpFunctionCall && m->ids[w[2]].is_order_query) {
        /* It does not know this builtin. */
        words_write(&m->out, SpvOpImageQueryOrder, 3, (uint32_t[]){w[0], w[1], w[3]});
    } else {
        return false;
    }
    return true;
}

void spirv_repair_back_end(clp_buf *words, bool computes_halves)
{
    clp_span module = clp_buf_span(words);
    mender m = {clp_zalloc(words_bound(module), sizeof(id_facts)), words_bound(module),
                computes_halves, words_begin(module)};
    FOR_WORDS (op, module)
        learn(&m, op);
    FOR_WORDS (op, module)
        if (!mend(&m, op))
            words_copy(&m.out, op);
    words_set_bound(&m.out, m.bound);
    words_finish(words, &m.out);
    free(m.ids);
}
