/* In OpenCL, a division by zero gives some value in its own lane. To LLVM it is undefined, and so
 * are the other lanes. The same holds for the least value divided by -1. */
#include "frontend/clang.h"

static LLVMValueRef equals(LLVMBuilderRef b, LLVMValueRef vector, long long value)
{
    return LLVMBuildICmp(b, LLVMIntEQ, vector, ir_int(LLVMTypeOf(vector), value), "");
}

static void guard(LLVMValueRef division, bool is_signed)
{
    LLVMBuilderRef b = ir_before(division);
    LLVMTypeRef type = LLVMTypeOf(division);
    LLVMValueRef divisor = LLVMGetOperand(division, 1), is_undefined = equals(b, divisor, 0);
    LLVMValueRef is_minus_one = is_signed ? equals(b, divisor, -1) : NULL;
    if (is_minus_one && !LLVMIsNull(is_minus_one)) {
        long long least = -(INT64_MAX >> (64 - ir_int_bits(type))) - 1;
        LLVMValueRef is_least = equals(b, LLVMGetOperand(division, 0), least);
        is_undefined =
            LLVMBuildOr(b, is_undefined, LLVMBuildAnd(b, is_minus_one, is_least, ""), "");
    }
    LLVMSetOperand(division, 1, LLVMBuildSelect(b, is_undefined, ir_int(type, 1), divisor, ""));
}

void guard_division(LLVMValueRef at)
{
    LLVMOpcode opcode = LLVMGetInstructionOpcode(at);
    bool is_signed = opcode == LLVMSDiv || opcode == LLVMSRem;
    if ((is_signed || opcode == LLVMUDiv || opcode == LLVMURem) &&
        ir_int_bits(LLVMTypeOf(at)) <= 64)
        guard(at, is_signed);
}

void pass_guard_lanes(LLVMValueRef function)
{
    FOR_BODY (at, function)
        if (ir_is_vector(LLVMTypeOf(at)))
            guard_division(at);
}
