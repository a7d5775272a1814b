/* A filter that was vectorised by hand loads several pixels at once, and has a path for the image's
 * borders that loads them one by one:
 *
 *     if (x + 4 <= columns) row = vload4(0, p); else each of four, with its own test
 *
 * Across work-items, each such load becomes a gather under a mask, and the kernel runs several
 * times slower than with no vectoriser. Intel's CPU runtime sees that in source, but not once the
 * builtins are expanded. It leaves a kernel alone that has the attribute vec_type_hint, so this
 * adds one. */
#include "ir/builtins.h"
#include "ir/metadata.h"
#include "seam/flow.h"
#include "targets/cpu/cpu.h"

#include <string.h>

enum { WIDE_LANES = 4 };
/* A shorter path, such as the tail of an array, does little harm. */
enum { LEAST_BORDER_LOADS = 16 };

static bool is_global_load(LLVMValueRef at)
{
    return LLVMIsALoadInst(at) && ir_space(LLVMGetOperand(at, IR_LOAD_POINTER)) == IR_GLOBAL;
}

bool loads_wide_vector(LLVMValueRef instruction)
{
    enum { VLOAD_POINTER = 1 };
    if (ir_lanes(LLVMTypeOf(instruction)) < WIDE_LANES)
        return false;
    if (clp_span_starts(builtin_called_by(instruction), "vload"))
        return ir_space(LLVMGetOperand(instruction, VLOAD_POINTER)) == IR_GLOBAL;
    return is_global_load(instruction);
}

static bool has_wide_load(LLVMBasicBlockRef block)
{
    FOR_INSTRUCTIONS (at, block)
        if (loads_wide_vector(at))
            return true;
    return false;
}

/* Whether every path to `block` passes the whole of `earlier` first. */
static bool comes_after(const seam_flow *flow, LLVMBasicBlockRef earlier, LLVMBasicBlockRef block)
{
    return seam_flow_dominates(flow, LLVMGetBasicBlockTerminator(earlier),
                               LLVMGetBasicBlockTerminator(block));
}

/* How many scalars the kernel loads instead, in the work-items that go round the block `wide`. */
static size_t count_border_loads(const seam_flow *flow, const clp_map *ids, LLVMBasicBlockRef wide)
{
    LLVMValueRef end = LLVMGetBasicBlockTerminator(wide);
    LLVMBasicBlockRef choice = seam_flow_dominator(flow, wide);
    if (LLVMGetNumSuccessors(end) != 1 || !choice ||
        !is_id_value(ids, LLVMGetBasicBlockTerminator(choice)))
        return 0;
    LLVMBasicBlockRef join = LLVMGetSuccessor(end, 0), fork = seam_flow_dominator(flow, join);
    size_t count = 0;
    FOR_BLOCKS (block, LLVMGetBasicBlockParent(wide)) {
        if (block == wide || block == join || !comes_after(flow, fork, block) ||
            comes_after(flow, join, block) || !seam_flow_leads_to(flow, block, join))
            continue;
        bool repeats = seam_flow_loop(flow, block) != seam_flow_loop(flow, wide);
        FOR_INSTRUCTIONS (at, block)
            if (is_global_load(at) && !ir_is_vector(LLVMTypeOf(at)))
                count += repeats ? WIDE_LANES : 1;
    }
    return count;
}

static bool has_long_border_path(LLVMValueRef kernel)
{
    seam_flow *flow = NULL;
    clp_map ids = {0};
    size_t count = 0;
    for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(kernel);
         block && count < LEAST_BORDER_LOADS; block = LLVMGetNextBasicBlock(block)) {
        if (!has_wide_load(block))
            continue;
        if (!flow) {
            flow = seam_flow_new(kernel);
            find_id_values(kernel, NULL, &ids);
        }
        count += count_border_loads(flow, &ids, block);
    }
    seam_flow_free(flow);
    clp_map_free(&ids);
    return count >= LEAST_BORDER_LOADS;
}

/* The driver makes its sub-groups by vectorising. */
static bool may_use_sub_groups(LLVMValueRef kernel)
{
    FOR_FUNCTIONS (function, LLVMGetGlobalParent(kernel))
        if (strstr(ir_name(function), "sub_group"))
            return true;
    return md_of_function(kernel, "intel_reqd_sub_group_size") != NULL;
}

void pass_keep_own_vectors(LLVMValueRef function)
{
    if (!ir_is_kernel(function) || md_of_function(function, "vec_type_hint"))
        return;
    seam_order_blocks(function);
    if (!has_long_border_path(function) || may_use_sub_groups(function))
        return;
    LLVMContextRef context = ir_context_of(function);
    LLVMValueRef type_and_sign[] = {
        LLVMGetUndef(LLVMVectorType(LLVMFloatTypeInContext(context), WIDE_LANES)),
        ir_i32(context, 0)};
    md_attach(function, "vec_type_hint", md_node(context, type_and_sign, CLP_COUNT(type_and_sign)));
}
