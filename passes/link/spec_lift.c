/* The translator reads a specialisation constant as its default, so the application could no longer
 * set it. This rewrites a SPIR-V input first, so that the constants arrive in IR as calls of the
 * getters of spec_constants.h:
 *
 *   before, among the module's constants:     %n = OpSpecConstant %int 42
 *                                             %m = OpSpecConstantOp %int IAdd %n %n
 *   after, atop each function that uses %m:   %n1 = OpFunctionCall %int %getter
 *                                             %m1 = OpIAdd %int %n1 %n1
 *
 * Some uses, such as an array's length, need the value at compile time. A constant with such a use
 * is *fixed* at its default. The others, and what is derived from them, are *open*. The old
 * definitions all stay in the module, and only the uses of open constants in functions change. */
#include "link/spec_constants.h"
#include "link/spec_words.h"

/* The positions of words in an OpSpecConstantOp. */
enum { OPERATION_OPCODE = SPEC_OPERANDS, OPERATION_OPERANDS };
/* The position of the optional last word in the arithmetic of sub-groups. */
enum { GROUP_CLUSTER_SIZE = 6 };

/* Finding the open constants. */

/* If the translator must know the value in word `index`, says what that value is for. Else NULL. */
static const char *fixing_use(const spec_rewriter *rewriter, clp_spirv_op op, size_t index)
{
    if (operands_kind(&rewriter->operands, op, index) == OPERAND_ORDERING)
        return "a scope or a memory order";
    if (op.opcode >= SpvOpGroupNonUniformIAdd && op.opcode <= SpvOpGroupNonUniformLogicalXor)
        return index == GROUP_CLUSTER_SIZE ? "the size of a cluster" : NULL;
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
        return index > DECORATE_TARGET ? "a decoration" : NULL;
    case SpvOpDecorate:
        return clp_spirv_word(op, DECORATE_KIND) == SpvDecorationBuiltIn ? "a builtin value" : NULL;
    default:
        return NULL;
    }
}

/* Fixes a constant, and all that it is derived from. `entry` may be NULL. */
static void fix(spec_rewriter *rewriter, spec_entry *entry, const char *use)
{
    if (!entry || entry->fixed_by)
        return;
    entry->fixed_by = use;
    for (size_t i = SPEC_OPERANDS; i < entry->definition.count; i++)
        fix(rewriter, spec_operand(rewriter, entry->definition, i), use);
}

static void fix_needed_values(spec_rewriter *rewriter)
{
    FOR_WORDS (op, rewriter->module)
        for (size_t i = 1; i < op.count; i++) {
            const char *use = fixing_use(rewriter, op, i);
            if (use)
                fix(rewriter, spec_operand(rewriter, op, i), use);
        }
}

/* Appends the SpecId of each fixed scalar to `spec_ids` as a word, and tells the user of it. */
static void list_fixed(const spec_rewriter *rewriter, clp_buf *spec_ids, clp_list *messages)
{
    FOR_WORDS (op, rewriter->module) {
        const spec_entry *scalar = spec_settable(rewriter, op);
        if (!scalar || !scalar->fixed_by)
            continue;
        words_put(spec_ids, scalar->spec_id);
        clp_list_addf(messages,
                      "specialisation constant %u takes its default and can no longer be set, "
                      "since it is used in %s",
                      scalar->spec_id, scalar->fixed_by);
    }
}

static bool has_word(const clp_buf *words, uint32_t word)
{
    for (size_t offset = 0; offset < words->size; offset += sizeof word)
        if (clp_get_le(words->data + offset, sizeof word) == word)
            return true;
    return false;
}

static bool has_open_operand(const spec_rewriter *rewriter, clp_spirv_op derived)
{
    for (size_t i = SPEC_OPERANDS; i < derived.count; i++) {
        const spec_entry *used = spec_operand(rewriter, derived, i);
        if (used && used->is_open)
            return true;
    }
    return false;
}

/* Sets `is_open`. Several scalars may share a SpecId, and if one is fixed then all are: otherwise a
 * loop could outgrow the array that the same constant sizes. */
