#include "optimise/near_addresses.h"

#include "seam/addresses.h"
#include "seam/passes.h"

/* An access is held against this many earlier ones at most, which bounds the time. */
enum { MOST_ANCHORS = 64 };

LLVMValueRef access_address(LLVMValueRef instruction)
{
    bool is_access = LLVMIsALoadInst(instruction) || LLVMIsAStoreInst(instruction);
    if (!is_access || LLVMGetVolatile(instruction))
        return NULL;
    LLVMValueRef address = LLVMGetOperand(instruction, ir_address_operand(instruction));
    return seam_address_is_in_argument(address) ? address : NULL;
}

uint64_t access_bytes(LLVMValueRef access)
{
    return LLVMABISizeOfType(LLVMGetModuleDataLayout(ir_module_of(access)),
                             ir_accessed_type(access));
}

/* False unless the access lies a known number of its own elements from the anchor's. */
static bool address_from(const seam_loop_tree *tree, LLVMValueRef access, LLVMValueRef anchor)
{
    LLVMTypeRef type = ir_accessed_type(access);
    LLVMValueRef from = access_address(anchor);
    long long size = (long long)access_bytes(access), distance;
    if (type != ir_accessed_type(anchor) || !size ||
        !seam_address_distance(tree, from, access_address(access), &distance) || distance % size)
        return false;
    LLVMTargetDataRef layout = LLVMGetModuleDataLayout(ir_module_of(access));
    LLVMTypeRef index_type = LLVMIntPtrTypeInContext(ir_context_of(access), layout);
    LLVMValueRef index = ir_int(index_type, distance / size);
    LLVMValueRef address = LLVMBuildInBoundsGEP2(ir_before(access), type, from, &index, 1, "");
    LLVMSetOperand(access, ir_address_operand(access), address);
    return true;
}

static void relate_in_block(const seam_loop_tree *tree, LLVMBasicBlockRef block)
{
    ir_values anchors = {0}; /* the accesses that keep their addresses */
    FOR_INSTRUCTIONS (at, block) {
        if (!access_address(at))
            continue;
        bool is_related = false;
        for (size_t i = 1; !is_related && i <= anchors.count && i <= MOST_ANCHORS; i++)
            is_related = address_from(tree, at, anchors.items[anchors.count - i]);
        if (!is_related)
            ir_push(&anchors, at);
    }
    ir_values_free(&anchors);
}

void near_addresses_relate(LLVMValueRef kernel)
{
    seam_restore_sums(kernel);
    seam_loop_tree *tree = seam_loop_tree_new(kernel);
    FOR_BLOCKS (block, kernel)
        relate_in_block(tree, block);
    seam_loop_tree_free(tree);
    seam_run_passes(kernel, "early-cse<memssa>,adce");
}
