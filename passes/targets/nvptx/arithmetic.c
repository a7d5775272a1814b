/* Mends for arithmetic that the back end gets wrong, or cannot write. They are independent of each
 * other, and mends.c says which LLVMs need each. apart.c and distances.c have more. */
#include "seam/maths.h"
#include "targets/nvptx/mends.h"
#include "targets/nvptx/nvptx.h"

enum { SHIFT_COUNT = 1 }; /* the operand of a shift */

/* Where a shift is marked as not overflowing, the back end turns (long)(x << 31) into a product
 * with -2^31. So each shift that may reach the sign bit loses those marks. */
void nvptx_let_shifts_overflow(LLVMValueRef function)
{
    FOR_BODY (at, function) {
        if (LLVMGetInstructionOpcode(at) != LLVMShl)
            continue;
        LLVMValueRef count = LLVMGetOperand(at, SHIFT_COUNT);
        unsigned sign_bit = ir_int_bits(LLVMTypeOf(at)) - 1;
        if (!LLVMIsAConstantInt(count) || LLVMConstIntGetZExtValue(count) == sign_bit)
            seam_drop_poison_flags(at);
    }
}

static bool is_count_of_guarded_shift(LLVMValueRef at, unsigned index)
{
    LLVMOpcode opcode = LLVMGetInstructionOpcode(at);
    if ((opcode != LLVMShl && opcode != LLVMLShr) || index != SHIFT_COUNT)
        return false;
    if (LLVMIsAConstant(LLVMGetOperand(at, SHIFT_COUNT)) || !nvptx_can_hide(at))
        return false;
    FOR_USES (use, at)
        if (LLVMIsASelectInst(LLVMGetUser(use)))
            return true;
    return false;
}

/* PTX's shifts give 0 for a large count, so the back end drops the guard of n < 64 ? x << n : 0.
 * But it then cuts n to 32 bits, which may make a large count small. With the shift's count hidden,
 * the back end cannot tell that the guard tests the same number. */
void nvptx_keep_shift_guards(LLVMValueRef function)
{
    gpu_veil_operands(function, is_count_of_guarded_shift, nvptx_hide);
}

static bool is_vector_comparison(LLVMValueRef at, unsigned index)
{
    LLVMValueRef operand = LLVMGetOperand(at, index);
    return LLVMIsACmpInst(operand) && ir_is_vector(LLVMTypeOf(operand));
}

/* The back end joins a comparison of vectors with its widening, into a comparison that gives two
 * shorts, and then has no instruction for that. A freeze keeps the two apart. */
void nvptx_keep_comparisons(LLVMValueRef function)
{
    gpu_veil_operands(function, is_vector_comparison, gpu_freeze);
}

/* Whether the value computes with floats as numbers, as opposed to passing their bits on. */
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

/* Whether the operand of an fneg or a fabs may be any bits at all, which must reach some user
 * intact. That cannot be so if arithmetic made the operand, or if only arithmetic takes the result.
 */
static bool may_carry_bits(LLVMValueRef sign_change)
{
    if (is_float_arithmetic(LLVMGetOperand(sign_change, 0)))
        return false;
    FOR_USES (use, sign_change)
        if (!is_float_arithmetic(LLVMGetUser(use)))
            return true;
    return false;
}

/* Replaces an fneg with an xor of the sign bit, and a fabs with an and of the other bits. */
static void change_sign_as_integer(LLVMValueRef sign_change)
{
    LLVMBuilderRef b = ir_before(sign_change);
    LLVMTypeRef real = LLVMTypeOf(sign_change);
    unsigned width = ir_scalar_bits(real);
    LLVMTypeRef integer = ir_int_like(real, width);
    LLVMValueRef bits = LLVMBuildBitCast(b, LLVMGetOperand(sign_change, 0), integer, "");
    LLVMValueRef all_but_sign = ir_int(integer, INT64_MAX >> (64 - width));
    if (LLVMGetInstructionOpcode(sign_change) == LLVMFNeg)
        bits = LLVMBuildXor(b, bits, LLVMConstNot(all_but_sign), "");
    else
        bits = LLVMBuildAnd(b, bits, all_but_sign, "");
    ir_replace(sign_change, LLVMBuildBitCast(b, bits, real, ""));
}

/* Whether the operand is the bits of a float, and the instruction masks them with a constant. */
static bool is_float_under_mask(LLVMValueRef at, unsigned index)
{
    LLVMOpcode opcode = LLVMGetInstructionOpcode(at);
    if (opcode != LLVMAnd && opcode != LLVMOr && opcode != LLVMXor)
        return false;
    LLVMValueRef operand = LLVMGetOperand(at, index);
    LLVMValueRef mask = LLVMGetOperand(at, 1 - index);
    if (!LLVMIsAConstant(mask) || !LLVMIsABitCastInst(operand) || !nvptx_can_hide(operand))
        return false;
    return ir_int_bits(LLVMTypeOf(LLVMGetOperand(operand, 0))) == 0;
}

