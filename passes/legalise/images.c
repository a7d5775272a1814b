/* OpenCL does not let a program choose an image or a sampler, a *handle*, at run time: a call must
 * name the one that it uses. Yet the optimiser joins two calls into one on a *merge* of handles,
 * which is a select or a phi. So each handle gets a number, the merges choose among the numbers,
 * and each use of a merge becomes a switch:
 *
 *   before:  x = read_imagef(c ? first : second, ...);
 *   after:   switch (c ? 0 : 1) {
 *            case 0: x = read_imagef(first, ...); break;
 *            case 1: x = read_imagef(second, ...); break;
 *            } */
#include "base/map.h"
#include "legalise/legalise.h"
#include "optimise/convergence.h"

/* The choices of one function. */
typedef struct {
    ir_values handles;   /* what can be chosen; a handle's number is its index here */
    ir_values merges;    /* the selects and phis of handles, which are all deleted in the end */
    ir_values numbers;   /* for each merge, the select or phi that chooses its number */
    clp_map merge_index; /* from a merge to its index in those two lists */
} choices;

/* Unoptimised code keeps handles in variables, whose types the translator gets wrong. This turns
 * such variables into plain values, and into phis where they were assigned in several places. */
static void promote_variables(LLVMValueRef function)
{
    ir_values variables = {0};
    FOR_INSTRUCTIONS (instruction, LLVMGetEntryBasicBlock(function))
        if (LLVMIsAAllocaInst(instruction) && ir_is_handle(LLVMGetAllocatedType(instruction)))
            ir_push(&variables, instruction);
    seam_promote(variables.items, variables.count);
    ir_values_free(&variables);
}

static bool is_merged_handle(LLVMValueRef value)
{
    return (LLVMIsASelectInst(value) || LLVMIsAPHINode(value)) && ir_is_handle(LLVMTypeOf(value));
}

static bool takes_merged_handle(LLVMValueRef call)
{
    for (unsigned i = 0; i < LLVMGetNumArgOperands(call); i++)
        if (is_merged_handle(LLVMGetOperand(call, i)))
            return true;
    return false;
}

/* All work-items must reach the same call of a function that has a barrier, so that call cannot be
 * repeated in the arms of a switch. It is inlined instead, which leaves the merge to the calls in
 * its body. Returns false if there was no such call to inline. */
static bool inline_a_collective_call(LLVMValueRef function)
{
    FOR_BODY (instruction, function) {
        if (!convergence_is_collective(instruction) || !takes_merged_handle(instruction))
            continue;
        if (seam_inline_call(instruction))
            return true;
    }
    return false;
}

static bool has_merged_handle(LLVMValueRef function)
{
    FOR_BODY (instruction, function)
        if (is_merged_handle(instruction))
            return true;
    return false;
}

/* Lists the merges, so that a select comes after the merges that it uses. */
static void find_merges(choices *c, LLVMValueRef function)
{
    if (!has_merged_handle(function))
        return;
    seam_order_blocks(function);
    FOR_BODY (instruction, function)
        if (is_merged_handle(instruction))
            ir_push(&c->merges, instruction);
}

/* Whether any arm of a switch can get at the handle. It can at an argument or a constant. The call
 * that makes a sampler from a constant may stand in another branch, but the arm can repeat it. */
static bool is_available_anywhere(LLVMValueRef handle)
{
    if (!LLVMIsAInstruction(handle))
        return true;
    return ir_callee(handle) && LLVMGetNumArgOperands(handle) == 1 &&
           LLVMIsConstant(LLVMGetOperand(handle, 0));
}

/* The number of a merge or of a handle. A handle that is new gets the next number. An undefined
 * value may stand for any handle, so it is not listed. */
static LLVMValueRef number_of(choices *c, LLVMValueRef value)
{
    size_t index = 0;
    if (clp_map_get(&c->merge_index, value, &index))
        return c->numbers.items[index];
    while (index < c->handles.count && c->handles.items[index] != value)
        index++;
    if (index == c->handles.count && !LLVMIsUndef(value))
        ir_push(&c->handles, value);
    return ir_i32(ir_context_of(value), (unsigned)index);
}

/* Builds the same choice among numbers. A phi is left with no operands. */
static LLVMValueRef build_number(choices *c, LLVMValueRef merge)
{
    LLVMBuilderRef b = ir_before(merge);
    if (LLVMIsAPHINode(merge))
        return LLVMBuildPhi(b, LLVMInt32TypeInContext(ir_context_of(merge)), "");
    LLVMValueRef no = number_of(c, LLVMGetOperand(merge, IR_SELECT_NO));
    LLVMValueRef yes = number_of(c, LLVMGetOperand(merge, IR_SELECT_YES));
    return LLVMBuildSelect(b, LLVMGetOperand(merge, IR_SELECT_CONDITION), yes, no, "");
}

