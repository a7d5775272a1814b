#include "coarsen/prepare.h"

#include "coarsen/work_items.h"
#include "ir/metadata.h"
#include "legalise/legalise.h"
#include "optimise/effects.h"
#include "seam/addresses.h"
#include "seam/flow.h"

/* The most instructions in a coarsened kernel. Drivers take minutes over more. */
enum { MOST_INSTRUCTIONS = 200000 };
/* Helpers are inlined to this depth, which only recursion is likely to reach. */
enum { MOST_DEPTH = 64 };

/* Rotation lets licm keep a sum in a register, which it does only for a store that is sure to run.
 */
#define SIMPLIFY                                                                                   \
    "sroa,early-cse,instcombine,simplifycfg,loop-simplify,lcssa,"                                  \
    "loop-mssa(licm,loop-rotate,licm),instcombine,simplifycfg"
/* Copies share a stencil's loads only once its loops are gone, so this unrolls as much as -O3. */
#define UNROLL "loop-unroll<O3;no-partial;no-runtime;no-peeling>," SIMPLIFY
#define FINISH "gvn,adce,loop-simplify"

/* Whether the function, or one that it calls, asks about the work-item. */
static bool reaches_work_items(LLVMValueRef function)
{
    ir_values reached = effects_reach(function);
    bool is_found = false;
    for (size_t i = 0; i < reached.count; i++)
        is_found |= work_items_is_function(reached.items[i]);
    ir_values_free(&reached);
    return is_found;
}

static LLVMValueRef helper_called_by(LLVMValueRef at)
{
    LLVMValueRef callee = ir_callee(at);
    return callee && !LLVMIsDeclaration(callee) ? callee : NULL;
}

/* A helper that stays a call is right too, but the copies share nothing inside it. */
static bool is_worth_inlining(LLVMValueRef helper, const limits *limits)
{
    return !ir_has_attribute(helper, "noinline") &&
           ir_function_size(helper) <= limits->inline_threshold;
}

/* Inlines the calls that the kernel has now, while it is small enough. Returns whether it did. */
static bool inline_once(LLVMValueRef kernel, const limits *limits)
{
    ir_values calls = {0};
    FOR_BODY (at, kernel) {
        LLVMValueRef helper = helper_called_by(at);
        if (helper && (is_worth_inlining(helper, limits) || reaches_work_items(helper)))
            ir_push(&calls, at);
    }
    size_t size = ir_function_size(kernel);
    bool has_inlined = false;
    for (size_t i = 0; i < calls.count && size <= MOST_INSTRUCTIONS; i++) {
        size += ir_function_size(ir_callee(calls.items[i]));
        has_inlined |= seam_inline_call(calls.items[i]);
    }
    ir_values_free(&calls);
    return has_inlined;
}

/* False if a helper that asks about the work-item is left. */
static bool inline_helpers(LLVMValueRef kernel, const limits *limits)
{
    for (unsigned depth = 0; depth < MOST_DEPTH; depth++)
        if (!inline_once(kernel, limits))
            break;
    FOR_BODY (at, kernel)
        if (helper_called_by(at) && reaches_work_items(helper_called_by(at)))
            return false;
    return true;
}

/* These passes run outside the pipeline, whose hooks keep the limits. So with any limit on
 * unrolling, all of that is left to the pipeline. */
static void simplify(LLVMValueRef kernel, const limits *limits)
{
    seam_run_passes(kernel, SIMPLIFY);
    if (!unroll_limit_exists(limits))
        seam_run_passes(kernel, UNROLL);
    seam_give_loops_one_entry(kernel);
    seam_run_passes(kernel, FINISH);
}

/* Drops what describes one work-item, and would be wrong where several run in step: where its
 * variables are, for a debugger, and the scopes of an inlined helper's `restrict`. */
static void drop_descriptions(LLVMValueRef kernel)
{
    LLVMContextRef context = ir_context_of(kernel);
    FOR_BODY_DELETING (at, kernel) {
        if (ir_calls(at, "llvm.dbg.") || ir_calls(at, "llvm.experimental.noalias.scope.decl")) {
            LLVMInstructionEraseFromParent(at);
            continue;
        }
        LLVMSetMetadata(at, md_kind(context, "alias.scope"), NULL);
        LLVMSetMetadata(at, md_kind(context, "noalias"), NULL);
    }
}

void prepare_one_return(LLVMValueRef kernel)
{
    LLVMBasicBlockRef last = LLVMAppendBasicBlockInContext(ir_context_of(kernel), kernel, "");
    FOR_BLOCKS (block, kernel) {
        LLVMValueRef end = LLVMGetBasicBlockTerminator(block);
        if (block == last || LLVMGetNumSuccessors(end))
            continue;
        LLVMBuildBr(ir_before(end), last);
        LLVMInstructionEraseFromParent(end);
    }
    LLVMBuildRetVoid(ir_at_end(last));
}

static bool has_endless_loop(LLVMValueRef kernel)
{
    seam_flow *flow = seam_flow_new(kernel);
    bool ends =
        seam_flow_leads_to(flow, LLVMGetEntryBasicBlock(kernel), LLVMGetLastBasicBlock(kernel));
    seam_flow_free(flow);
    return !ends;
}

const char *prepare_kernel(LLVMValueRef kernel, uint64_t copies, const limits *limits)
{
    static const char too_large[] = "its code would grow past 200,000 instructions";
    const char *why = effects_why_apart(kernel);
    if (why)
        return why;
    if (!inline_helpers(kernel, limits))
        return too_large;
    seam_run_passes(kernel, "sroa");
    legalise_arguments(kernel); /* each copy writes to a struct of its own */
    simplify(kernel, limits);
    if (ir_function_size(kernel) * copies > MOST_INSTRUCTIONS)
        return too_large;

    seam_restore_sums(kernel);
    seam_order_blocks(kernel);
    drop_descriptions(kernel);
    work_items_spell_out(kernel);
    prepare_one_return(kernel);
    return has_endless_loop(kernel) ? "it has a loop that never ends" : NULL;
}
