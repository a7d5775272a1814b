#include "optimise/known_sizes.h"

#include "base/map.h"
#include "ir/builtins.h"
#include "optimise/effects.h"

#include <stdlib.h>
#include <string.h>

/* What a work-item function gives in each dimension, or for an id, what it stays below. */
typedef struct {
    bool is_known;
    uint64_t values[3];
} answer;

typedef enum { LOCAL, ENQUEUED, GLOBAL, GROUPS, OFFSET, GLOBAL_END, ANSWER_COUNT } question;

static const struct {
    const char *name;
    question question;
    bool is_bound;
} QUERIES[] = {
    {"get_local_size", LOCAL, false},     {"get_enqueued_local_size", ENQUEUED, false},
    {"get_global_size", GLOBAL, false},   {"get_num_groups", GROUPS, false},
    {"get_global_offset", OFFSET, false}, {"get_local_id", ENQUEUED, true},
    {"get_group_id", GROUPS, true},       {"get_global_id", GLOBAL_END, true},
};

typedef struct {
    LLVMValueRef function;
    answer answers[ANSWER_COUNT];
} knowledge;

/* From OpenCL C 2.0 on, the last group may be smaller than the others. */
static bool has_whole_groups(const known_sizes *k)
{
    for (size_t d = 0; k->global[0] && d < 3; d++)
        if (k->global[d] % k->local[d])
            return false;
    return k->global[0] ||
           clp_span_is(ir_text_attribute(k->kernel, "uniform-work-group-size"), "true");
}

static knowledge knowledge_of(const known_sizes *k)
{
    bool has_local = k->local[0], has_global = k->global[0];
    knowledge known = {.answers = {[LOCAL] = {has_local && has_whole_groups(k)},
                                   [ENQUEUED] = {has_local},
                                   [GLOBAL] = {has_global},
                                   [GROUPS] = {has_local && has_global},
                                   [OFFSET] = {k->has_offset},
                                   [GLOBAL_END] = {has_global && k->has_offset}}};
    answer *a = known.answers;
    for (size_t d = 0; d < 3; d++) {
        a[LOCAL].values[d] = a[ENQUEUED].values[d] = k->local[d];
        a[GLOBAL].values[d] = k->global[d];
        a[GROUPS].values[d] = has_local ? (k->global[d] + k->local[d] - 1) / k->local[d] : 0;
        a[OFFSET].values[d] = k->offset[d];
        a[GLOBAL_END].values[d] = k->offset[d] + k->global[d];
    }
    return known;
}

static void keep_agreed(knowledge *known, const knowledge *other)
{
    for (size_t i = 0; i < ANSWER_COUNT; i++) {
        const answer *a = &other->answers[i];
        known->answers[i].is_known &=
            a->is_known && memcmp(a->values, known->answers[i].values, sizeof a->values) == 0;
    }
}

/* Past the third dimension, sizes are 1 and ids and offsets are 0. */
static LLVMValueRef in_dimension(LLVMBuilderRef b, LLVMValueRef call, const answer *a, int beyond)
{
    LLVMValueRef dimension = LLVMGetOperand(call, 0), value = ir_int(LLVMTypeOf(call), beyond);
    for (int d = 0; d < 3; d++)
        value = ir_select(
            b, LLVMBuildICmp(b, LLVMIntEQ, dimension, ir_int(LLVMTypeOf(dimension), d), ""),
            ir_int(LLVMTypeOf(call), (long long)a->values[d]), value);
    return value;
}

/* Unlike a range on the call, this outlasts the inlining of a target's own builtin. */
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
        if (QUERIES[i].is_bound)
            assume_below(call, a);
        else
            ir_replace(call, in_dimension(ir_before(call), call, a, QUERIES[i].question != OFFSET));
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

void known_sizes_apply(const known_sizes *kernels, size_t count)
{
    knowledge *all = NULL;
    size_t capacity = 0;
    clp_map places = {0};
    for (const known_sizes *k = kernels; k < kernels + count; k++) {
        knowledge known = knowledge_of(k);
        ir_values functions = effects_reach(k->kernel);
        for (size_t i = 0, place; i < functions.count; i++) {
            known.function = functions.items[i];
            if (all && clp_map_get(&places, known.function, &place)) {
                keep_agreed(&all[place], &known);
            } else if (clp_reserve(&all, &capacity, places.count + 1, sizeof *all) && all) {
                all[places.count] = known;
                clp_map_put(&places, known.function, places.count);
            }
        }
        ir_values_free(&functions);
    }
    for (size_t i = 0; all && i < places.count; i++)
        answer_calls(&all[i]);
    clp_map_free(&places);
    free(all);
}
