/* LLVM 22's back end recognises the usual ways to write the distance between two unsigned numbers:
 *
 *     max(a, b) - min(a, b)        a > b ? a - b : b - a        abs((long)a - (long)b)
 *
 * Where it can tell which number is the greater, it writes abs(a - b), which is wrong for a
 * distance that has its top bit set. This mend hides the left operand of each subtraction that may
 * belong to one of those shapes, so that the back end does not recognise it. */
#include "targets/nvptx/mends.h"
#include "targets/nvptx/nvptx.h"

static bool is_difference(LLVMValueRef value)
{
    return LLVMGetInstructionOpcode(value) == LLVMSub;
}

/* Whether a select chooses between this difference and another. A difference of two widened
 * numbers has a true sign, so for such a one any select or abs counts. */
static bool is_chosen_by_sign(LLVMValueRef difference, bool is_widened)
{
    enum { IF_TRUE = 1, IF_FALSE = 2 }; /* the operands of a select */
    FOR_USES (use, difference) {
        LLVMValueRef user = LLVMGetUser(use);
        if (is_widened && (LLVMIsASelectInst(user) || ir_calls(user, "llvm.abs.")))
            return true;
        if (LLVMIsASelectInst(user) && is_difference(LLVMGetOperand(user, IF_TRUE)) &&
            is_difference(LLVMGetOperand(user, IF_FALSE)))
            return true;
    }
    return false;
}

static bool may_start_distance(LLVMValueRef at, unsigned index)
{
    if (index != 0 || !is_difference(at) || !nvptx_can_hide(at))
        return false;
    LLVMValueRef left = LLVMGetOperand(at, 0);
    LLVMValueRef right = LLVMGetOperand(at, 1);
    bool may_be_max_less_min =
        ir_calls(left, "llvm.umax.") || (LLVMIsASelectInst(left) && LLVMIsASelectInst(right));
    bool is_widened = LLVMIsAZExtInst(left) && LLVMIsAZExtInst(right);
    return may_be_max_less_min || is_chosen_by_sign(at, is_widened);
}

void nvptx_hide_distances(LLVMValueRef function)
{
    gpu_veil_operands(function, may_start_distance, nvptx_hide);
}
