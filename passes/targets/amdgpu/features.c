/* Some faults lie in the choice of one kind of instruction. A function is then compiled as for a
 * GPU that lacks the kind. */
#include "targets/amdgpu/amdgpu.h"
#include "targets/amdgpu/mends.h"

#include <string.h>

/* Whether the program itself asks for an instruction with that in its name. */
static bool asks_for(LLVMValueRef function, const char *word)
{
    FOR_BODY (at, function) {
        LLVMValueRef callee = LLVMIsACallInst(at) ? LLVMGetCalledValue(at) : NULL;
        if (callee && LLVMIsAInlineAsm(callee) && strstr(seam_inline_assembly(callee), word))
            return true;
        if (ir_calls(at, "llvm.amdgcn.") && strstr(ir_name(callee), word))
            return true;
    }
    return false;
}

static bool is_product(LLVMValueRef at, unsigned index)
{
    LLVMValueRef operand = LLVMGetOperand(at, index);
    return LLVMGetInstructionOpcode(operand) == LLVMMul && ir_int_bits(LLVMTypeOf(operand)) <= 64;
}

/* The back end makes v_dot4 of products of bytes that are not added, or are added to a long. */
void amdgpu_avoid_dot_products(LLVMValueRef function)
{
    if (asks_for(function, "dot"))
        amdgpu_hide(function, is_product, "products");
    else
        amdgpu_add_features(function, "-dot7-insts");
}

static bool is_logic(LLVMValueRef value)
{
    LLVMOpcode opcode = LLVMGetInstructionOpcode(value);
    return opcode == LLVMAnd || opcode == LLVMOr || opcode == LLVMXor;
}

static bool is_logic_of_logic(LLVMValueRef at, unsigned index)
{
    return is_logic(at) && is_logic(LLVMGetOperand(at, index)) && ir_int_bits(LLVMTypeOf(at)) > 1;
}

/* The back end computes the wrong table for v_bitop3 where two of the operations share an operand.
 */
void amdgpu_avoid_logic_tables(LLVMValueRef function)
{
    if (asks_for(function, "bitop3"))
        gpu_veil_operands(function, is_logic_of_logic, gpu_freeze);
    else
        amdgpu_add_features(function, "-bitop3-insts");
}

/* The GPU tells which memory a generic address is in before it adds the instruction's offset. */
void amdgpu_avoid_generic_offsets(LLVMValueRef function)
{
    amdgpu_add_features(function, "+flat-segment-offset-bug");
}