static void find_open(spec_rewriter *rewriter, clp_list *messages)
{
    clp_buf fixed_ids = {0};
    fix_needed_values(rewriter);
    list_fixed(rewriter, &fixed_ids, messages);
    /* One walk is enough, since a constant is defined after its operands. */
    FOR_WORDS (op, rewriter->module) {
        spec_entry *scalar = spec_settable(rewriter, op);
        if (scalar)
            scalar->is_open = !has_word(&fixed_ids, scalar->spec_id);
        else if (spec_defines_derived(op) && has_open_operand(rewriter, op))
            rewriter->entries[clp_spirv_word(op, SPEC_RESULT)].is_open = true;
    }
    clp_buf_free(&fixed_ids);
}

/* Declaring the getters. */

/* If the SpecId decoration is on an open original, gives that scalar a getter, and writes the
 * decoration that names the getter and imports it. */
static void import_getter(spec_rewriter *rewriter, clp_spirv_op decoration)
{
    spec_entry *scalar = spec_operand(rewriter, decoration, DECORATE_TARGET);
    if (!scalar || !scalar->is_open ||
        scalar->original != clp_spirv_word(decoration, DECORATE_TARGET))
        return;
    scalar->getter = rewriter->next_id++;
    clp_buf name = {0};
    spec_getter_name(rewriter, scalar, &name);
    enum { WORDS_BESIDES_NAME = 4 };
    clp_buf *out = &rewriter->out;
    words_start(out, SpvOpDecorate, WORDS_BESIDES_NAME + operands_string_words(name.data));
    words_put(out, scalar->getter);
    words_put(out, SpvDecorationLinkageAttributes);
    operands_put_string(out, name.data);
    words_put(out, SpvLinkageTypeImport);
    clp_buf_free(&name);
}

/* Writes all the getters' types, and then their declarations. The place for this is just before the
 * module's first function, where its types end. */
static void declare_getters(spec_rewriter *rewriter)
{
    clp_buf functions = {0};
    FOR_WORDS (op, rewriter->module) {
        const spec_entry *scalar = spec_settable(rewriter, op);
        if (!scalar || !scalar->getter)
            continue;
        uint32_t result_type = clp_spirv_word(op, SPEC_TYPE);
        uint32_t function_type = rewriter->next_id++;
        uint32_t type[] = {function_type, result_type};
        uint32_t function[] = {result_type, scalar->getter, SpvFunctionControlMaskNone,
                               function_type};
        words_write(&rewriter->out, SpvOpTypeFunction, CLP_COUNT(type), type);
        words_write(&functions, SpvOpFunction, CLP_COUNT(function), function);
        words_start(&functions, SpvOpFunctionEnd, 1);
    }
    clp_buf_add(&rewriter->out, functions.data, functions.size);
    clp_buf_free(&functions);
}

/* Computing the open constants in a function. Each put_ function writes the instructions for one
 * constant, whose operands have been computed, and returns the id of the result. */

/* Word `index` of the instruction, with an open constant replaced by the function's own value. */
static uint32_t local_word(const spec_rewriter *rewriter, clp_spirv_op op, size_t index)
{
    const spec_entry *used = spec_operand(rewriter, op, index);
    if (used && used->is_open)
        return used->local;
    return clp_spirv_word(op, index);
}

static uint32_t put_getter_call(spec_rewriter *rewriter, const spec_entry *scalar)
{
    uint32_t result = rewriter->next_id++;
    uint32_t getter = rewriter->entries[scalar->original].getter;
    uint32_t call[] = {clp_spirv_word(scalar->definition, SPEC_TYPE), result, getter};
    words_write(&rewriter->out, SpvOpFunctionCall, CLP_COUNT(call), call);
    return result;
}

/* An OpSpecConstantOp holds an ordinary instruction, with the opcode as one more word. */
static uint32_t put_operation(spec_rewriter *rewriter, clp_spirv_op op)
{
    uint32_t result = rewriter->next_id++;
    words_start(&rewriter->out, clp_spirv_word(op, OPERATION_OPCODE), op.count - 1);
    words_put(&rewriter->out, clp_spirv_word(op, SPEC_TYPE));
    words_put(&rewriter->out, result);
    for (size_t i = OPERATION_OPERANDS; i < op.count; i++)
        words_put(&rewriter->out, local_word(rewriter, op, i));
    return result;
}