/* LLVM turns a change of a float's top bit, as in the keys of a radix sort, into fneg or fabs.
 * Those are arithmetic on this GPU: they turn every NaN into the same one, and may flush denormals.
 * So this turns them back into masks, and hides from the back end that the masked bits are a
 * float's. */
void nvptx_keep_float_bits(LLVMValueRef function)
{
    FOR_BODY_DELETING (at, function) {
        if ((LLVMGetInstructionOpcode(at) == LLVMFNeg || ir_calls(at, "llvm.fabs.")) &&
            may_carry_bits(at))
            change_sign_as_integer(at);
    }
    gpu_veil_operands(function, is_float_under_mask, nvptx_hide);
}

/* assembler_faults.c replaces each abs with three instructions, since ptxas gets the least integer
 * wrong. An llvm.abs whose second argument is true never gets that integer. It becomes inline PTX,
 * which assembler_faults.c leaves alone, and so stays one instruction. */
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

static bool lengthens_3_vector(LLVMValueRef at)
{
    return LLVMIsAShuffleVectorInst(at) && ir_lanes(LLVMTypeOf(LLVMGetOperand(at, 0))) == 3 &&
           ir_lanes(LLVMTypeOf(at)) > 4;
}

/* The back end loses lanes in a swizzle that makes a longer vector of a 3-vector. So such a swizzle
 * becomes an extraction and an insertion for each lane. */
void nvptx_swizzle_by_lane(LLVMValueRef function)
{
    FOR_BODY_DELETING (at, function) {
        if (!lengthens_3_vector(at))
            continue;
        LLVMBuilderRef b = ir_before(at);
        ir_values lanes = {0};
        for (unsigned i = 0; i < ir_lanes(LLVMTypeOf(at)); i++) {
            /* The mask numbers the lanes of both operands in one run, from 0 to 5. */
            int chosen = LLVMGetMaskValue(at, i);
            unsigned lane = chosen == LLVMGetUndefMaskElem() ? 0 : (unsigned)chosen;
            LLVMValueRef source = LLVMGetOperand(at, lane / 3);
            ir_push(&lanes, ir_lane(b, source, lane % 3));
        }
        ir_replace(at, ir_gather(b, LLVMTypeOf(at), lanes.items));
        ir_values_free(&lanes);
    }
}

static bool is_exact_division_of_halves(LLVMValueRef at)
{
    LLVMTypeRef type = LLVMTypeOf(at);
    return LLVMGetInstructionOpcode(at) == LLVMFDiv &&
           LLVMGetTypeKind(ir_scalar(type)) == LLVMHalfTypeKind &&
           ir_lanes(type) <= NVPTX_MOST_LANES && !seam_maths_of(at).approximations;
}

static void divide_exactly(LLVMValueRef division)
{
    LLVMBuilderRef b = ir_before(division);
    LLVMTypeRef type = LLVMTypeOf(division);
    LLVMTypeRef wide = LLVMFloatTypeInContext(LLVMGetTypeContext(type));
    LLVMValueRef lanes[NVPTX_MOST_LANES];
    for (unsigned lane = 0; lane < ir_lanes(type); lane++) {
        LLVMValueRef operands[2];
        for (unsigned i = 0; i < CLP_COUNT(operands); i++) {
            LLVMValueRef half = ir_lane(b, LLVMGetOperand(division, i), lane);
            operands[i] = LLVMBuildFPExt(b, half, wide, "");
        }
        LLVMValueRef quotient =
            nvptx_instruction(b, "div.rn.f32", wide, operands, CLP_COUNT(operands));
        lanes[lane] = LLVMBuildFPTrunc(b, quotient, ir_scalar(type), "");
    }
    ir_replace(division, ir_gather(b, type, lanes));
}

/* The back end would divide halves by float's approximate division, which may round a tie the wrong
 * way, so this uses the correctly rounded one. It runs after the optimiser, which makes divisions
 * of halves out of wider ones. */
void nvptx_divide_halves(LLVMModuleRef module)
{
    ir_values divisions = {0};
    FOR_FUNCTIONS (function, module)
        FOR_BODY (at, function)
            if (is_exact_division_of_halves(at))
                ir_push(&divisions, at);
    for (size_t i = 0; i < divisions.count; i++)
        divide_exactly(divisions.items[i]);
    ir_values_free(&divisions);
}
