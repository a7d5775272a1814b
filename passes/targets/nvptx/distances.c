/* LLVM 22 knows the ways to write the distance of two unsigned numbers. Where it can tell which is
 * the greater, it takes abs(a - b), which is wrong for a distance that has its top bit set. */
#include "targets/nvptx/mends.h"
#include "targets/nvptx/nvptx.h"

static bool is_difference(LLVMValueRef value)
{
    return LLVMGetInstructionOpcode(value) == LLVMSub;
}

static bool is_chosen_by_sign(LLVMValueRef difference, bool is_widened)
{
    FOR_USES (use, difference) {
        LLVMValueRef user = LLVMGetUser(use);
        if (is_widened && (LLVMIsASelectInst(user) || ir_calls(user, "llvm.abs.")))
            return true;
        if (LLVMIsASelectInst(user) && is_difference(LLVMGetOperand(user, 1)) &&
            is_difference(LLVMGetOperand(user, 2)))
            return true;
    }
    return false;
}

static bool may_start_distance(LLVMValueRef at, unsigned index)
{
    if (index != 0 || !is_difference(at) || !nvptx_can_hide(at))
        return false;
    LLVMValueRef left = LLVMGetOperand(at, 0), right = LLVMGetOperand(at, 1);
    if (ir_calls(left, "llvm.umax.") || (LLVMIsASelectInst(left) && LLVMIsASelectInst(right)))
        return true;
    return is_chosen_by_sign(at, LLVMIsAZExtInst(left) && LLVMIsAZExtInst(right));
}

void nvptx_hide_distances(LLVMValueRef function)
{
    gpu_veil_operands(function, may_start_distance, nvptx_hide);
}
