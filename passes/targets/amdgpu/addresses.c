/* Mends for the addresses of private and local memory, which AMD's back end computes or describes
 * wrongly in several ways. Most mends here hide an address or an index from it. */
#include "ir/metadata.h"
#include "targets/amdgpu/amdgpu.h"
#include "targets/amdgpu/mends.h"

/* The pointer that `address` is at a constant distance from. `at` only gives the module. */
static LLVMValueRef base_of(LLVMValueRef at, LLVMValueRef address)
{
    long long offset;
    return seam_constant_base(LLVMGetModuleDataLayout(ir_module_of(at)), address, &offset);
}

static bool is_index_from_private(LLVMValueRef at, unsigned index)
{
    LLVMValueRef operand = LLVMGetOperand(at, index);
    return index > 0 && LLVMIsAGetElementPtrInst(at) && LLVMIsALoadInst(operand) &&
           ir_space(LLVMGetOperand(operand, 0)) == AMDGPU_PRIVATE;
}

/* Where the back end turns a private array into a vector, it deletes the loads from the array. It
 * then goes on to use a deleted load that is an index, as in a[a[i]] or a[b[i]]. */
void amdgpu_freeze_loaded_indexes(LLVMValueRef function)
{
    gpu_veil_operands(function, is_index_from_private, gpu_freeze);
}

static bool is_computed_private_address(LLVMValueRef at, unsigned index)
{
    bool is_address = (LLVMIsALoadInst(at) && index == 0) || (LLVMIsAStoreInst(at) && index == 1);
    if (!is_address)
        return false;
    LLVMValueRef address = LLVMGetOperand(at, index);
    LLVMValueRef base = base_of(at, address);
    return ir_space(address) == AMDGPU_PRIVATE && !LLVMIsAAllocaInst(base) &&
           !LLVMIsAArgument(base);
}

/* For a[x + 100], the back end leaves the 100 to the load or the store, as its constant offset.
 * gfx94x and gfx11 take the rest of the address as unsigned, though that rest may be negative. */
void amdgpu_add_private_offsets(LLVMValueRef function)
{
    clp_span gpu = ir_text_attribute(function, "target-cpu");
    if (clp_span_starts(gpu, "gfx94") || clp_span_starts(gpu, "gfx11"))
        amdgpu_hide(function, is_computed_private_address, "addresses");
}

static bool is_frame_address_to_choose(LLVMValueRef at, unsigned index)
{
    LLVMValueRef address = LLVMGetOperand(at, index);
    if (!LLVMIsASelectInst(at) && !LLVMIsAAddrSpaceCastInst(at))
        return false;
    if (!ir_is_pointer(LLVMTypeOf(address)) || ir_space(address) != AMDGPU_PRIVATE)
        return false;
    LLVMValueRef base = base_of(at, address);
    /* A cast is a choice too, between null and the address, unless the address is known to be a
     * variable's. */
    return LLVMIsAArgument(base) || (LLVMIsAAllocaInst(base) && LLVMIsASelectInst(at));
}

static bool is_private_load_to_choose(LLVMValueRef at, unsigned index)
{
    LLVMValueRef value = LLVMGetOperand(at, index);
    return LLVMIsASelectInst(at) && LLVMIsALoadInst(value) &&
           ir_space(LLVMGetOperand(value, 0)) == AMDGPU_PRIVATE;
}

/* In a helper, the back end computes the address of a variable right before the s_cselect that
 * chooses it, with an addition that overwrites the condition. The back end also turns a choice
 * between two loads into such a choice between their addresses. */
void amdgpu_hide_frame_choices(LLVMValueRef function)
{
    if (ir_is_kernel(function))
        return;
    amdgpu_hide(function, is_frame_address_to_choose, "the frame");
    gpu_veil_operands(function, is_private_load_to_choose, gpu_freeze);
}

/* The debug data of a local variable would name a symbol that the code object lacks, which a loader
 * cannot resolve. */
void amdgpu_forget_local_places(LLVMModuleRef module)
{
    FOR_GLOBALS (global, module)
        if (ir_space(global) == IR_LOCAL)
            LLVMGlobalEraseMetadata(global, md_kind(LLVMGetModuleContext(module), "dbg"));
}
