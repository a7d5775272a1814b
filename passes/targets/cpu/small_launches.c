/* While the id in mad24(id, 4, offset) is cut to 24 bits, a vectoriser cannot tell that
 * neighbouring work-items access neighbouring memory, and fetches each element by itself. The cut
 * does nothing unless the launch is millions of work-items wide, but a compile does not know the
 * launch. So the kernel gets its body twice:
 *
 *     if (id >= columns) return;
 *     if (every such factor fits, in all work-items) the body without those cuts
 *     else the body as it was
 *
 * The test is the same for all work-items, so it costs no masks, and the bodies may have barriers.
 * It comes after the early returns, which Intel's CPU runtime turns into the bounds of its loop
 * over the work-items only if they come first. */
#include "ir/builtins.h"
#include "ir/metadata.h"
#include "seam/analyses.h"
#include "seam/flow.h"
#include "targets/cpu/cpu.h"
#include "targets/cpu/magnitudes.h"

/* Past this many instructions, the second body costs the driver too much time to compile. */
enum { LARGEST_KERNEL = 3000 };
enum { FACTOR_LIMIT = 1 << (CUT_BITS - 1) };

static bool only_returns(LLVMBasicBlockRef block)
{
    return LLVMIsAReturnInst(LLVMGetFirstInstruction(block)) != NULL;
}

/* For a block that has no effect, and then either returns or goes on: where it goes on. For any
 * other block, NULL. */
static LLVMBasicBlockRef after_early_return(LLVMBasicBlockRef block)
{
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(block);
    if (!LLVMIsABranchInst(branch) || !LLVMIsConditional(branch))
        return NULL;
    FOR_INSTRUCTIONS (at, block)
        if (seam_has_effects(at) && !ir_calls(at, "llvm.assume") && !ir_calls(at, "llvm.lifetime."))
            return NULL;
    LLVMBasicBlockRef yes = LLVMGetSuccessor(branch, 0), no = LLVMGetSuccessor(branch, 1);
    if (only_returns(yes) == only_returns(no))
        return NULL;
    LLVMBasicBlockRef next = only_returns(yes) ? no : yes;
    bool has_other_entry = LLVMGetNextUse(LLVMGetFirstUse(LLVMBasicBlockAsValue(next))) != NULL;
    return has_other_entry || LLVMIsAPHINode(LLVMGetFirstInstruction(next)) ? NULL : next;
}

static LLVMValueRef after_variables(LLVMBasicBlockRef block)
{
    LLVMValueRef at = LLVMGetFirstInstruction(block);
    while (LLVMIsAAllocaInst(at))
        at = LLVMGetNextInstruction(at);
    return at;
}

/* Builds, before `place`, the test that the id fits, and so do the factors which follow it. Their
 * cuts, and the calls that give the id, go into `tested`. It is NULL if there is no such factor. */
static LLVMValueRef build_test(LLVMValueRef place, ir_values *tested)
{
    magnitudes *m = magnitudes_new(place);
    LLVMValueRef all_fit = NULL;
    bool tests_cut = false;
    FOR_BODY (at, ir_function_of(place)) {
        LLVMValueRef value = is_id(at) ? at : cut_factor(at);
        magnitude size = value ? magnitude_of(m, value) : (magnitude){0};
        if (!size.follows_id)
            continue;
        LLVMBuilderRef b = ir_before(place);
        LLVMValueRef limit = ir_int(LLVMTypeOf(size.bound), FACTOR_LIMIT);
        LLVMValueRef fits = LLVMBuildICmp(b, LLVMIntULT, size.bound, limit, "");
        all_fit = all_fit ? LLVMBuildAnd(b, all_fit, fits, "") : fits;
        ir_push(tested, at);
        if (cut_factor(at))
            tests_cut = true;
    }
    magnitudes_free(m);
    return tests_cut ? all_fit : NULL;
}

/* The copy is entered only by work-items that have passed the first `count` early returns. */
static void drop_early_returns(LLVMBasicBlockRef block, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        LLVMBasicBlockRef next = after_early_return(block);
        CLP_ASSERT(next);
        ir_replace(LLVMGetBasicBlockTerminator(block), NULL);
        LLVMBuildBr(ir_at_end(block), next);
        block = next;
    }
}

