/* Specialisation constants in SPIR-V's own words. Each function that uses one computes it at its
 * start: a scalar by a call, and what is derived from scalars by ordinary instructions. */
#include "link/spec_constants.h"
#include "spirv/operands.h"
#include "spirv/words.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    clp_spirv_op definition; /* of a scalar type or a specialisation constant */
    bool has_id;
    uint32_t spec_id;
    const char *fixed_by; /* the use that needs its value now */
    bool is_open;         /* its value depends on what the application sets */
    uint32_t first;       /* the first scalar with the same id, type and default */
    uint32_t getter;      /* the function that gives that scalar */
    uint32_t local;       /* its value in a function, if not below `first_local` */
} id_facts;

typedef struct {
    operand_table operands;
    id_facts *ids;
    uint32_t bound, first_local;
    clp_buf out;
} rewriter;

static bool is_scalar(unsigned opcode)
{
    return opcode >= SpvOpSpecConstantTrue && opcode <= SpvOpSpecConstant;
}

static bool is_derived(unsigned opcode)
{
    return opcode == SpvOpSpecConstantComposite || opcode == SpvOpSpecConstantOp;
}

static bool gives_spec_id(clp_spirv_op op)
{
    return op.opcode == SpvOpDecorate && clp_spirv_word(op, 2) == SpvDecorationSpecId;
}

/* False, with nothing to free, when the module has no constant that can be set. */
static bool start(rewriter *r, clp_span module)
{
    clp_spirv_op first = clp_spirv_first(module);
    while (first.count && !gives_spec_id(first))
        first = clp_spirv_next(first);
    if (!first.count)
        return false;
    *r = (rewriter){.operands = operands_classify(module),
                    .ids = clp_zalloc(words_bound(module), sizeof(id_facts)),
                    .bound = words_bound(module),
                    .out = words_begin(module)};
    FOR_WORDS (op, module)
        if (gives_spec_id(op)) {
            r->ids[clp_spirv_word(op, 1)].has_id = true;
            r->ids[clp_spirv_word(op, 1)].spec_id = clp_spirv_word(op, 3);
        } else if (op.opcode >= SpvOpTypeBool && op.opcode <= SpvOpTypeFloat) {
            r->ids[clp_spirv_word(op, 1)].definition = op;
        } else if (is_scalar(op.opcode) || is_derived(op.opcode)) {
            r->ids[clp_spirv_word(op, 2)].definition = op;
        }
    return true;
}

static void finish(rewriter *r, clp_buf *words)
{
    words_set_bound(&r->out, r->bound);
    words_finish(words, &r->out);
    free(r->operands.kinds);
    free(r->ids);
}

/* What is known of the id in word `index`, or NULL when that word is none. */
static id_facts *operand(const rewriter *r, clp_spirv_op op, size_t index)
{
    return operands_kind(&r->operands, op, index) ? &r->ids[clp_spirv_word(op, index)] : NULL;
}

/* The same for the result of a scalar constant that can be set. */
static id_facts *settable(const rewriter *r, clp_spirv_op op)
{
    size_t id = clp_spirv_word(op, 2);
    return is_scalar(op.opcode) && r->ids[id].has_id ? &r->ids[id] : NULL;
}

/* What the operand is for, if the translator must know its value, else NULL. */
static const char *fixing_use(const rewriter *r, clp_spirv_op op, size_t index)
{
    if (operands_kind(&r->operands, op, index) == OPERAND_ORDERING)
        return "a scope or a memory order";
    if (op.opcode >= SpvOpGroupNonUniformIAdd && op.opcode <= SpvOpGroupNonUniformLogicalXor)
        return index == 6 ? "the size of a cluster" : NULL;
    switch (op.opcode) {
    case SpvOpTypeArray:
        return "the length of an array";
    case SpvOpVariable:
        return "the initialiser of a variable";
    case SpvOpConstantComposite:
        return "a composite that is no specialisation constant";
    case SpvOpExecutionModeId:
        return "an execution mode";
    case SpvOpDecorateId:
        return index > 1 ? "a decoration" : NULL;
    case SpvOpDecorate:
        return clp_spirv_word(op, 2) == SpvDecorationBuiltIn ? "a builtin value" : NULL;
    default:
        return NULL;
    }
}

