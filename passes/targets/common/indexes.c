/* Both back ends pull the constants out of an index, to add them to the address at the end. They
 * also pull them through a cast that widens, where that changes the value:
 *
 *     p[(char)(c + 100)]   the sum wraps, or is cut, before it is widened
 *     p[b - (a + 3u)]      LLVM 15 widens the -3 with zeros
 */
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

static bool is_followed(LLVMValueRef value)
{
    return is_sum(value) || is_widening(value) || LLVMGetInstructionOpcode(value) == LLVMTrunc;
}

/* Past `depth` steps, it may. */
static bool may_hold_constant(LLVMValueRef value, unsigned depth)
{
    if (!is_followed(value))
        return LLVMIsAConstantInt(value) != NULL;
    for (unsigned i = 0; depth && i < (unsigned)LLVMGetNumOperands(value); i++)
        if (may_hold_constant(LLVMGetOperand(value, i), depth - 1))
            return true;
    return !depth;
}

/* A sum is taken apart on the guess that an index is not negative. An int that has wrapped there is
 * about -2^31, which indexes no buffer, and guarding those would cost over 1% of instructions. */
static bool is_unsafe_to_widen(LLVMValueRef value)
{
    enum { DEPTH = 6 };
    if (LLVMGetInstructionOpcode(value) == LLVMTrunc)
        return may_hold_constant(value, DEPTH);
    return LLVMGetInstructionOpcode(value) == LLVMAdd && ir_int_bits(LLVMTypeOf(value)) < 32 &&
           !seam_never_wraps_signed(value);
}

typedef struct {
    clp_map seen[2]; /* by whether a cast above widens the value */
} walk;

static void guard_operand(walk *w, LLVMValueRef user, unsigned index, bool is_widened)
{
    LLVMValueRef value = LLVMGetOperand(user, index);
    if (is_widened && is_unsafe_to_widen(value)) {
        LLVMSetOperand(user, index, gpu_freeze(ir_before(user), value));
        return;
    }
    if (!is_followed(value) || clp_map_get(&w->seen[is_widened], value, NULL))
        return;
    clp_map_put(&w->seen[is_widened], value, 0);
    if (is_widened && LLVMGetInstructionOpcode(value) == LLVMSub)
        seam_drop_unsigned_wrap_flag(value);
    for (unsigned i = 0; i < (unsigned)LLVMGetNumOperands(value); i++)
        guard_operand(w, value, i, is_widened || is_widening(value));
}

void gpu_guard_indexes(LLVMValueRef function)
{
    LLVMTargetDataRef layout = LLVMGetModuleDataLayout(LLVMGetGlobalParent(function));
    walk w = {0};
    FOR_BODY (at, function) {
        if (!LLVMIsAGetElementPtrInst(at) || !ir_is_pointer(LLVMTypeOf(at)))
            continue;
        unsigned address_bits = 8 * LLVMPointerSizeForAS(layout, ir_space(at));
        for (unsigned i = 1; i < (unsigned)LLVMGetNumOperands(at); i++)
            guard_operand(&w, at, i, ir_int_bits(LLVMTypeOf(LLVMGetOperand(at, i))) < address_bits);
    }
    clp_map_free(&w.seen[0]);
    clp_map_free(&w.seen[1]);
}

static bool is_minuend_of_widened(LLVMValueRef at, unsigned index)
{
    return index == 0 && LLVMGetInstructionOpcode(at) == LLVMSub &&
           LLVMGetInstructionOpcode(LLVMGetOperand(at, 0)) == LLVMSExt &&
           LLVMGetInstructionOpcode(LLVMGetOperand(at, 1)) == LLVMSExt;
}

/* The same pass takes an earlier a - b for (long)b - (long)a. */
void gpu_guard_differences(LLVMValueRef function)
{
    gpu_veil_operands(function, is_minuend_of_widened, gpu_freeze);
}
