/* In OpenCL, an integer division by zero gives an unspecified value in its own lane, and the other
 * lanes of the vector are right. To LLVM the whole instruction is undefined, so the optimiser may
 * lose the other lanes too. The same holds for the least signed value divided by -1.
 *
 * So a lane that would be undefined divides by 1 instead:
 *
 *   before:  x / y
 *   after:   x / (y == 0 || (y == -1 && x == LEAST) ? 1 : y) */
#include "frontend/clang.h"

enum { DIVIDEND, DIVISOR };

static LLVMValueRef build_equals(LLVMBuilderRef b, LLVMValueRef value, long long number)
{
    return LLVMBuildICmp(b, LLVMIntEQ, value, ir_int(LLVMTypeOf(value), number), "");
}

static long long least_signed_value(unsigned bits)
{
    CLP_ASSERT(bits >= 1 && bits <= 64);
    long long greatest = INT64_MAX >> (64 - bits);
    return -greatest - 1;
}

/* Builds a boolean for each lane, which is true where the division is undefined. */
static LLVMValueRef build_is_undefined(LLVMBuilderRef b, LLVMValueRef division, bool is_signed)
{
    LLVMValueRef divisor = LLVMGetOperand(division, DIVISOR);
    LLVMValueRef by_zero = build_equals(b, divisor, 0);
    if (!is_signed)
        return by_zero;
    LLVMValueRef by_minus_one = build_equals(b, divisor, -1);
    if (LLVMIsNull(by_minus_one)) /* the divisor is a constant with no such lane */
        return by_zero;
    long long least = least_signed_value(ir_int_bits(LLVMTypeOf(division)));
    LLVMValueRef is_least = build_equals(b, LLVMGetOperand(division, DIVIDEND), least);
    LLVMValueRef overflows = LLVMBuildAnd(b, by_minus_one, is_least, "");
    return LLVMBuildOr(b, by_zero, overflows, "");
}

void guard_division(LLVMValueRef instruction)
{
    LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
    bool is_signed = opcode == LLVMSDiv || opcode == LLVMSRem;
    bool is_unsigned = opcode == LLVMUDiv || opcode == LLVMURem;
    LLVMTypeRef type = LLVMTypeOf(instruction);
    if (!(is_signed || is_unsigned) || ir_int_bits(type) > 64)
        return;
    LLVMBuilderRef b = ir_before(instruction);
    LLVMValueRef is_undefined = build_is_undefined(b, instruction, is_signed);
    LLVMValueRef divisor = LLVMGetOperand(instruction, DIVISOR);
    LLVMValueRef safe_divisor = LLVMBuildSelect(b, is_undefined, ir_int(type, 1), divisor, "");
    LLVMSetOperand(instruction, DIVISOR, safe_divisor);
}

void pass_guard_lanes(LLVMValueRef function)
{
    FOR_BODY (instruction, function)
        if (ir_is_vector(LLVMTypeOf(instruction)))
            guard_division(instruction);
}