/* Translator 15 reads an OpCompositeConstruct only if its parts are constants. So this starts from
 * the old composite, which has the defaults, and inserts each open part. */
static uint32_t put_composite(spec_rewriter *rewriter, clp_spirv_op op)
{
    uint32_t type = clp_spirv_word(op, SPEC_TYPE);
    uint32_t composite = clp_spirv_word(op, SPEC_RESULT);
    for (uint32_t i = SPEC_OPERANDS; i < op.count; i++) {
        const spec_entry *part = spec_operand(rewriter, op, i);
        if (!part->is_open)
            continue;
        uint32_t result = rewriter->next_id++;
        uint32_t insert[] = {type, result, part->local, composite, i - SPEC_OPERANDS};
        words_write(&rewriter->out, SpvOpCompositeInsert, CLP_COUNT(insert), insert);
        composite = result;
    }
    return composite;
}

/* Computes an open constant, unless this function has done so already. Ids only grow, so that shows
 * in a `local` of at least `first_local`, the function's first new id. `entry` may be NULL. */
static void compute(spec_rewriter *rewriter, spec_entry *entry, uint32_t first_local)
{
    if (!entry || !entry->is_open || entry->local >= first_local)
        return;
    clp_spirv_op op = entry->definition;
    CLP_ASSERT(spec_defines_scalar(op) || spec_defines_derived(op));
    for (size_t i = SPEC_OPERANDS; i < op.count; i++)
        compute(rewriter, spec_operand(rewriter, op, i), first_local);
    if (op.opcode == SpvOpSpecConstantComposite)
        entry->local = put_composite(rewriter, op);
    else if (op.opcode == SpvOpSpecConstantOp)
        entry->local = put_operation(rewriter, op);
    else
        entry->local = put_getter_call(rewriter, entry);
}

/* Copies a function's body, from its first label on. Returns its OpFunctionEnd, not yet copied. */
static clp_spirv_op copy_body(spec_rewriter *rewriter, clp_spirv_op label, bool is_first_body)
{
    words_copy(&rewriter->out, label);
    uint32_t first_local = rewriter->next_id;
    /* The translator would drop the getter of an unused constant, so one body calls them all. */
    if (is_first_body)
        FOR_WORDS (op, rewriter->module)
            compute(rewriter, spec_settable(rewriter, op), first_local);
    /* SPIR-V wants a function's variables first, but the translator does not mind them later. */
    for (clp_spirv_op op = label; op.opcode != SpvOpFunctionEnd; op = clp_spirv_next(op))
        for (size_t i = 1; i < op.count; i++)
            compute(rewriter, spec_operand(rewriter, op, i), first_local);

    clp_spirv_op op = clp_spirv_next(label);
    for (; op.opcode != SpvOpFunctionEnd; op = clp_spirv_next(op))
        for (size_t i = 0; i < op.count; i++)
            words_put(&rewriter->out, local_word(rewriter, op, i));
    return op;
}

void spec_lift(clp_span module, clp_buf *out, clp_list *messages)
{
    spec_rewriter rewriter;
    if (!spec_rewriter_start(&rewriter, module))
        return;
    find_open(&rewriter, messages);
    /* Importing the getters needs this capability. */
    words_write(&rewriter.out, SpvOpCapability, 1, (uint32_t[]){SpvCapabilityLinkage});
    bool has_declared_getters = false, is_first_body = true;
    FOR_WORDS (op, module) {
        if (spec_gives_id(op)) {
            import_getter(&rewriter, op);
        } else if (op.opcode == SpvOpFunction && !has_declared_getters) {
            declare_getters(&rewriter);
            has_declared_getters = true;
        } else if (op.opcode == SpvOpLabel) {
            op = copy_body(&rewriter, op, is_first_body); /* the loop goes on after the body */
            is_first_body = false;
        }
        words_copy(&rewriter.out, op);
    }
    spec_rewriter_finish(&rewriter, out);
}
