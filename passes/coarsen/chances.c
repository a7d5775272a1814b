#include "coarsen/chances.h"

#include "coarsen/divergence.h"
#include "coarsen/prepare.h"
#include "coarsen/work_items.h"
#include "format/signature.h"
#include "ir/builtins.h"
#include "ir/signatures.h"
#include "optimise/alignment.h"
#include "optimise/effects.h"
#include "seam/analyses.h"
#include "seam/flow.h"

/* Whether the instruction reads a buffer or an image. */
static bool is_read(LLVMValueRef at)
{
    if (LLVMIsALoadInst(at))
        return ir_space(LLVMGetOperand(at, IR_LOAD_POINTER)) != IR_PRIVATE;
    return builtin_called_by(at).size && seam_reads_memory(at) && !seam_has_effects(at);
}

static bool shares_loads(LLVMValueRef kernel, const seam_flow *flow, const divergence *found)
{
    FOR_BODY (at, kernel)
        if (is_read(at) && !worklist_has(&found->varying, at) &&
            seam_flow_loop(flow, LLVMGetInstructionParent(at)))
            return true;
    return false;
}

/* Whether a read that the copies make in step depends on the value. */
static bool leads_to_read(LLVMValueRef value, const divergence *found)
{
    worklist users = {0};
    bool is_found = false;
    worklist_add(&users, value);
    for (size_t i = 0; !is_found && i < users.all.count; i++) {
        LLVMValueRef at = users.all.items[i];
        is_found = is_read(at) && !divergence_region_of(found, LLVMGetInstructionParent(at));
        FOR_USES (use, at)
            worklist_add(&users, LLVMGetUser(use));
    }
    worklist_free(&users);
    return is_found;
}

/* Whether the value is a constant or a loop's counter, as the steps of a stencil are. */
static bool is_step(LLVMValueRef value)
{
    while (LLVMIsACastInst(value))
        value = LLVMGetOperand(value, 0);
    return LLVMIsAConstantInt(value) || LLVMIsAPHINode(value);
}

/* Of two integers, or of a pointer and an index. */
static bool is_sum(LLVMValueRef at)
{
    if (LLVMIsAGetElementPtrInst(at))
        return ir_operand_count(at) == IR_GEP_INNER_INDEXES;
    return LLVMGetInstructionOpcode(at) == LLVMAdd || LLVMGetInstructionOpcode(at) == LLVMSub;
}

/* The optimiser narrows an id to an int by way of two shifts by 32. */
static bool keeps_distance(LLVMValueRef at)
{
    enum { INT_BITS = 32 };
    LLVMOpcode opcode = LLVMGetInstructionOpcode(at);
    if (opcode == LLVMShl || opcode == LLVMAShr)
        return LLVMGetOperand(at, 1) == ir_int(LLVMTypeOf(at), INT_BITS);
    return LLVMIsACastInst(at) || is_sum(at);
}

/* Looks for a read at an id plus a step. One work-item's i + 1 is then its neighbour's i. */
static bool overlaps_loads(const ir_values *ids, const divergence *found)
{
    worklist places = {0}; /* values that differ by one between neighbours */
    bool is_found = false;
    for (size_t i = 0; i < ids->count; i++)
        worklist_add(&places, ids->items[i]);
    for (size_t i = 0; !is_found && i < places.all.count; i++) {
        LLVMValueRef at = places.all.items[i];
        if (is_sum(at) && (is_step(LLVMGetOperand(at, 0)) || is_step(LLVMGetOperand(at, 1))))
            is_found = leads_to_read(at, found);
        FOR_USES (use, at)
            if (keeps_distance(LLVMGetUser(use)))
                worklist_add(&places, LLVMGetUser(use));
    }
    worklist_free(&places);
    return is_found;
}

static void describe_dimension(LLVMValueRef kernel, unsigned dimension, clp_buf *words)
{
    ir_values ids = work_items_ids(kernel, dimension);
    if (!ids.count)
        return;
    seam_flow *flow = seam_flow_new(kernel);
    divergence found = divergence_find(kernel, dimension, &ids);
    if (!found.is_never_in_step && shares_loads(kernel, flow, &found))
        clp_buf_printf(words, " " CLP_SHARES_LOADS ":%u", dimension);
    if (!found.is_never_in_step && overlaps_loads(&ids, &found))
        clp_buf_printf(words, " " CLP_OVERLAPS_LOADS ":%u", dimension);
    divergence_free(&found);
    seam_flow_free(flow);
    ir_values_free(&ids);
}

/* This changes the kernel, so it is given a clone. */
static void describe_chances(LLVMValueRef kernel, clp_buf *words)
{
    enum { FEWEST_COPIES = 2 };
    if (effects_may_show_order(kernel) || prepare_kernel(kernel, FEWEST_COPIES, &NO_LIMITS)) {
        seam_run_passes(kernel, "sroa,instcombine");
    } else {
        clp_buf_puts(words, " " CLP_MAY_COARSEN);
        for (unsigned d = 0; d < DIMENSIONS; d++)
            describe_dimension(kernel, d, words);
    }
    if (alignment_may_gain(kernel))
        clp_buf_puts(words, " " CLP_WALKS_MEMORY);
}

void chances_note(LLVMModuleRef module)
{
    LLVMModuleRef clone = LLVMCloneModule(module);
    FOR_FUNCTIONS (kernel, module) {
        clp_span effects = ir_text_attribute(kernel, EFFECTS_ATTRIBUTE);
        if (!effects.size)
            continue;
        clp_buf words = {0};
        clp_buf_add(&words, effects.data, effects.size);
        describe_chances(LLVMGetNamedFunction(clone, ir_name(kernel)), &words);
        ir_set_text_attribute(kernel, EFFECTS_ATTRIBUTE, words.data);
        clp_buf_free(&words);
    }
    LLVMDisposeModule(clone);
}
