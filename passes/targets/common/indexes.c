/* Both GPUs' back ends pull the constants out of an index, to add them to the address at the end.
 * They also pull them through a cast that widens, even where that changes the value:
 *
 *     p[(char)(c + 100)]   the sum wraps, or is cut, before it is widened
 *     p[b - (a + 3u)]      LLVM 15 widens the -3 with zeros
 *
 * So this file follows each index as the back ends do. It freezes a value that must not be taken
 * apart, and drops the `nuw` flag from a subtraction that is widened. */
#include "base/map.h"
#include "targets/common/mends.h"

static bool is_sum(LLVMValueRef value)
{
    LLVMOpcode opcode = LLVMGetInstructionOpcode(value);
    return opcode == LLVMAdd || opcode == LLVMSub || opcode == LLVMOr || opcode == LLVMXor;
}

static bool is_widening(LLVMValueRef value)
{
    return LLVMGetInstructionOpcode(value) == LLVMSExt ||
           LLVMGetInstructionOpcode(value) == LLVMZExt;
}

/* Whether the back ends look into this instruction's operands for a constant. */
static bool is_followed(LLVMValueRef value)
{
    return is_sum(value) || is_widening(value) || LLVMGetInstructionOpcode(value) == LLVMTrunc;
}

/* Whether the back ends may find a constant in `value`. Past `depth` steps, the answer is yes. */
static bool may_hold_constant(LLVMValueRef value, unsigned depth)
{
    if (!is_followed(value))
        return LLVMIsAConstantInt(value) != NULL;
    if (depth == 0)
        return true;
    for (unsigned i = 0; i < (unsigned)LLVMGetNumOperands(value); i++)
        if (may_hold_constant(LLVMGetOperand(value, i), depth - 1))
            return true;
    return false;
}

/* The back ends take a sum apart on the guess that an index is not negative. Only sums of under 32
 * bits are guarded. An int that has wrapped there is about -2^31, which indexes no buffer, and
 * guarding ints would cost over 1% of instructions. */
static bool is_unsafe_to_widen(LLVMValueRef value)
{
    enum { DEPTH = 6 };
    if (LLVMGetInstructionOpcode(value) == LLVMTrunc)
        return may_hold_constant(value, DEPTH);
    return LLVMGetInstructionOpcode(value) == LLVMAdd && ir_int_bits(LLVMTypeOf(value)) < 32 &&
           !seam_never_wraps_signed(value);
}

/* The values that have been followed already. A value may be reached both ways. */
typedef struct {
    clp_map plain, widened;
} visited;

/* `is_widened` says that something between this operand and the address widens it. */
static void guard_operand(visited *all, LLVMValueRef user, unsigned index, bool is_widened)
{
    LLVMValueRef value = LLVMGetOperand(user, index);
    if (is_widened && is_unsafe_to_widen(value)) {
        LLVMSetOperand(user, index, gpu_freeze(ir_before(user), value));
        return;
    }
    clp_map *seen = is_widened ? &all->widened : &all->plain;
    if (!is_followed(value) || clp_map_get(seen, value, NULL))
        return;
    clp_map_put(seen, value, 0);
    if (is_widened && LLVMGetInstructionOpcode(value) == LLVMSub)
        seam_drop_unsigned_wrap_flag(value);
    for (unsigned i = 0; i < (unsigned)LLVMGetNumOperands(value); i++)
        guard_operand(all, value, i, is_widened || is_widening(value));
}

void gpu_guard_indexes(LLVMValueRef function)
{
    LLVMTargetDataRef layout = LLVMGetModuleDataLayout(LLVMGetGlobalParent(function));
    visited all = {0};
    FOR_BODY (at, function) {
        if (!LLVMIsAGetElementPtrInst(at) || !ir_is_pointer(LLVMTypeOf(at)))
            continue;
        unsigned address_bits = 8 * LLVMPointerSizeForAS(layout, ir_space(at));
        for (unsigned i = 1; i < (unsigned)LLVMGetNumOperands(at); i++) {
            /* A getelementptr itself widens an index that is narrower than an address. */
            bool is_widened = ir_int_bits(LLVMTypeOf(LLVMGetOperand(at, i))) < address_bits;
            guard_operand(&all, at, i, is_widened);
        }
    }
    clp_map_free(&all.plain);
    clp_map_free(&all.widened);
}

static bool is_minuend_of_widened(LLVMValueRef at, unsigned index)
{
    return index == 0 && LLVMGetInstructionOpcode(at) == LLVMSub &&
           LLVMGetInstructionOpcode(LLVMGetOperand(at, 0)) == LLVMSExt &&
           LLVMGetInstructionOpcode(LLVMGetOperand(at, 1)) == LLVMSExt;
}

/* The same pass of the back ends replaces (long)b - (long)a with an earlier a - b. */
void gpu_guard_differences(LLVMValueRef function)
{
    gpu_veil_operands(function, is_minuend_of_widened, gpu_freeze);
}
