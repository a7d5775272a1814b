/* Arithmetic that the back end gets wrong, or cannot write. apart.c has more. */
#include "targets/nvptx/mends.h"
#include "targets/nvptx/nvptx.h"

/* (long)(x << 31), where the shift is known not to overflow, becomes a product with -2^31. */
void nvptx_let_shifts_overflow(LLVMValueRef function)
{
    FOR_BODY (at, function) {
        LLVMValueRef count = LLVMGetInstructionOpcode(at) == LLVMShl ? LLVMGetOperand(at, 1) : NULL;
        if (count && (!LLVMIsAConstantInt(count) ||
                      LLVMConstIntGetZExtValue(count) == ir_int_bits(LLVMTypeOf(at)) - 1))
            seam_drop_poison_flags(at);
    }
}

static bool is_count_of_guarded_shift(LLVMValueRef at, unsigned index)
{
    if ((LLVMGetInstructionOpcode(at) != LLVMShl && LLVMGetInstructionOpcode(at) != LLVMLShr) ||
        index != 1 || LLVMIsAConstant(LLVMGetOperand(at, 1)) || !nvptx_can_hide(at))
        return false;
    FOR_USES (use, at)
        if (LLVMIsASelectInst(LLVMGetUser(use)))
            return true;
    return false;
}

/* PTX's shifts give 0 for a large count, so the back end drops the guard of n < 64 ? x << n : 0.
 * It then cuts n to 32 bits, which may make it small. */
void nvptx_keep_shift_guards(LLVMValueRef function)
{
    gpu_veil_operands(function, is_count_of_guarded_shift, nvptx_hide);
}

static bool is_vector_comparison(LLVMValueRef at, unsigned index)
{
    LLVMValueRef operand = LLVMGetOperand(at, index);
    return LLVMIsACmpInst(operand) && ir_is_vector(LLVMTypeOf(operand));
}

/* The back end makes a comparison that gives two shorts, and has no instruction for one. */
void nvptx_keep_comparisons(LLVMValueRef function)
{
    gpu_veil_operands(function, is_vector_comparison, gpu_freeze);
}

static bool is_float_arithmetic(LLVMValueRef value)
{
    switch (LLVMGetInstructionOpcode(value)) {
    case LLVMFAdd:
    case LLVMFSub:
    case LLVMFMul:
    case LLVMFDiv:
    case LLVMFCmp:
    case LLVMFPExt:
    case LLVMFPTrunc:
    case LLVMFPToSI:
    case LLVMFPToUI:
    case LLVMSIToFP:
    case LLVMUIToFP:
        return true;
    default:
        return ir_callee(value) && LLVMGetIntrinsicID(ir_callee(value)) &&
               !ir_calls(value, "llvm.fabs.") && !ir_calls(value, "llvm.copysign.");
    }
}

/* Whether other bits than a number's may come in and go out again. */
static bool may_carry_bits(LLVMValueRef change)
{
    if (is_float_arithmetic(LLVMGetOperand(change, 0)))
        return false;
    FOR_USES (use, change)
        if (!is_float_arithmetic(LLVMGetUser(use)))
            return true;
    return false;
}

static void change_sign_as_integer(LLVMValueRef change)
{
    LLVMBuilderRef b = ir_before(change);
    LLVMTypeRef real = LLVMTypeOf(change), integer = ir_int_like(real, ir_scalar_bits(real));
    LLVMValueRef bits = LLVMBuildBitCast(b, LLVMGetOperand(change, 0), integer, "");
    LLVMValueRef rest = ir_int(integer, INT64_MAX >> (64 - ir_scalar_bits(real)));
    bits = LLVMGetInstructionOpcode(change) == LLVMFNeg
               ? LLVMBuildXor(b, bits, LLVMConstNot(rest), "")
               : LLVMBuildAnd(b, bits, rest, "");
    ir_replace(change, LLVMBuildBitCast(b, bits, real, ""));
}

static bool is_float_under_mask(LLVMValueRef at, unsigned index)
{
    LLVMOpcode opcode = LLVMGetInstructionOpcode(at);
    LLVMValueRef operand = LLVMGetOperand(at, index);
    return (opcode == LLVMAnd || opcode == LLVMOr || opcode == LLVMXor) &&
           LLVMIsAConstant(LLVMGetOperand(at, !index)) && LLVMIsABitCastInst(operand) &&
           nvptx_can_hide(operand) && !ir_int_bits(LLVMTypeOf(LLVMGetOperand(operand, 0)));
}

/* LLVM turns a change of a float's top bit, as in the keys of a radix sort, into neg or abs. Those
 * are arithmetic on this GPU: they give one NaN for all, and may flush denormals. */
void nvptx_keep_float_bits(LLVMValueRef function)
{
    FOR_BODY_DELETING (at, function) {
        if ((LLVMGetInstructionOpcode(at) == LLVMFNeg || ir_calls(at, "llvm.fabs.")) &&
            may_carry_bits(at))
            change_sign_as_integer(at);
    }
    gpu_veil_operands(function, is_float_under_mask, nvptx_hide);
}

/* assembler_faults.c spells out each abs, for the sake of the least value, but leaves inline PTX.
 */
void nvptx_keep_safe_abs(LLVMValueRef function)
{
    FOR_BODY_DELETING (at, function) {
        LLVMTypeRef type = LLVMTypeOf(at);
        if (!ir_calls(at, "llvm.abs.") || ir_is_vector(type) || ir_int_bits(type) != 32)
            continue;
        LLVMValueRef x = LLVMGetOperand(at, 0);
        bool is_never_least = !LLVMIsNull(LLVMGetOperand(at, 1));
        if (is_never_least)
            ir_replace(at, nvptx_instruction(ir_before(at), "abs.s32", type, &x, 1));
    }
}

/* The back end loses lanes in a swizzle that makes a longer vector of a 3-vector. */
void nvptx_swizzle_by_lane(LLVMValueRef function)
{
    FOR_BODY_DELETING (at, function) {
        if (!LLVMIsAShuffleVectorInst(at) || ir_lanes(LLVMTypeOf(LLVMGetOperand(at, 0))) != 3 ||
            ir_lanes(LLVMTypeOf(at)) <= 4)
            continue;
        LLVMBuilderRef b = ir_before(at);
        ir_values lanes = {0};
        for (unsigned i = 0; i < ir_lanes(LLVMTypeOf(at)); i++) {
            int chosen = LLVMGetMaskValue(at, i);
            unsigned lane = chosen == LLVMGetUndefMaskElem() ? 0 : (unsigned)chosen;
            ir_push(&lanes, ir_lane(b, LLVMGetOperand(at, lane / 3), lane % 3));
        }
        ir_replace(at, ir_gather(b, LLVMTypeOf(at), lanes.items));
        ir_values_free(&lanes);
    }
}
