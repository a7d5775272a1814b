/* Intel's CPU runtime 2026 can compute id * 3 as if every vector of work-items were the group's
 * first. It does so, from source too, only where a kernel both negates its id, as in n - 1 - id,
 * and multiplies it by a constant that is no power of two. Mirroring an image of three channels is
 * such a kernel, once its mad24 is a plain product.
 *
 * In such a function, the negation gets the id by way of a zero that the driver cannot know:
 *
 *     n - 1 - id   =>   n - 1 - (id ^ (get_global_size(0) == 0)) */
#include "ir/builtins.h"
#include "targets/spir/expand.h"

/* How many sums and casts may lie between a call that gives the id and its use. */
enum { MOST_STEPS = 5 };

static bool is_complement(LLVMValueRef at)
{
    return LLVMGetInstructionOpcode(at) == LLVMXor &&
           LLVMGetOperand(at, 1) == ir_int(LLVMTypeOf(at), -1);
}

/* The call for the id in dimension 0 from which sums, casts and cuts lead to the value, or NULL. */
static LLVMValueRef id_under(LLVMValueRef value, unsigned steps)
{
    if (!LLVMIsAInstruction(value))
        return NULL;
    clp_span name = builtin_called_by(value);
    if (clp_span_is(name, "get_global_id") || clp_span_is(name, "get_local_id"))
        return LLVMIsNull(LLVMGetOperand(value, 0)) ? value : NULL;
    LLVMOpcode opcode = LLVMGetInstructionOpcode(value);
    bool is_step = opcode == LLVMAdd || opcode == LLVMSub || opcode == LLVMTrunc ||
                   is_complement(value) || cut_factor(value);
    LLVMValueRef id = NULL;
    for (unsigned i = 0; is_step && steps && !id && i < ir_input_count(value); i++)
        id = id_under(LLVMGetOperand(value, i), steps - 1);
    return id;
}

static bool multiplies_id(LLVMValueRef function)
{
    FOR_BODY (at, function) {
        if (LLVMGetInstructionOpcode(at) != LLVMMul)
            continue;
        LLVMValueRef factor = LLVMGetOperand(at, 1);
        if (LLVMIsAConstantInt(factor) && !ir_is_power_of_two(factor) &&
            id_under(LLVMGetOperand(at, 0), MOST_STEPS))
            return true;
    }
    return false;
}

static void hide_if_id(LLVMValueRef at, unsigned index)
{
    LLVMValueRef value = LLVMGetOperand(at, index), id = id_under(value, MOST_STEPS);
    if (!id)
        return;
    LLVMBuilderRef b = ir_before(at);
    LLVMValueRef dimension = LLVMGetOperand(id, 0);
    LLVMValueRef size =
        builtin_call_mangled(b, "_Z15get_global_sizej", LLVMTypeOf(id), &dimension, 1);
    seam_mark_pure(ir_callee(size));
    LLVMValueRef zero = LLVMBuildZExt(b, LLVMBuildIsNull(b, size, ""), LLVMTypeOf(value), "");
    LLVMSetOperand(at, index, LLVMBuildXor(b, value, zero, ""));
}

void pass_hide_negated_ids(LLVMValueRef function)
{
    enum { COMPLEMENTED = 0, SUBTRACTED = 1 };
    if (!multiplies_id(function))
        return;
    FOR_BODY (at, function) {
        if (is_complement(at))
            hide_if_id(at, COMPLEMENTED);
        else if (LLVMGetInstructionOpcode(at) == LLVMSub)
            hide_if_id(at, SUBTRACTED);
    }
}
