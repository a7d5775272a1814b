/* Intel's CPU runtime 2026 turns a kernel's early returns into the bounds of its loop over the
 * work-items, and gets three kinds of test wrong, from source too:
 *
 * - A test of `n - id` gives a bound in the other direction. The driver then reverses later bounds
 *   too, even in other kernels, which so run just the work-items that should have returned.
 * - Where only `id == n` goes on, it puts n in place of the id. That crashes it if the id is asked
 *   for in two places, and gives wrong values if the condition has other parts.
 * - It looks through the shifts that cut an int to fewer bits, and can then get wrong bounds.
 *
 * The optimiser makes these shapes of harmless ones. So such a test gets its operand by way of a
 * zero that the driver cannot know:
 *
 *     if (n - id < 4) return;   =>   if (((n - id) ^ zero) + zero < 4) return; */
#include "ir/builtins.h"
#include "ir/worklist.h"
#include "legalise/legalise.h"
#include "seam/analyses.h"

typedef struct {
    worklist varying; /* all that depends on an id */
    worklist ids;     /* the ids, and what transparent steps make of them */
    worklist misread; /* differences and cuts, and what such steps make of them */
    bool repeats_id;  /* two calls ask for the same id */
} survey;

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

/* With 64 bits, such a shift is how LLVM widens an int, which the driver gets right. */
static bool is_cut(LLVMValueRef at)
{
    enum { INT_BITS = 32 };
    return LLVMGetInstructionOpcode(at) == LLVMAShr && ir_int_bits(LLVMTypeOf(at)) == INT_BITS;
}

static void note_id(survey *s, LLVMValueRef call)
{
    for (size_t i = 0; !s->repeats_id && i < s->ids.all.count; i++) {
        LLVMValueRef earlier = s->ids.all.items[i];
        s->repeats_id = ir_callee(earlier) == ir_callee(call) &&
                        LLVMGetOperand(earlier, 0) == LLVMGetOperand(call, 0);
    }
    worklist_add(&s->ids, call);
    worklist_add(&s->varying, call);
}

static survey survey_of(LLVMValueRef function)
{
    survey s = {0};
    FOR_BODY (at, function) {
        clp_span name = builtin_called_by(at);
        if (clp_span_is(name, "get_global_id") || clp_span_is(name, "get_local_id"))
            note_id(&s, at);
    }
    follow_uses(&s.varying, NULL);
    follow_uses(&s.ids, is_transparent);
    for (size_t i = 0; i < s.varying.all.count; i++) {
        LLVMValueRef at = s.varying.all.items[i];
        if (LLVMGetInstructionOpcode(at) == LLVMSub && !ir_is_vector(LLVMTypeOf(at)) &&
            !worklist_has(&s.varying, LLVMGetOperand(at, 0)))
            worklist_add(&s.misread, at);
    }
    for (size_t i = 0; i < s.ids.all.count; i++)
        if (is_cut(s.ids.all.items[i]))
            worklist_add(&s.misread, s.ids.all.items[i]);
    follow_uses(&s.misread, is_transparent);
    return s;
}

static bool has_effects(LLVMBasicBlockRef block)
{
    FOR_INSTRUCTIONS (at, block)
        if (seam_has_effects(at) && !ir_calls(at, "llvm.assume") && !ir_calls(at, "llvm.lifetime."))
            return true;
    return false;
}

static bool just_returns(LLVMBasicBlockRef block)
{
    return LLVMIsAReturnInst(LLVMGetBasicBlockTerminator(block)) && !has_effects(block);
}

/* Mends one part of a branch's condition. The test `singles_out` would let one work-item go on. */
static void mend_test(const survey *s, LLVMValueRef test, LLVMIntPredicate singles_out,
                      bool is_whole_condition)
{
    bool may_lose_id =
        LLVMGetICmpPredicate(test) == singles_out && (s->repeats_id || !is_whole_condition);
    for (unsigned i = 0; i < 2; i++) {
        LLVMValueRef operand = LLVMGetOperand(test, i);
        if (worklist_has(&s->varying, LLVMGetOperand(test, 1 - i)))
            continue;
        if (worklist_has(&s->misread, operand) || (may_lose_id && worklist_has(&s->ids, operand)))
            builtin_hide_operand(test, i);
    }
}

static void mend_branch(const survey *s, LLVMValueRef branch)
{
    if (!LLVMIsABranchInst(branch) || !LLVMIsConditional(branch))
        return;
    bool returns_if_true = just_returns(LLVMGetSuccessor(branch, 0));
    if (!returns_if_true && !just_returns(LLVMGetSuccessor(branch, 1)))
        return;
    worklist parts = {0};
    worklist_add(&parts, LLVMGetCondition(branch));
    for (size_t i = 0; i < parts.all.count; i++) {
        LLVMValueRef part = parts.all.items[i];
        if (LLVMIsAICmpInst(part))
            mend_test(s, part, returns_if_true ? LLVMIntNE : LLVMIntEQ, i == 0);
        else if (LLVMIsABinaryOperator(part) || LLVMIsASelectInst(part))
            for (unsigned k = 0; k < ir_operand_count(part); k++)
                worklist_add(&parts, LLVMGetOperand(part, k));
    }
    worklist_free(&parts);
}

/* A return is early only if no effect comes before it. */
void legalise_early_returns(LLVMValueRef function)
{
    survey s = survey_of(function);
    worklist blocks = {0};
    worklist_add(&blocks, LLVMBasicBlockAsValue(LLVMGetEntryBasicBlock(function)));
    for (size_t i = 0; i < blocks.all.count; i++) {
        LLVMBasicBlockRef block = LLVMValueAsBasicBlock(blocks.all.items[i]);
        if (has_effects(block))
            continue;
        LLVMValueRef end = LLVMGetBasicBlockTerminator(block);
        mend_branch(&s, end);
        for (unsigned k = 0; k < LLVMGetNumSuccessors(end); k++)
            worklist_add(&blocks, LLVMBasicBlockAsValue(LLVMGetSuccessor(end, k)));
    }
    worklist_free(&blocks);
    worklist_free(&s.varying);
    worklist_free(&s.ids);
    worklist_free(&s.misread);
}