static void fix(rewriter *r, id_facts *facts, const char *use)
{
    if (!facts || facts->fixed_by)
        return;
    facts->fixed_by = use;
    for (size_t i = 3; i < facts->definition.count; i++)
        fix(r, operand(r, facts->definition, i), use);
}

/* An id that is fixed in one place is fixed in all, or a loop could outgrow its array. */
static void find_open(rewriter *r, clp_span module, clp_list *messages)
{
    clp_buf fixed = {0};
    FOR_WORDS (op, module)
        for (size_t i = 1; i < op.count; i++)
            if (fixing_use(r, op, i))
                fix(r, operand(r, op, i), fixing_use(r, op, i));
    FOR_WORDS (op, module) {
        const id_facts *facts = settable(r, op);
        if (!facts || !facts->fixed_by)
            continue;
        words_put(&fixed, facts->spec_id);
        clp_list_addf(messages,
                      "specialisation constant %u takes its default and can no longer be set, "
                      "since it is used in %s",
                      facts->spec_id, facts->fixed_by);
    }
    FOR_WORDS (op, module) {
        id_facts *facts = settable(r, op);
        if (facts)
            facts->is_open = true;
        for (size_t at = 0; facts && at < fixed.size; at += 4)
            facts->is_open &= clp_get_le(fixed.data + at, 4) != facts->spec_id;
        for (size_t i = 3; is_derived(op.opcode) && i < op.count; i++)
            if (operands_kind(&r->operands, op, i))
                r->ids[clp_spirv_word(op, 2)].is_open |= r->ids[clp_spirv_word(op, i)].is_open;
    }
    clp_buf_free(&fixed);
}

static void put_name(const rewriter *r, const id_facts *facts, clp_buf *name)
{
    clp_spirv_op op = facts->definition, type = r->ids[clp_spirv_word(op, 1)].definition;
    spec_constant constant = {facts->spec_id, type.opcode == SpvOpTypeFloat, 1,
                              op.opcode == SpvOpSpecConstantTrue};
    if (op.opcode == SpvOpSpecConstant) {
        constant.width = clp_spirv_word(type, 2);
        constant.bits = clp_spirv_word(op, 3) | (uint64_t)clp_spirv_word(op, 4) << 32;
    }
    spec_name(&constant, name);
}

/* Sets each scalar's `first`. */
static void find_copies(rewriter *r, clp_span module)
{
    clp_list names = {0};
    clp_buf firsts = {0};
    FOR_WORDS (op, module) {
        id_facts *facts = settable(r, op);
        clp_buf name = {0};
        if (!facts)
            continue;
        put_name(r, facts, &name);
        size_t i = 0;
        while (i < names.count && !clp_equal(names.items[i], name.data))
            i++;
        if (i == names.count) {
            clp_list_add(&names, name.data);
            words_put(&firsts, clp_spirv_word(op, 2));
        }
        facts->first = (uint32_t)clp_get_le(firsts.data + 4 * i, 4);
        clp_buf_free(&name);
    }
    clp_list_free(&names);
    clp_buf_free(&firsts);
}

static void import_getter(rewriter *r, id_facts *facts)
{
    clp_buf name = {0};
    put_name(r, facts, &name);
    facts->getter = r->bound++;
    words_start(&r->out, SpvOpDecorate, 4 + operands_string_words(name.data));
    words_put(&r->out, facts->getter);
    words_put(&r->out, SpvDecorationLinkageAttributes);
    operands_put_string(&r->out, name.data);
    words_put(&r->out, SpvLinkageTypeImport);
    clp_buf_free(&name);
}

static void declare_getters(rewriter *r, clp_span module)
{
    clp_buf functions = {0};
    FOR_WORDS (op, module) {
        const id_facts *facts = settable(r, op);
        if (!facts || !facts->getter)
            continue;
        uint32_t result = clp_spirv_word(op, 1), type = r->bound++;
        words_write(&r->out, SpvOpTypeFunction, 2, (uint32_t[]){type, result});
        words_write(&functions, SpvOpFunction, 4, (uint32_t[]){result, facts->getter, 0, type});
        words_start(&functions, SpvOpFunctionEnd, 1);
    }
    clp_buf_add(&r->out, functions.data, functions.size);
    clp_buf_free(&functions);
}

