/* Makes private variables cheap where they stay in memory, which NVIDIA calls local memory. That
 * happens to an array whose index is known only at run time, and to whatever is volatile. */
#include "targets/nvptx/mends.h"
#include "targets/nvptx/nvptx.h"
#include "targets/nvptx/speed.h"

enum { PTX_LOCAL_SPACE = 5 };

/* The back end joins neighbouring accesses only where it knows them to be aligned, and clears or
 * copies an array in pieces of its alignment. */
void nvptx_align_arrays(LLVMValueRef function)
{
    LLVMTargetDataRef layout = LLVMGetModuleDataLayout(LLVMGetGlobalParent(function));
    FOR_BODY (variable, function) {
        if (!LLVMIsAAllocaInst(variable) || LLVMGetAlignment(variable) >= NVPTX_WIDEST_ACCESS)
            continue;
        if (LLVMABISizeOfType(layout, LLVMGetAllocatedType(variable)) >= NVPTX_WIDEST_ACCESS)
            LLVMSetAlignment(variable, NVPTX_WIDEST_ACCESS);
    }
}

static bool is_volatile_private_integer(LLVMValueRef access, unsigned operand)
{
    bool is_load = LLVMIsALoadInst(access) && operand == IR_LOAD_POINTER;
    bool is_store = LLVMIsAStoreInst(access) && operand == IR_STORE_POINTER;
    if ((!is_load && !is_store) || !LLVMGetVolatile(access))
        return false;
    LLVMValueRef value = is_load ? access : LLVMGetOperand(access, IR_STORE_VALUE);
    LLVMValueRef pointer = LLVMGetOperand(access, operand);
    return ir_int_bits(LLVMTypeOf(value)) && LLVMIsAAllocaInst(pointer);
}

static LLVMValueRef in_local_space(LLVMBuilderRef b, LLVMValueRef pointer)
{
    LLVMTypeRef type = LLVMPointerTypeInContext(ir_context_of(pointer), PTX_LOCAL_SPACE);
    return LLVMBuildAddrSpaceCast(b, pointer, type, "");
}

/* LLVM reaches a volatile variable through a generic address, which ptxas must take for one that
 * other work-items may watch. The driver's compiler names the space, and ptxas then keeps the value
 * in a register. Floats are left alone, since programs make those volatile to keep a product from
 * fusing with a sum. */
void nvptx_name_volatile_space(LLVMValueRef function)
{
    gpu_veil_operands(function, is_volatile_private_integer, in_local_space);
}