static void add_idle_fence(LLVMValueRef before)
{
    LLVMContextRef context = ir_context_of(before);
    LLVMValueRef no_memory = ir_i32(context, 0), never = builtin_hidden_false(before);
    LLVMBasicBlockRef first = LLVMGetInstructionParent(before);
    LLVMValueRef fence = builtin_call_mangled(ir_before(before), "_Z9mem_fencej",
                                              LLVMVoidTypeInContext(context), &no_memory, 1);
    LLVMBasicBlockRef fenced = seam_split_block(fence), last = seam_split_block(before);
    ir_replace(LLVMGetBasicBlockTerminator(first), NULL);
    LLVMBuildCondBr(ir_at_end(first), never, fenced, last);
}

/* The driver's optimiser would merge the like ends of the two bodies, and gather from whichever
 * addresses they give. So the slow body, which starts at `slow`, ends with a fence that never runs.
 */
static void end_apart(LLVMBasicBlockRef slow)
{
    LLVMValueRef kernel = LLVMGetBasicBlockParent(slow);
    seam_flow *flow = seam_flow_new(kernel);
    ir_values ends = {0};
    FOR_BODY (at, kernel)
        if (LLVMIsAReturnInst(at) && seam_flow_dominates(flow, LLVMGetFirstInstruction(slow), at))
            ir_push(&ends, at);
    seam_flow_free(flow);
    for (size_t i = 0; i < ends.count; i++)
        add_idle_fence(ends.items[i]);
    ir_values_free(&ends);
}

/* For the fast body's copy of an instruction that the test has shown to fit. */
static void note_fit(LLVMValueRef at)
{
    if (cut_factor(at)) {
        ir_replace(at, cut_factor(at));
        return;
    }
    CLP_ASSERT(is_id(at));
    LLVMContextRef context = ir_context_of(at);
    LLVMValueRef range[] = {ir_int(LLVMTypeOf(at), 0), ir_int(LLVMTypeOf(at), FACTOR_LIMIT)};
    LLVMSetMetadata(at, md_kind(context, "range"), md_node(context, range, CLP_COUNT(range)));
}

/* Branches at `place` to one of two copies, of which the fast one lacks the cuts. That one starts
 * again from the kernel's start, since a cut may stand before an early return. */
static void branch_to_copies(LLVMValueRef place, LLVMValueRef all_fit, size_t early_returns,
                             ir_values *tested)
{
    /* The variables stay in the first block, and serve both bodies. */
    LLVMValueRef kernel = ir_function_of(place);
    LLVMBasicBlockRef body = seam_split_block(after_variables(LLVMGetEntryBasicBlock(kernel)));
    LLVMBasicBlockRef fast = seam_copy_blocks(body, tested->items, tested->count);
    drop_early_returns(fast, early_returns);
    for (size_t i = 0; i < tested->count; i++)
        note_fit(tested->items[i]);

    LLVMBasicBlockRef testing = LLVMGetInstructionParent(place);
    LLVMBasicBlockRef slow = seam_copy_blocks(seam_split_block(place), NULL, 0);
    ir_replace(LLVMGetBasicBlockTerminator(testing), NULL);
    LLVMBuildCondBr(ir_at_end(testing), all_fit, fast, slow);
    seam_order_blocks(kernel);
    end_apart(slow);
}

/* A kernel with wide vectors of its own may lose, if the driver then finds it worth vectorising. */
static bool may_gain(LLVMValueRef kernel)
{
    bool has_cut = false;
    FOR_BODY (at, kernel) {
        if (loads_wide_vector(at))
            return false;
        if (cut_factor(at))
            has_cut = true;
    }
    return has_cut && ir_function_size(kernel) <= LARGEST_KERNEL;
}

/* A kernel that another one calls may get other arguments in each work-item. The test would then
 * part a group between the two bodies, and their barriers. */
static bool is_called(LLVMValueRef kernel)
{
    ir_values calls = ir_calls_of(kernel);
    bool has_calls = calls.count > 0;
    ir_values_free(&calls);
    return has_calls;
}

void pass_version_cuts(LLVMValueRef function)
{
    if (!ir_is_kernel(function) || is_called(function) || !may_gain(function))
        return;
    seam_order_blocks(function);
    drop_needless_cuts(function);
    LLVMBasicBlockRef last = LLVMGetEntryBasicBlock(function);
    size_t early_returns = 0;
    for (; after_early_return(last); last = after_early_return(last))
        early_returns++;

    ir_values tested = {0};
    LLVMValueRef place = after_variables(last);
    LLVMValueRef all_fit = build_test(place, &tested);
    if (all_fit)
        branch_to_copies(place, all_fit, early_returns, &tested);
    ir_sweep(function);
    ir_values_free(&tested);
}
