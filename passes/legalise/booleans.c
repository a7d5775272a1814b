/* i1: SPIR-V's bool has logic but no arithmetic, no order, no width and no place in memory. */
#include "legalise/legalise.h"

static bool is_boolean(LLVMValueRef value)
{
    return ir_int_bits(LLVMTypeOf(value)) == 1;
}

static LLVMValueRef widen(LLVMBuilderRef b, LLVMValueRef value, unsigned bits, bool is_signed)
{
    LLVMTypeRef type = ir_int_like(LLVMTypeOf(value), bits);
    return LLVMBuildSelect(b, value, ir_int(type, is_signed ? -1 : 1), ir_int(type, 0), "");
}

static LLVMValueRef narrow(LLVMBuilderRef b, LLVMValueRef value)
{
    LLVMTypeRef type = LLVMTypeOf(value);
    LLVMValueRef low = LLVMBuildAnd(b, value, ir_int(type, 1), "");
    return LLVMBuildICmp(b, LLVMIntNE, low, ir_int(type, 0), "");
}

/* Intel's GPU compiler 1.0.12504 crashes on OpLogicalNotEqual of vectors. */
static LLVMValueRef differ(LLVMBuilderRef b, LLVMValueRef left, LLVMValueRef right)
{
    LLVMTypeRef type = LLVMTypeOf(left);
    if (!ir_is_vector(type))
        return LLVMBuildXor(b, left, right, "");
    LLVMValueRef opposite = LLVMBuildSelect(b, right, ir_int(type, 0), ir_int(type, 1), "");
    return LLVMBuildSelect(b, left, opposite, right, "");
}

/* What takes the place of an instruction that gives booleans, or NULL when it may stay. */
static LLVMValueRef lower_result(LLVMValueRef at)
{
    LLVMOpcode opcode = LLVMGetInstructionOpcode(at);
    LLVMTypeRef type = LLVMTypeOf(at);
    LLVMBuilderRef b = ir_before(at);
    switch (opcode) {
    case LLVMXor:
        return ir_is_vector(type) ? differ(b, LLVMGetOperand(at, 0), LLVMGetOperand(at, 1)) : NULL;
    case LLVMAdd:
    case LLVMSub:
        return differ(b, LLVMGetOperand(at, 0), LLVMGetOperand(at, 1));
    case LLVMMul:
        return LLVMBuildAnd(b, LLVMGetOperand(at, 0), LLVMGetOperand(at, 1), "");
    case LLVMUDiv: /* the only defined divisor is 1, and the only defined shift is 0 */
    case LLVMSDiv:
    case LLVMShl:
    case LLVMLShr:
    case LLVMAShr:
        return LLVMGetOperand(at, 0);
    case LLVMURem:
    case LLVMSRem:
        return LLVMConstNull(type);
    case LLVMTrunc:
        return narrow(b, LLVMGetOperand(at, 0));
    case LLVMFPToUI:
    case LLVMFPToSI:
    case LLVMPtrToInt:
        return narrow(b,
                      LLVMBuildCast(b, opcode, LLVMGetOperand(at, 0), ir_int_like(type, 32), ""));
    case LLVMLoad: /* in memory a vector is packed bits, which vectors.c unpacks */
        return ir_is_vector(type) ? NULL : narrow(b, ir_load_part(b, at, 0, ir_int_like(type, 8)));
    default:
        return NULL;
    }
}

/* The same for an instruction whose first operand is boolean. */
static LLVMValueRef lower_operand(LLVMValueRef at)
{
    LLVMOpcode opcode = LLVMGetInstructionOpcode(at);
    LLVMValueRef value = LLVMGetOperand(at, 0);
    LLVMBuilderRef b = ir_before(at);
    switch (opcode) {
    case LLVMICmp: {
        LLVMIntPredicate test = LLVMGetICmpPredicate(at);
        LLVMValueRef left = widen(b, value, 32, test >= LLVMIntSGT);
        return LLVMBuildICmp(b, test, left, widen(b, LLVMGetOperand(at, 1), 32, test >= LLVMIntSGT),
                             "");
    }
    case LLVMZExt:
    case LLVMSExt:
        return widen(b, value, ir_int_bits(LLVMTypeOf(at)), opcode == LLVMSExt);
    case LLVMUIToFP:
    case LLVMSIToFP:
    case LLVMIntToPtr:
        return LLVMBuildCast(b, opcode, widen(b, value, 32, opcode == LLVMSIToFP), LLVMTypeOf(at),
                             "");
    default:
        return NULL;
    }
}

/* Operands that serve as numbers, and only need widening. */
static void widen_in_place(LLVMValueRef at)
{
    LLVMOpcode opcode = LLVMGetInstructionOpcode(at);
    unsigned count = (unsigned)LLVMGetNumOperands(at), first = count;
    if (opcode == LLVMSwitch || opcode == LLVMGetElementPtr)
        first = 0;
    else if (opcode == LLVMExtractElement || opcode == LLVMInsertElement)
        first = count - 1;
    for (unsigned i = first; i < count; i++)
        if (is_boolean(LLVMGetOperand(at, i)))
            LLVMSetOperand(
                at, i,
                widen(ir_before(at), LLVMGetOperand(at, i), 32, opcode == LLVMGetElementPtr));
}

bool legalise_booleans(LLVMValueRef function, clp_buf *error)
{
    (void)error;
    FOR_BODY_DELETING (at, function) {
        bool takes_boolean = LLVMGetNumOperands(at) && is_boolean(LLVMGetOperand(at, 0));
        LLVMValueRef lowered = is_boolean(at) ? lower_result(at) : NULL;
        if (!lowered && takes_boolean)
            lowered = lower_operand(at);
        if (!lowered && takes_boolean && LLVMIsAStoreInst(at) &&
            !ir_is_vector(LLVMTypeOf(LLVMGetOperand(at, 0)))) {
            LLVMBuilderRef b = ir_before(at);
            ir_store_part(b, at, 0, widen(b, LLVMGetOperand(at, 0), 8, false));
            ir_replace(at, NULL);
        } else if (lowered) {
            ir_replace(at, lowered);
        } else {
            widen_in_place(at);
        }
    }
    return true;
}
