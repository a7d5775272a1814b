/* Intel's CPU runtime 2026 turns a kernel's early returns into the bounds of its loop over the
 * work-items. A test of `n - id` gives it a bound in the other direction, and it then reverses
 * later bounds too, even those of the program's other kernels. Those run just the work-items that
 * should have returned. That happens from source too, and the optimiser makes such a test of
 * others.
 *
 * So the test gets the difference by way of a zero that the driver cannot know:
 *
 *     if (n - id < 4) return;   =>   if (((n - id) ^ -(get_global_size(0) == 0)) < 4) return; */
#include "ir/builtins.h"
#include "ir/worklist.h"
#include "legalise/legalise.h"
#include "seam/analyses.h"

/* Adds to `values` what is computed from them, by steps that `is_step` accepts, or else by any. */
static void follow_uses(worklist *values, bool (*is_step)(LLVMValueRef))
{
    for (size_t i = 0; i < values->all.count; i++)
        FOR_USES (use, values->all.items[i])
            if (!is_step || is_step(LLVMGetUser(use)))
                worklist_add(values, LLVMGetUser(use));
}

/* Whether the driver may look through the instruction, on its way from a test to the id. */
static bool is_transparent(LLVMValueRef at)
{
    LLVMOpcode opcode = LLVMGetInstructionOpcode(at);
    return opcode == LLVMAdd || opcode == LLVMSub || opcode == LLVMShl || opcode == LLVMAShr ||
           opcode == LLVMTrunc || opcode == LLVMSExt || opcode == LLVMZExt;
}

static void find_varying(LLVMValueRef function, worklist *varying)
{
    FOR_BODY (at, function) {
        clp_span name = builtin_called_by(at);
        if (clp_span_is(name, "get_global_id") || clp_span_is(name, "get_local_id"))
            worklist_add(varying, at);
    }
    follow_uses(varying, NULL);
}

/* Finds where a varying value is taken from one that all work-items share, and what follows. */
static void find_differences(const worklist *varying, worklist *differences)
{
    for (size_t i = 0; i < varying->all.count; i++) {
        LLVMValueRef at = varying->all.items[i];
        if (LLVMGetInstructionOpcode(at) == LLVMSub && !ir_is_vector(LLVMTypeOf(at)) &&
            !worklist_has(varying, LLVMGetOperand(at, 0)))
            worklist_add(differences, at);
    }
    follow_uses(differences, is_transparent);
}

static void hide_difference(LLVMValueRef test, const worklist *varying, const worklist *differences)
{
    for (unsigned i = 0; i < 2; i++)
        if (worklist_has(differences, LLVMGetOperand(test, i)) &&
            !worklist_has(varying, LLVMGetOperand(test, 1 - i)))
            builtin_hide_operand(test, i);
}

static bool has_effects(LLVMBasicBlockRef block)
{
    FOR_INSTRUCTIONS (at, block)
        if (seam_has_effects(at) && !ir_calls(at, "llvm.assume") && !ir_calls(at, "llvm.lifetime."))
            return true;
    return false;
}

/* A return is early only if no effect comes before it. */
static void hide_in_early_tests(LLVMValueRef function, const worklist *varying,
                                const worklist *differences)
{
    worklist blocks = {0};
    worklist_add(&blocks, LLVMBasicBlockAsValue(LLVMGetEntryBasicBlock(function)));
    for (size_t i = 0; i < blocks.all.count; i++) {
        LLVMBasicBlockRef block = LLVMValueAsBasicBlock(blocks.all.items[i]);
        if (has_effects(block))
            continue;
        FOR_INSTRUCTIONS (at, block)
            if (LLVMIsAICmpInst(at))
                hide_difference(at, varying, differences);
        LLVMValueRef end = LLVMGetBasicBlockTerminator(block);
        for (unsigned k = 0; k < LLVMGetNumSuccessors(end); k++)
            worklist_add(&blocks, LLVMBasicBlockAsValue(LLVMGetSuccessor(end, k)));
    }
    worklist_free(&blocks);
}

void legalise_early_returns(LLVMValueRef function)
{
    worklist varying = {0}, differences = {0};
    find_varying(function, &varying);
    find_differences(&varying, &differences);
    if (differences.all.count)
        hide_in_early_tests(function, &varying, &differences);
    worklist_free(&varying);
    worklist_free(&differences);
}