static void fill_number_phi(choices *c, LLVMValueRef number_phi, LLVMValueRef handle_phi)
{
    for (unsigned i = 0; i < LLVMCountIncoming(handle_phi); i++) {
        LLVMValueRef number = number_of(c, LLVMGetIncomingValue(handle_phi, i));
        LLVMBasicBlockRef from = LLVMGetIncomingBlock(handle_phi, i);
        LLVMAddIncoming(number_phi, &number, &from, 1);
    }
}

/* Repeats each merge on numbers. Phis may form cycles, so their operands are filled in last. */
static void build_numbers(choices *c)
{
    for (size_t i = 0; i < c->merges.count; i++) {
        ir_push(&c->numbers, build_number(c, c->merges.items[i]));
        clp_map_put(&c->merge_index, c->merges.items[i], i);
    }
    for (size_t i = 0; i < c->merges.count; i++)
        if (LLVMIsAPHINode(c->merges.items[i]))
            fill_number_phi(c, c->numbers.items[i], c->merges.items[i]);
}

/* Builds a copy of `user` that has `handle` as its operand `operand`. */
static LLVMValueRef repeat_with_handle(LLVMBuilderRef b, LLVMValueRef user, unsigned operand,
                                       LLVMValueRef handle)
{
    CLP_ASSERT(is_available_anywhere(handle));
    if (LLVMIsAInstruction(handle)) {
        handle = LLVMInstructionClone(handle);
        LLVMInsertIntoBuilder(b, handle);
    }
    LLVMValueRef copy = LLVMInstructionClone(user);
    LLVMSetOperand(copy, operand, handle);
    LLVMInsertIntoBuilder(b, copy);
    return copy;
}

/* Replaces `user`, whose operand `operand` is a merge, with a switch that has an arm for each
 * handle of that type. The first arm is the switch's default. A phi joins the arms' results. */
static void branch_on_handle(choices *c, LLVMValueRef user, unsigned operand)
{
    enum { USUAL_CASE_COUNT = 2 }; /* only a hint for LLVM's allocation */
    LLVMValueRef merge = LLVMGetOperand(user, operand);
    LLVMContextRef context = ir_context_of(merge);
    LLVMBasicBlockRef before = LLVMGetInstructionParent(user);
    LLVMBasicBlockRef after = seam_split_block(user);
    LLVMValueRef result = NULL;
    if (LLVMGetTypeKind(LLVMTypeOf(user)) != LLVMVoidTypeKind)
        result = LLVMBuildPhi(ir_before(user), LLVMTypeOf(user), "");

    LLVMValueRef dispatch = NULL;
    for (unsigned number = 0; number < c->handles.count; number++) {
        LLVMValueRef handle = c->handles.items[number];
        if (LLVMTypeOf(handle) != LLVMTypeOf(merge))
            continue;
        LLVMBasicBlockRef arm = LLVMInsertBasicBlockInContext(context, after, "");
        if (dispatch) {
            LLVMAddCase(dispatch, ir_i32(context, number), arm);
        } else {
            LLVMInstructionEraseFromParent(LLVMGetBasicBlockTerminator(before));
            LLVMValueRef chosen = number_of(c, merge);
            dispatch = LLVMBuildSwitch(ir_at_end(before), chosen, arm, USUAL_CASE_COUNT);
        }
        LLVMBuilderRef b = ir_at_end(arm);
        LLVMValueRef copy = repeat_with_handle(b, user, operand, handle);
        LLVMBuildBr(b, after);
        if (result)
            LLVMAddIncoming(result, &copy, &arm, 1);
    }
    ir_replace(user, result);
}

/* A user of `merge` that is no merge itself, or NULL. */
static LLVMValueRef find_real_user(const choices *c, LLVMValueRef merge)
{
    FOR_USES (use, merge)
        if (!clp_map_get(&c->merge_index, LLVMGetUser(use), NULL))
            return LLVMGetUser(use);
    return NULL;
}

/* Each rewrite changes the merge's list of uses, so the search starts again every time. */
static void rewrite_users(choices *c, LLVMValueRef merge)
{
    for (LLVMValueRef user = find_real_user(c, merge); user; user = find_real_user(c, merge)) {
        unsigned operand = 0;
        while (LLVMGetOperand(user, operand) != merge)
            operand++;
        branch_on_handle(c, user, operand);
    }
}

static bool remove_merges(choices *c, clp_buf *error)
{
    build_numbers(c);
    for (size_t i = 0; i < c->handles.count; i++)
        if (!is_available_anywhere(c->handles.items[i]))
            return ir_fail(error, "an image or sampler is chosen at run time", c->handles.items[i]);
    for (size_t i = 0; i < c->merges.count; i++)
        rewrite_users(c, c->merges.items[i]);
    seam_erase_all(c->merges.items, c->merges.count);
    return true;
}

bool legalise_images(LLVMValueRef function, clp_buf *error)
{
    promote_variables(function);
    while (inline_a_collective_call(function))
        promote_variables(function); /* those of the inlined body */

    choices c = {0};
    find_merges(&c, function);
    bool ok = remove_merges(&c, error);
    ir_values_free(&c.handles);
    ir_values_free(&c.merges);
    ir_values_free(&c.numbers);
    clp_map_free(&c.merge_index);
    return ok;
}
