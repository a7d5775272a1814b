#include "link/spec_words.h"

#include "link/spec_constants.h"

#include <stdlib.h>

/* The positions of words in an OpTypeInt or an OpTypeFloat. An OpTypeBool has no width. */
enum { TYPE_RESULT = 1, TYPE_WIDTH };

bool spec_defines_scalar(clp_spirv_op op)
{
    return op.opcode == SpvOpSpecConstantTrue || op.opcode == SpvOpSpecConstantFalse ||
           op.opcode == SpvOpSpecConstant;
}

bool spec_defines_derived(clp_spirv_op op)
{
    return op.opcode == SpvOpSpecConstantComposite || op.opcode == SpvOpSpecConstantOp;
}

bool spec_gives_id(clp_spirv_op op)
{
    return op.opcode == SpvOpDecorate && clp_spirv_word(op, DECORATE_KIND) == SpvDecorationSpecId;
}

static bool defines_scalar_type(clp_spirv_op op)
{
    return op.opcode == SpvOpTypeBool || op.opcode == SpvOpTypeInt || op.opcode == SpvOpTypeFloat;
}

spec_entry *spec_operand(const spec_rewriter *rewriter, clp_spirv_op op, size_t index)
{
    CLP_ASSERT(index < op.count);
    if (operands_kind(&rewriter->operands, op, index) == OPERAND_OTHER)
        return NULL;
    return &rewriter->entries[clp_spirv_word(op, index)];
}

spec_entry *spec_settable(const spec_rewriter *rewriter, clp_spirv_op op)
{
    if (!spec_defines_scalar(op))
        return NULL;
    spec_entry *scalar = &rewriter->entries[clp_spirv_word(op, SPEC_RESULT)];
    return scalar->has_spec_id ? scalar : NULL;
}

void spec_getter_name(const spec_rewriter *rewriter, const spec_entry *scalar, clp_buf *name)
{
    clp_spirv_op op = scalar->definition;
    CLP_ASSERT(spec_defines_scalar(op));
    clp_spirv_op type = rewriter->entries[clp_spirv_word(op, SPEC_TYPE)].definition;
    spec_constant constant = {.id = scalar->spec_id, .is_real = type.opcode == SpvOpTypeFloat};
    if (op.opcode == SpvOpSpecConstant) {
        uint64_t low = clp_spirv_word(op, SPEC_OPERANDS);
        uint64_t high = clp_spirv_word(op, SPEC_OPERANDS + 1); /* 0 if the default has one word */
        constant.width = clp_spirv_word(type, TYPE_WIDTH);
        constant.bits = (high << 32) | low;
    } else {
        constant.width = 1;
        constant.bits = op.opcode == SpvOpSpecConstantTrue ? 1 : 0;
    }
    spec_name(&constant, name);
}

static bool has_settable_constant(clp_span module)
{
    FOR_WORDS (op, module)
        if (spec_gives_id(op))
            return true;
    return false;
}

static void find_definitions(spec_rewriter *rewriter)
{
    spec_entry *entries = rewriter->entries;
    FOR_WORDS (op, rewriter->module) {
        if (spec_gives_id(op)) {
            spec_entry *target = &entries[clp_spirv_word(op, DECORATE_TARGET)];
            target->has_spec_id = true;
            target->spec_id = clp_spirv_word(op, DECORATE_VALUE);
        } else if (defines_scalar_type(op)) {
            entries[clp_spirv_word(op, TYPE_RESULT)].definition = op;
        } else if (spec_defines_scalar(op) || spec_defines_derived(op)) {
            entries[clp_spirv_word(op, SPEC_RESULT)].definition = op;
        }
    }
}

/* Sets each settable scalar's `original`. Two scalars are the same constant if their getters would
 * have the same name. */
static void find_originals(spec_rewriter *rewriter)
{
    clp_list names = {0};
    uint32_t *originals = NULL; /* an id for each name */
    size_t capacity = 0;
    FOR_WORDS (op, rewriter->module) {
        spec_entry *scalar = spec_settable(rewriter, op);
        if (!scalar)
            continue;
        clp_buf name = {0};
        spec_getter_name(rewriter, scalar, &name);
        size_t i = 0;
        while (i < names.count && !clp_equal(names.items[i], name.data))
            i++;
        clp_reserve(&originals, &capacity, i + 1, sizeof *originals);
        if (i == names.count) {
            clp_list_add(&names, name.data);
            originals[i] = clp_spirv_word(op, SPEC_RESULT);
        }
        scalar->original = originals[i];
        clp_buf_free(&name);
    }
    clp_list_free(&names);
    free(originals);
}

bool spec_rewriter_start(spec_rewriter *rewriter, clp_span module)
{
    if (!has_settable_constant(module))
        return false;
    *rewriter = (spec_rewriter){
        .module = module,
        .operands = operands_classify(module),
        .entries = clp_zalloc(words_bound(module), sizeof(spec_entry)),
        .next_id = words_bound(module),
        .out = words_begin(module),
    };
    find_definitions(rewriter);
    find_originals(rewriter);
    return true;
}

void spec_rewriter_finish(spec_rewriter *rewriter, clp_buf *words)
{
    words_set_bound(&rewriter->out, rewriter->next_id);
    words_finish(words, &rewriter->out);
    free(rewriter->operands.kinds);
    free(rewriter->entries);
}
