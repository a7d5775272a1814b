#include "coarsen/work_items.h"

#include "ir/builtins.h"

#include <string.h>

#define IDS "get_global_id get_local_id get_group_id"
#define SIZES "get_global_size get_num_groups"
#define LINEAR_IDS "get_global_linear_id get_local_linear_id"

static bool is_among(clp_span name, const char *names)
{
    clp_buf word = {0};
    clp_buf_add(&word, name.data, name.size);
    bool is_found = name.size && clp_has_word(names, clp_buf_str(&word));
    clp_buf_free(&word);
    return is_found;
}

bool work_items_is_function(LLVMValueRef function)
{
    return LLVMIsDeclaration(function) &&
           is_among(builtin_base_name(ir_name(function)), IDS " " SIZES " " LINEAR_IDS);
}

/* Builds a call of the work-item function with that base name. */
static LLVMValueRef ask(LLVMBuilderRef b, const char *name, unsigned dimension)
{
    LLVMValueRef kernel = ir_function_at(b);
    LLVMContextRef context = ir_context_of(kernel);
    LLVMTargetDataRef layout = LLVMGetModuleDataLayout(LLVMGetGlobalParent(kernel));
    LLVMValueRef argument = ir_i32(context, dimension);
    clp_buf symbol = {0};
    clp_buf_printf(&symbol, "_Z%zu%sj", strlen(name), name);
    LLVMValueRef call = builtin_call_pure_mangled(
        b, symbol.data, LLVMIntPtrTypeInContext(context, layout), &argument, 1);
    clp_buf_free(&symbol);
    return call;
}

static LLVMValueRef build_linear_id(LLVMBuilderRef b, LLVMTypeRef type, bool is_global)
{
    LLVMValueRef linear = LLVMConstNull(type);
    for (unsigned d = DIMENSIONS; d-- > 0;) {
        LLVMValueRef size = ask(b, is_global ? "get_global_size" : "get_local_size", d);
        LLVMValueRef place = ask(b, is_global ? "get_global_id" : "get_local_id", d);
        if (is_global)
            place = LLVMBuildSub(b, place, ask(b, "get_global_offset", d), "");
        linear = LLVMBuildAdd(b, LLVMBuildMul(b, linear, size, ""), place, "");
    }
    return linear;
}

/* Past the third dimension, ids are 0 and sizes are 1. */
static LLVMValueRef build_by_dimension(LLVMBuilderRef b, LLVMValueRef call)
{
    LLVMValueRef asked = LLVMGetOperand(call, 0);
    LLVMValueRef value = ir_int(LLVMTypeOf(call), is_among(builtin_called_by(call), IDS) ? 0 : 1);
    for (unsigned d = 0; d < DIMENSIONS; d++) {
        LLVMValueRef dimension = ir_int(LLVMTypeOf(asked), d);
        LLVMValueRef answer = LLVMInstructionClone(call);
        LLVMSetOperand(answer, 0, dimension);
        LLVMInsertIntoBuilder(b, answer);
        value = ir_select(b, LLVMBuildICmp(b, LLVMIntEQ, asked, dimension, ""), answer, value);
    }
    return value;
}

void work_items_spell_out(LLVMValueRef kernel)
{
    FOR_BODY_DELETING (at, kernel) {
        clp_span name = builtin_called_by(at);
        bool is_global = clp_span_starts(name, "get_global");
        if (is_among(name, LINEAR_IDS))
            ir_replace(at, build_linear_id(ir_before(at), LLVMTypeOf(at), is_global));
        else if (is_among(name, IDS " " SIZES) && !LLVMIsAConstantInt(LLVMGetOperand(at, 0)))
            ir_replace(at, build_by_dimension(ir_before(at), at));
    }
}

static ir_values calls_about(LLVMValueRef kernel, const char *names, unsigned dimension)
{
    ir_values calls = {0};
    FOR_BODY (at, kernel)
        if (is_among(builtin_called_by(at), names) &&
            LLVMConstIntGetZExtValue(LLVMGetOperand(at, 0)) == dimension)
            ir_push(&calls, at);
    return calls;
}

ir_values work_items_ids(LLVMValueRef kernel, unsigned dimension)
{
    return calls_about(kernel, IDS, dimension);
}

bool copy_plan_needs_test(const copy_plan *plan, const known_sizes *sizes)
{
    bool is_power_of_two = (plan->factor & (plan->factor - 1)) == 0;
    return is_power_of_two && !sizes->has_offset;
}

/* PoCL 7.1 takes a block for one that all work-items reach alike, if any branch that they all take
 * alike leads to it. It would then make a whole group follow its first work-item past a check that
 * only some fail. So the test also asks something of the id, which is true of every id. */
LLVMValueRef work_items_test_offset(LLVMBuilderRef b, const copy_plan *plan)
{
    LLVMValueRef offset = ask(b, "get_global_offset", plan->dimension);
    LLVMValueRef rest = LLVMBuildAnd(b, offset, ir_int(LLVMTypeOf(offset), plan->factor - 1), "");
    LLVMValueRef id = ask(b, "get_global_id", plan->dimension);
    LLVMValueRef is_id = LLVMBuildICmp(b, LLVMIntNE, id, LLVMConstAllOnes(LLVMTypeOf(id)), "");
    return LLVMBuildAnd(b, is_id, LLVMBuildIsNull(b, rest, ""), "");
}

