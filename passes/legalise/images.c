/* Images and samplers: a call must name its own, yet the optimiser merges two calls into one on a
 * select or phi of them. The choice becomes a number, and the call a switch over that number. */
#include "base/map.h"
#include "legalise/legalise.h"
#include "optimise/convergence.h"

typedef struct {
    ir_values handles; /* what can be chosen, by number */
    ir_values merges;  /* the selects and phis of handles, which all go */
    ir_values numbers; /* for each of those, the number that it chooses */
    clp_map merge_index;
} choices;

/* Unoptimised code keeps handles in variables, whose types the translator then gets wrong. */
static void promote_variables(LLVMValueRef function)
{
    ir_values variables = {0};
    FOR_INSTRUCTIONS (at, LLVMGetEntryBasicBlock(function))
        if (LLVMIsAAllocaInst(at) && ir_is_handle(LLVMGetAllocatedType(at)))
            ir_push(&variables, at);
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

/* A function with a barrier in it cannot be called from several arms of a switch, so the choice
 * moves into its body. False when there is no such call. */
static bool inline_a_collective_call(LLVMValueRef function)
{
    FOR_BODY (at, function)
        if (convergence_is_collective(at) && takes_merged_handle(at) && seam_inline_call(at))
            return true;
    return false;
}

/* The call that makes a sampler from a constant may stand in one branch, so it is made again. */
static bool is_available_anywhere(LLVMValueRef handle)
{
    return !LLVMIsAInstruction(handle) ||
           (ir_callee(handle) && LLVMGetNumArgOperands(handle) == 1 &&
            LLVMIsConstant(LLVMGetOperand(handle, 0)));
}

static LLVMValueRef number_of(choices *c, LLVMValueRef value)
{
    LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(value));
    size_t index = 0;
    if (clp_map_get(&c->merge_index, value, &index))
        return c->numbers.items[index];
    while (index < c->handles.count && c->handles.items[index] != value)
        index++;
    if (index == c->handles.count && !LLVMIsUndef(value))
        ir_push(&c->handles, value);
    return ir_i32(context, (unsigned)index);
}

/* Repeats each merge on numbers. Phis may form cycles, so operands are filled in last. */
static void build_numbers(choices *c)
{
    for (size_t i = 0; i < c->merges.count; i++) {
        LLVMValueRef merge = c->merges.items[i];
        LLVMTypeRef type = LLVMInt32TypeInContext(LLVMGetTypeContext(LLVMTypeOf(merge)));
        LLVMBuilderRef b = ir_before(merge);
        ir_push(&c->numbers, LLVMIsAPHINode(merge)
                                 ? LLVMBuildPhi(b, type, "")
                                 : LLVMBuildSelect(b, LLVMGetOperand(merge, 0),
                                                   number_of(c, LLVMGetOperand(merge, 1)),
                                                   number_of(c, LLVMGetOperand(merge, 2)), ""));
        clp_map_put(&c->merge_index, merge, i);
    }
    for (size_t i = 0; i < c->merges.count; i++) {
        LLVMValueRef merge = c->merges.items[i];
        for (unsigned j = 0; LLVMIsAPHINode(merge) && j < LLVMCountIncoming(merge); j++) {
            LLVMValueRef number = number_of(c, LLVMGetIncomingValue(merge, j));
            LLVMBasicBlockRef from = LLVMGetIncomingBlock(merge, j);
            LLVMAddIncoming(c->numbers.items[i], &number, &from, 1);
        }
    }
}

static void branch_on_handle(choices *c, LLVMValueRef user, unsigned operand)
{
    LLVMValueRef merge = LLVMGetOperand(user, operand);
    LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(merge));
    LLVMBasicBlockRef before = LLVMGetInstructionParent(user), after = seam_split_block(user);
    bool has_result = LLVMGetTypeKind(LLVMTypeOf(user)) != LLVMVoidTypeKind;
    LLVMValueRef result = has_result ? LLVMBuildPhi(ir_before(user), LLVMTypeOf(user), "") : NULL;
    LLVMValueRef dispatch = NULL;
    for (unsigned i = 0; i < c->handles.count; i++) {
        LLVMValueRef handle = c->handles.items[i];
        if (LLVMTypeOf(handle) != LLVMTypeOf(merge))
            continue;
        LLVMBasicBlockRef arm = LLVMInsertBasicBlockInContext(context, after, "");
        if (dispatch) {
            LLVMAddCase(dispatch, ir_i32(context, i), arm);
        } else {
            LLVMInstructionEraseFromParent(LLVMGetBasicBlockTerminator(before));
            dispatch = LLVMBuildSwitch(ir_at_end(before), number_of(c, merge), arm, 2);
        }
        LLVMBuilderRef b = ir_at_end(arm);
        if (LLVMIsAInstruction(handle))
            LLVMInsertIntoBuilder(b, handle = LLVMInstructionClone(handle));
        LLVMValueRef copy = LLVMInstructionClone(user);
        LLVMSetOperand(copy, operand, handle);
        LLVMInsertIntoBuilder(b, copy);
        LLVMBuildBr(b, after);
        if (result)
            LLVMAddIncoming(result, &copy, &arm, 1);
    }
    ir_replace(user, result);
}

/* Rewrites one use of `merge` that is no merge itself. False when none is left. */
static bool rewrite_a_use(choices *c, LLVMValueRef merge)
{
    FOR_USES (use, merge) {
        LLVMValueRef user = LLVMGetUser(use);
        if (clp_map_get(&c->merge_index, user, NULL))
            continue;
        unsigned operand = 0;
        while (LLVMGetOperand(user, operand) != merge)
            operand++;
        branch_on_handle(c, user, operand);
        return true;
    }
    return false;
}

bool legalise_images(LLVMValueRef function, clp_buf *error)
{
    choices c = {0};
    do
        promote_variables(function);
    while (inline_a_collective_call(function));
    FOR_BODY (at, function)
        if (is_merged_handle(at)) {
            seam_order_blocks(function);
            break;
        }
    FOR_BODY (at, function)
        if (is_merged_handle(at))
            ir_push(&c.merges, at);
    build_numbers(&c);
    bool ok = true;
    for (size_t i = 0; ok && i < c.handles.count; i++)
        if (!is_available_anywhere(c.handles.items[i]))
            ok = ir_fail(error, "an image or sampler is chosen at run time", c.handles.items[i]);
    for (size_t i = 0; ok && i < c.merges.count; i++)
        while (rewrite_a_use(&c, c.merges.items[i])) {
        }
    if (ok)
        seam_erase_all(c.merges.items, c.merges.count);
    ir_values_free(&c.handles);
    ir_values_free(&c.merges);
    ir_values_free(&c.numbers);
    clp_map_free(&c.merge_index);
    return ok;
}
