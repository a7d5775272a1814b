/* Private and local memory that the back end addresses wrongly. */
#include "ir/metadata.h"
#include "targets/amdgpu/amdgpu.h"
#include "targets/amdgpu/mends.h"

static bool is_index_from_private(LLVMValueRef at, unsigned index)
{
    LLVMValueRef operand = LLVMGetOperand(at, index);
    return index > 0 && LLVMIsAGetElementPtrInst(at) && LLVMIsALoadInst(operand) &&
           ir_space(LLVMGetOperand(operand, 0)) == AMDGPU_PRIVATE;
}

/* Where it turns an array into a vector, it deletes the loads from it, and goes on to use one that
 * is an index, as in a[a[i]] or a[b[i]]. */
void amdgpu_freeze_loaded_indexes(LLVMValueRef function)
{
    gpu_veil_operands(function, is_index_from_private, gpu_freeze);
}

static bool is_computed_private_address(LLVMValueRef at, unsigned index)
{
    if (!(LLVMIsALoadInst(at) && index == 0) && !(LLVMIsAStoreInst(at) && index == 1))
        return false;
    LLVMValueRef address = LLVMGetOperand(at, index);
    long long offset;
    LLVMValueRef base =
        seam_constant_base(LLVMGetModuleDataLayout(ir_module_of(at)), address, &offset);
    return ir_space(address) == AMDGPU_PRIVATE && !LLVMIsAAllocaInst(base) &&
           !LLVMIsAArgument(base);
}

/* For a[x + 100] it leaves the 100 to the instruction. These GPUs take the rest as unsigned. */
void amdgpu_add_private_offsets(LLVMValueRef function)
{
    clp_span gpu = ir_text_attribute(function, "target-cpu");
    if (clp_span_starts(gpu, "gfx94") || clp_span_starts(gpu, "gfx11"))
        amdgpu_hide(function, is_computed_private_address, "addresses");
}

static bool is_frame_address_to_choose(LLVMValueRef at, unsigned index)
{
    LLVMValueRef address = LLVMGetOperand(at, index);
    if (!(LLVMIsASelectInst(at) || LLVMIsAAddrSpaceCastInst(at)) ||
        !ir_is_pointer(LLVMTypeOf(address)) || ir_space(address) != AMDGPU_PRIVATE)
        return false;
    long long offset;
    LLVMValueRef base =
        seam_constant_base(LLVMGetModuleDataLayout(ir_module_of(at)), address, &offset);
    /* A cast chooses between null and the address, unless that is known to be a variable's. */
    return LLVMIsAArgument(base) || (LLVMIsAAllocaInst(base) && LLVMIsASelectInst(at));
}

static bool is_private_load_to_choose(LLVMValueRef at, unsigned index)
{
    LLVMValueRef value = LLVMGetOperand(at, index);
    return LLVMIsASelectInst(at) && LLVMIsALoadInst(value) &&
           ir_space(LLVMGetOperand(value, 0)) == AMDGPU_PRIVATE;
}

/* In a helper, the back end computes the address of a variable right before s_cselect, with an
 * addition that overwrites the condition. It also makes such a choice from one between two loads.
 */
void amdgpu_hide_frame_choices(LLVMValueRef function)
{
    if (ir_is_kernel(function))
        return;
    amdgpu_hide(function, is_frame_address_to_choose, "the frame");
    gpu_veil_operands(function, is_private_load_to_choose, gpu_freeze);
}

/* The debug data would name a symbol that the code object lacks, which a loader cannot resolve. */
void amdgpu_forget_local_places(LLVMModuleRef module)
{
    FOR_GLOBALS (global, module)
        if (ir_space(global) == IR_LOCAL)
            LLVMGlobalEraseMetadata(global, md_kind(LLVMGetModuleContext(module), "dbg"));
}
