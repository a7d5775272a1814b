#include "optimise/known_sizes.h"

#include "base/map.h"
#include "format/numbers.h"
#include "ir/builtins.h"
#include "ir/metadata.h"
#include "optimise/effects.h"

#include <stdlib.h>
#include <string.h>

#define NOTED_LOCAL "clpipe.local"
#define NOTED_GLOBAL "clpipe.global"
#define NOTED_OFFSET "clpipe.offset"

/* A size or an offset, in each dimension. */
typedef struct {
    bool is_known;
    uint64_t values[DIMENSIONS];
} answer;

typedef enum {
    LOCAL,    /* the size of every group */
    ENQUEUED, /* the group size that was asked for, of which the last group may fall short */
    GLOBAL,
    GROUPS, /* how many there are */
    OFFSET,
    GLOBAL_END, /* the offset plus the global size */
    ANSWER_COUNT
} question;

static const struct {
    const char *name;
    question question;
    bool is_bound; /* the builtin gives an id, which stays below the answer */
} QUERIES[] = {
    {"get_local_size", LOCAL, false},     {"get_enqueued_local_size", ENQUEUED, false},
    {"get_global_size", GLOBAL, false},   {"get_num_groups", GROUPS, false},
    {"get_global_offset", OFFSET, false}, {"get_local_id", ENQUEUED, true},
    {"get_group_id", GROUPS, true},       {"get_global_id", GLOBAL_END, true},
};

/* The answers that hold in one function. */
typedef struct {
    LLVMValueRef function;
    answer answers[ANSWER_COUNT];
} knowledge;

/* The knowledge of each function that a kernel reaches. */
typedef struct {
    knowledge *items;
    size_t count, capacity;
    clp_map indexes; /* from a function to its item */
} knowledge_table;

/* From OpenCL C 2.0 on, the last group may be smaller than the others. */
static bool has_whole_groups(const known_sizes *sizes)
{
    if (!sizes->global[0])
        return clp_span_is(ir_text_attribute(sizes->kernel, "uniform-work-group-size"), "true");
    for (size_t d = 0; d < DIMENSIONS; d++) {
        CLP_ASSERT(sizes->local[d]);
        if (sizes->global[d] % sizes->local[d])
            return false;
    }
    return true;
}

static knowledge knowledge_of(const known_sizes *sizes)
{
    bool has_local = sizes->local[0] != 0;
    bool has_global = sizes->global[0] != 0;
    knowledge known = {0};
    answer *answers = known.answers;
    answers[LOCAL].is_known = has_local && has_whole_groups(sizes);
    answers[ENQUEUED].is_known = has_local;
    answers[GLOBAL].is_known = has_global;
    answers[GROUPS].is_known = has_local && has_global;
    answers[OFFSET].is_known = sizes->has_offset;
    answers[GLOBAL_END].is_known = has_global && sizes->has_offset;
    for (size_t d = 0; d < DIMENSIONS; d++) {
        uint64_t local = sizes->local[d], global = sizes->global[d];
        answers[LOCAL].values[d] = local;
        answers[ENQUEUED].values[d] = local;
        answers[GLOBAL].values[d] = global;
        answers[GROUPS].values[d] = has_local ? (global + local - 1) / local : 0;
        answers[OFFSET].values[d] = sizes->offset[d];
        answers[GLOBAL_END].values[d] = sizes->offset[d] + global;
    }
    return known;
}

/* Forgets each answer of `known` that `other` does not share. */
static void keep_agreed(knowledge *known, const knowledge *other)
{
    for (size_t i = 0; i < ANSWER_COUNT; i++) {
        answer *own = &known->answers[i];
        const answer *others = &other->answers[i];
        if (!others->is_known || memcmp(others->values, own->values, sizeof own->values) != 0)
            own->is_known = false;
    }
}

/* Adds what one kernel knows in `known->function`, which other kernels may reach too. */
static void add_knowledge(knowledge_table *table, const knowledge *known)
{
    size_t index;
    if (table->items && clp_map_get(&table->indexes, known->function, &index)) {
        CLP_ASSERT(index < table->count);
        keep_agreed(&table->items[index], known);
        return;
    }
    if (!clp_reserve(&table->items, &table->capacity, table->count + 1, sizeof *table->items) ||
        !table->items)
        return;
    table->items[table->count] = *known;
    clp_map_put(&table->indexes, known->function, table->count);
    table->count++;
}

/* Builds the answer in the dimension that `call` asks about, which need not be a constant. Past the
 * third dimension, the result is `beyond`. */
static LLVMValueRef in_dimension(LLVMBuilderRef b, LLVMValueRef call, const answer *a, int beyond)
{
    CLP_ASSERT(a->is_known);
    LLVMTypeRef type = LLVMTypeOf(call);
    LLVMValueRef dimension = LLVMGetOperand(call, 0);
    LLVMValueRef value = ir_int(type, beyond);
    for (int d = 0; d < DIMENSIONS; d++) {
        LLVMValueRef is_asked =
            LLVMBuildICmp(b, LLVMIntEQ, dimension, ir_int(LLVMTypeOf(dimension), d), "");
        value = ir_select(b, is_asked, ir_int(type, (long long)a->values[d]), value);
    }
    return value;
}