/* No group has 2^20 work-items. The number of dimensions keeps a fact from folding the test. */
LLVMValueRef work_items_varying_truth(LLVMBuilderRef b)
{
    enum { PAST_ANY_GROUP = 1 << 20 };
    LLVMValueRef id = ask(b, "get_local_id", 0);
    LLVMTypeRef type = LLVMTypeOf(id);
    LLVMValueRef dimensions =
        builtin_call_pure_mangled(b, "_Z12get_work_dimv", ir_int_like(type, 32), NULL, 0);
    LLVMValueRef bound = LLVMBuildMul(b, LLVMBuildIntCast2(b, dimensions, type, false, ""),
                                      ir_int(type, PAST_ANY_GROUP), "");
    return LLVMBuildICmp(b, LLVMIntULT, id, bound, "");
}

/* What the work-item functions give for one copy. */
typedef struct {
    LLVMValueRef global_id, local_id, group_id;
} copy_ids;

/* Builds `value * factor + addend`, for ids and sizes, which never wrap. */
static LLVMValueRef scale(LLVMBuilderRef b, LLVMValueRef value, LLVMValueRef factor,
                          LLVMValueRef addend)
{
    return LLVMBuildNUWAdd(b, LLVMBuildNUWMul(b, value, factor, ""), addend, "");
}

static copy_ids ids_grid_apart(LLVMBuilderRef b, unsigned d, LLVMValueRef number)
{
    copy_ids ids;
    LLVMValueRef size = ask(b, "get_global_size", d);
    ids.global_id = scale(b, size, number, ask(b, "get_global_id", d));
    LLVMValueRef groups = ask(b, "get_num_groups", d);
    ids.group_id = scale(b, groups, number, ask(b, "get_group_id", d));
    ids.local_id = ask(b, "get_local_id", d);
    return ids;
}

static LLVMValueRef neighbours_global_id(LLVMBuilderRef b, const copy_plan *plan,
                                         const copy_marks *marks)
{
    LLVMValueRef offset = ask(b, "get_global_offset", plan->dimension);
    LLVMValueRef factor = ir_int(LLVMTypeOf(offset), plan->factor);
    LLVMValueRef place = LLVMBuildNUWSub(b, ask(b, "get_global_id", plan->dimension), offset, "");
    if (plan->layout == ALIGNED_NEIGHBOURS) {
        LLVMValueRef rounded = LLVMBuildAnd(b, offset, LLVMConstNeg(factor), "");
        offset = LLVMBuildSelect(b, marks->is_in_step, rounded, offset, "");
    }
    return LLVMBuildNUWAdd(b, scale(b, place, factor, offset), marks->number, "");
}

/* A group stands for `factor` groups in a row. The division has 32 bits, since GPUs are slow at 64.
 */
static copy_ids ids_of_neighbours(LLVMBuilderRef b, const copy_plan *plan, const copy_marks *marks)
{
    unsigned d = plan->dimension;
    LLVMTypeRef type = LLVMTypeOf(marks->number);
    LLVMTypeRef word = ir_int_like(type, 32);
    LLVMValueRef factor = ir_int(type, plan->factor);
    LLVMValueRef in_groups = scale(b, ask(b, "get_local_id", d), factor, marks->number);
    in_groups = LLVMBuildTrunc(b, in_groups, word, "");
    LLVMValueRef group_size = LLVMBuildTrunc(b, ask(b, "get_local_size", d), word, "");
    LLVMValueRef group = LLVMBuildZExt(b, LLVMBuildUDiv(b, in_groups, group_size, ""), type, "");

    copy_ids ids;
    ids.local_id = LLVMBuildZExt(b, LLVMBuildURem(b, in_groups, group_size, ""), type, "");
    ids.group_id = scale(b, ask(b, "get_group_id", d), factor, group);
    ids.global_id = neighbours_global_id(b, plan, marks);
    return ids;
}

static LLVMValueRef id_asked_by(LLVMValueRef call, const copy_ids *ids)
{
    if (clp_span_is(builtin_called_by(call), "get_global_id"))
        return ids->global_id;
    return clp_span_is(builtin_called_by(call), "get_local_id") ? ids->local_id : ids->group_id;
}

static void multiply_size(LLVMValueRef call, unsigned factor)
{
    LLVMBuilderRef b = ir_before(call);
    LLVMValueRef divided = LLVMInstructionClone(call);
    LLVMInsertIntoBuilder(b, divided);
    ir_replace(call, LLVMBuildNUWMul(b, divided, ir_int(LLVMTypeOf(call), factor), ""));
}

copy_marks work_items_answer_for_copy(LLVMValueRef kernel, const copy_plan *plan)
{
    ir_values id_calls = work_items_ids(kernel, plan->dimension);
    ir_values size_calls = calls_about(kernel, SIZES, plan->dimension);
    LLVMContextRef context = ir_context_of(kernel);
    LLVMTypeRef size_type =
        LLVMIntPtrTypeInContext(context, LLVMGetModuleDataLayout(LLVMGetGlobalParent(kernel)));

    LLVMBuilderRef b = ir_before(ir_first(kernel));
    copy_marks marks;
    marks.number = LLVMBuildFreeze(b, LLVMGetUndef(size_type), "");
    marks.is_in_step = LLVMBuildFreeze(b, LLVMGetUndef(LLVMInt1TypeInContext(context)), "");
    copy_ids ids = plan->layout == GRID_APART ? ids_grid_apart(b, plan->dimension, marks.number)
                                              : ids_of_neighbours(b, plan, &marks);
    for (size_t i = 0; i < id_calls.count; i++)
        ir_replace(id_calls.items[i], id_asked_by(id_calls.items[i], &ids));
    for (size_t i = 0; i < size_calls.count; i++)
        multiply_size(size_calls.items[i], plan->factor);
    ir_values_free(&id_calls);
    ir_values_free(&size_calls);
    return marks;
}