/* Word `index`, as the function in hand must have it. */
static uint32_t local_word(const rewriter *r, clp_spirv_op op, size_t index)
{
    const id_facts *facts = operand(r, op, index);
    return facts && facts->is_open ? facts->local : clp_spirv_word(op, index);
}

/* Translator 15 reads OpCompositeConstruct only of constants, so this inserts the parts. */
static uint32_t put_composite(rewriter *r, clp_spirv_op op)
{
    uint32_t type = clp_spirv_word(op, 1), value = clp_spirv_word(op, 2);
    for (uint32_t i = 3; i < op.count; i++)
        if (operand(r, op, i)->is_open) {
            words_write(&r->out, SpvOpCompositeInsert, 5,
                        (uint32_t[]){type, r->bound, local_word(r, op, i), value, i - 3});
            value = r->bound++;
        }
    return value;
}

static void compute(rewriter *r, id_facts *facts)
{
    if (!facts || !facts->is_open || facts->local >= r->first_local)
        return;
    clp_spirv_op op = facts->definition;
    for (size_t i = 3; i < op.count; i++)
        compute(r, operand(r, op, i));
    if (op.opcode == SpvOpSpecConstantComposite) {
        facts->local = put_composite(r, op);
        return;
    }
    bool is_call = is_scalar(op.opcode);
    words_start(&r->out, is_call ? SpvOpFunctionCall : clp_spirv_word(op, 3),
                is_call ? 4 : op.count - 1);
    words_put(&r->out, clp_spirv_word(op, 1));
    words_put(&r->out, facts->local = r->bound++);
    if (is_call)
        words_put(&r->out, r->ids[facts->first].getter);
    for (size_t i = 4; !is_call && i < op.count; i++)
        words_put(&r->out, local_word(r, op, i));
}

/* Copies a function's body from its first label on, and returns its OpFunctionEnd. */
static clp_spirv_op put_body(rewriter *r, clp_span module, clp_spirv_op label)
{
    clp_spirv_op op = label;
    words_copy(&r->out, label);
    bool is_first = !r->first_local;
    r->first_local = r->bound;
    if (is_first) /* the translator would drop the getter of an unused constant */
        FOR_WORDS (any, module)
            compute(r, settable(r, any));
    /* The translator does not mind that the variables then come later. */
    for (; op.opcode != SpvOpFunctionEnd; op = clp_spirv_next(op))
        for (size_t i = 1; i < op.count; i++)
            compute(r, operand(r, op, i));
    for (op = clp_spirv_next(label); op.opcode != SpvOpFunctionEnd; op = clp_spirv_next(op))
        for (size_t i = 0; i < op.count; i++)
            words_put(&r->out, local_word(r, op, i));
    return op;
}

void spec_lift(clp_span module, clp_buf *out, clp_list *messages)
{
    rewriter r;
    if (!start(&r, module))
        return;
    find_open(&r, module, messages);
    find_copies(&r, module);
    words_write(&r.out, SpvOpCapability, 1, (uint32_t[]){SpvCapabilityLinkage});
    bool has_getters = false;
    FOR_WORDS (op, module) {
        id_facts *facts = gives_spec_id(op) ? operand(&r, op, 1) : NULL;
        if (facts && facts->is_open && facts->first == clp_spirv_word(op, 1))
            import_getter(&r, facts);
        if (op.opcode == SpvOpFunction && !has_getters)
            declare_getters(&r, module);
        has_getters |= op.opcode == SpvOpFunction;
        if (op.opcode == SpvOpLabel)
            op = put_body(&r, module, op);
        words_copy(&r.out, op);
    }
    finish(&r, out);
}

void spec_merge_copies(clp_buf *words)
{
    clp_span module = clp_buf_span(words);
    rewriter r;
    if (!start(&r, module))
        return;
    find_copies(&r, module);
    FOR_WORDS (op, module) {
        uint32_t subject = op.opcode == SpvOpName || op.opcode == SpvOpDecorate
                               ? clp_spirv_word(op, 1)
                           : is_scalar(op.opcode) ? clp_spirv_word(op, 2)
                                                  : 0;
        if (r.ids[subject].first && r.ids[subject].first != subject)
            continue;
        for (size_t i = 0; i < op.count; i++) {
            const id_facts *facts = operand(&r, op, i);
            words_put(&r.out, facts && facts->first ? facts->first : clp_spirv_word(op, i));
        }
    }
    finish(&r, words);
}
