/* Some faults of AMD's back end lie in its choice of one kind of instruction. The mends here have a
 * function compiled as for a GPU that lacks the kind, by changing its target features. A function
 * that asks for such an instruction itself must keep the feature, and has its operands hidden
 * instead. */
#include "targets/amdgpu/amdgpu.h"
#include "targets/amdgpu/mends.h"

#include <string.h>

/* Whether the function has inline assembly, or an intrinsic of AMD's, with `word` in it. */
static bool asks_for(LLVMValueRef function, const char *word)
{
    FOR_BODY (at, function) {
        if (!LLVMIsACallInst(at))
            continue;
        LLVMValueRef callee = LLVMGetCalledValue(at);
        if (LLVMIsAInlineAsm(callee) && strstr(seam_inline_assembly(callee), word))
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

/* The back end makes v_dot4, a dot product, of products of bytes even where they are not added, or
 * are added to a long. */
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

/* v_bitop3 does several logical operations by a truth table. The back end computes the wrong table
 * where two of the operations share an operand. */
void amdgpu_avoid_logic_tables(LLVMValueRef function)
{
    if (asks_for(function, "bitop3"))
        gpu_veil_operands(function, is_logic_of_logic, gpu_freeze);
    else
        amdgpu_add_features(function, "-bitop3-insts");
}

/* The GPU decides which memory a generic address is in before it adds the instruction's offset, so
 * the back end must not leave a constant to that offset. */
void amdgpu_avoid_generic_offsets(LLVMValueRef function)
{
    amdgpu_add_features(function, "+flat-segment-offset-bug");
}