/* Tells LLVM that an id is below its bound. Past the third dimension, ids are 0 and so below 1.
 * Unlike a range on the call, an assumption outlasts the inlining of a target's own builtin. */
static void assume_below(LLVMValueRef call, const answer *a)
{
    LLVMBuilderRef b = ir_before(LLVMGetNextInstruction(call));
    LLVMValueRef holds = LLVMBuildICmp(b, LLVMIntULT, call, in_dimension(b, call, a, 1), "");
    LLVMValueRef assume = LLVMGetIntrinsicDeclaration(
        ir_module_of(call), LLVMLookupIntrinsicID("llvm.assume", strlen("llvm.assume")), NULL, 0);
    LLVMBuildCall2(b, LLVMGlobalGetValueType(assume), assume, &holds, 1, "");
}

static void answer_call(LLVMValueRef call, const knowledge *known)
{
    clp_span name = builtin_base_name(ir_name(ir_callee(call)));
    for (size_t i = 0; i < CLP_COUNT(QUERIES); i++) {
        const answer *a = &known->answers[QUERIES[i].question];
        if (!clp_span_is(name, QUERIES[i].name) || !a->is_known)
            continue;
        if (QUERIES[i].is_bound) {
            assume_below(call, a);
        } else {
            /* Past the third dimension, offsets are 0 and sizes are 1. */
            int beyond = QUERIES[i].question == OFFSET ? 0 : 1;
            ir_replace(call, in_dimension(ir_before(call), call, a, beyond));
        }
        return;
    }
}

static void answer_calls(const knowledge *known)
{
    ir_values calls = {0};
    FOR_BODY (at, known->function)
        if (ir_callee(at) && LLVMIsDeclaration(ir_callee(at)) && LLVMGetNumArgOperands(at) == 1)
            ir_push(&calls, at);
    for (size_t i = 0; i < calls.count; i++)
        answer_call(calls.items[i], known);
    ir_values_free(&calls);
}

static bool parse_size(const char *text, uint64_t least, uint64_t *size)
{
    return clp_parse_count(text, size) && *size >= least && *size <= UINT32_MAX;
}

bool known_sizes_parse(const char *text, uint64_t least, uint64_t sizes[DIMENSIONS])
{
    clp_list fields = {0};
    clp_list_split(&fields, text, ",x");
    bool skips_dimension = *text == ',' || strstr(text, ",,");
    bool ok = !skips_dimension && fields.count >= 1 && fields.count <= DIMENSIONS;
    for (size_t i = 0; ok && i < DIMENSIONS; i++) {
        sizes[i] = least;
        if (i < fields.count)
            ok = parse_size(fields.items[i], least, &sizes[i]);
    }
    clp_list_free(&fields);
    return ok;
}

static void note(const known_sizes *sizes)
{
    md_attach_numbers(sizes->kernel, NOTED_LOCAL, sizes->local, DIMENSIONS);
    md_attach_numbers(sizes->kernel, NOTED_GLOBAL, sizes->global, DIMENSIONS);
    if (sizes->has_offset)
        md_attach_numbers(sizes->kernel, NOTED_OFFSET, sizes->offset, DIMENSIONS);
}

known_sizes known_sizes_noted(LLVMValueRef kernel)
{
    LLVMValueRef offset = md_of_function(kernel, NOTED_OFFSET);
    known_sizes sizes = {.kernel = kernel, .has_offset = offset != NULL};
    for (unsigned d = 0; d < DIMENSIONS; d++) {
        sizes.local[d] = md_number(md_of_function(kernel, NOTED_LOCAL), d);
        sizes.global[d] = md_number(md_of_function(kernel, NOTED_GLOBAL), d);
        sizes.offset[d] = md_number(offset, d);
    }
    return sizes;
}

void known_sizes_forget(LLVMModuleRef module)
{
    static const char *const names[] = {NOTED_LOCAL, NOTED_GLOBAL, NOTED_OFFSET};
    FOR_FUNCTIONS (function, module)
        for (size_t i = 0; i < CLP_COUNT(names); i++)
            LLVMGlobalEraseMetadata(function, md_kind(LLVMGetModuleContext(module), names[i]));
}

void known_sizes_apply(const known_sizes *kernels, size_t count)
{
    knowledge_table table = {0};
    for (size_t k = 0; k < count; k++) {
        note(&kernels[k]);
        knowledge known = knowledge_of(&kernels[k]);
        ir_values functions = effects_reach(kernels[k].kernel);
        for (size_t i = 0; i < functions.count; i++) {
            known.function = functions.items[i];
            add_knowledge(&table, &known);
        }
        ir_values_free(&functions);
    }
    for (size_t i = 0; i < table.count; i++)
        answer_calls(&table.items[i]);
    clp_map_free(&table.indexes);
    free(table.items);
}

void known_sizes_apply_in_body(const known_sizes *sizes)
{
    knowledge known = knowledge_of(sizes);
    known.function = sizes->kernel;
    answer_calls(&known);
}
