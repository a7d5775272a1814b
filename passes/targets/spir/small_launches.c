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
#include "seam/analyses.h"
#include "seam/flow.h"
#include "targets/spir/expand.h"
#include "targets/spir/magnitudes.h"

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

/* Builds, before `place`, the test that the factors which follow the id all fit, and lists their
 * cuts. It is NULL if there is no such factor. */
static LLVMValueRef build_test(LLVMValueRef place, ir_values *cuts)
{
    magnitudes *m = magnitudes_new(place);
    LLVMValueRef all_fit = NULL;
    FOR_BODY (at, ir_function_of(place)) {
        magnitude factor = cut_factor(at) ? magnitude_of(m, cut_factor(at)) : (magnitude){0};
        if (!factor.follows_id)
            continue;
        LLVMBuilderRef b = ir_before(place);
        LLVMValueRef limit = LLVMConstReal(LLVMTypeOf(factor.bound), FACTOR_LIMIT);
        LLVMValueRef fits = LLVMBuildFCmp(b, LLVMRealOLT, factor.bound, limit, "");
        all_fit = all_fit ? LLVMBuildAnd(b, all_fit, fits, "") : fits;
        ir_push(cuts, at);
    }
    magnitudes_free(m);
    return all_fit;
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

/* Adds a copy of the whole kernel that lacks the cuts, and branches to it before `place`. */
static void add_fast_body(LLVMValueRef place, LLVMValueRef all_fit, size_t early_returns,
                          ir_values *cuts)
{
    /* The variables stay in the first block, and serve both bodies. */
    LLVMBasicBlockRef first = LLVMGetEntryBasicBlock(ir_function_of(place));
    LLVMBasicBlockRef body = seam_split_block(after_variables(first));
    LLVMBasicBlockRef fast = seam_copy_blocks(body, cuts->items, cuts->count);
    drop_early_returns(fast, early_returns);
    for (size_t i = 0; i < cuts->count; i++)
        ir_replace(cuts->items[i], cut_factor(cuts->items[i]));

    LLVMBasicBlockRef testing = LLVMGetInstructionParent(place);
    LLVMBasicBlockRef slow = seam_split_block(place);
    ir_replace(LLVMGetBasicBlockTerminator(testing), NULL);
    LLVMBuildCondBr(ir_at_end(testing), all_fit, fast, slow);
}

static bool has_cut(LLVMValueRef function)
{
    FOR_BODY (at, function)
        if (cut_factor(at))
            return true;
    return false;
}

void pass_version_cuts(LLVMValueRef function)
{
    if (!ir_is_kernel(function) || !has_cut(function) ||
        ir_function_size(function) > LARGEST_KERNEL)
        return;
    seam_order_blocks(function);
    drop_needless_cuts(function);
    LLVMBasicBlockRef last = LLVMGetEntryBasicBlock(function);
    size_t early_returns = 0;
    for (; after_early_return(last); last = after_early_return(last))
        early_returns++;

    ir_values cuts = {0};
    LLVMValueRef place = after_variables(last);
    LLVMValueRef all_fit = build_test(place, &cuts);
    if (all_fit)
        add_fast_body(place, all_fit, early_returns, &cuts);
    ir_sweep(function);
    ir_values_free(&cuts);
}
