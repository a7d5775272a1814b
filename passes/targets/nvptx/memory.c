/* Mends for pointers, loads and stores that the back end gets wrong. They are independent of each
 * other, and mends.c says which LLVMs need each. Several put a freeze between two instructions,
 * which costs nothing, and keeps the back end from joining them. */
#include "targets/nvptx/mends.h"
#include "targets/nvptx/nvptx.h"

static bool is_space_cast(LLVMValueRef value)
{
    return LLVMIsAAddrSpaceCastInst(value) ||
           (LLVMIsAConstantExpr(value) && LLVMGetConstOpcode(value) == LLVMAddrSpaceCast);
}

/* OpenCL allows no null for a kernel's local argument, and no offset from a null. So a pointer with
 * an offset counts as null only if its base may be. */
static bool may_be_null(LLVMValueRef pointer)
{
    if (LLVMIsAArgument(pointer))
        return !ir_is_kernel(LLVMGetParamParent(pointer));
    if (LLVMIsAGetElementPtrInst(pointer) || is_space_cast(pointer))
        return may_be_null(LLVMGetOperand(pointer, 0));
    return !LLVMIsAConstant(pointer) || LLVMIsNull(pointer);
}

/* Replaces the cast of p with p == NULL ? NULL : the cast of p. */
static void guard_cast(LLVMValueRef cast)
{
    LLVMBuilderRef b = ir_before(cast);
    LLVMValueRef source = LLVMGetOperand(cast, 0);
    LLVMValueRef is_null = LLVMBuildIsNull(b, source, "");
    LLVMValueRef converted = LLVMBuildAddrSpaceCast(b, source, LLVMTypeOf(cast), "");
    ir_replace(cast, LLVMBuildSelect(b, is_null, LLVMConstNull(LLVMTypeOf(cast)), converted, ""));
}

static bool is_cast_to_or_from_local(LLVMValueRef at)
{
    if (!LLVMIsAAddrSpaceCastInst(at) || !ir_is_pointer(LLVMTypeOf(at)))
        return false;
    return ir_space(at) == IR_LOCAL || ir_space(LLVMGetOperand(at, 0)) == IR_LOCAL;
}

/* A pointer that is only loaded from cannot be null in a valid program. */
static bool needs_guard(LLVMValueRef at)
{
    return is_cast_to_or_from_local(at) && may_be_null(LLVMGetOperand(at, 0)) &&
           !ir_is_only_loaded(at);
}

/* A generic pointer is a local one plus the address of local memory. The back end adds or subtracts
 * that address for a null too, which then is null no longer. This mend runs late in the back end,
 * whose earlier passes move such casts about, and make new casts of constant nulls. */
void nvptx_keep_null_local(LLVMValueRef function)
{
    gpu_fold_cast_of_null(LLVMGetGlobalParent(function), NVPTX_GENERIC, IR_LOCAL);
    gpu_fold_cast_of_null(LLVMGetGlobalParent(function), IR_LOCAL, NVPTX_GENERIC);
    FOR_BODY_DELETING (at, function) {
        if (needs_guard(at))
            guard_cast(at);
    }
}

/* Whether the instruction uses a local or constant null, or is a cast that may get a guard. */
static bool may_meet_null(LLVMValueRef at)
{
    for (unsigned i = 0; i < (unsigned)LLVMGetNumOperands(at); i++) {
        LLVMValueRef operand = LLVMGetOperand(at, i);
        if (LLVMIsAConstantPointerNull(operand) &&
            (ir_space(operand) == IR_LOCAL || ir_space(operand) == NVPTX_CONSTANT))
            return true;
    }
    return is_cast_to_or_from_local(at);
}

bool nvptx_may_test_for_null(LLVMModuleRef module)
{
    FOR_FUNCTIONS (function, module)
        FOR_BODY (at, function)
            if (may_meet_null(at))
                return true;
    return false;
}

static bool is_large_load_to_store(LLVMValueRef at, unsigned index)
{
    enum { LARGE_BYTES = 128 };
    LLVMValueRef value = LLVMGetOperand(at, index);
    LLVMTargetDataRef layout = LLVMGetModuleDataLayout(ir_module_of(at));
    return LLVMIsAStoreInst(at) && LLVMIsALoadInst(value) &&
           LLVMStoreSizeOfType(layout, LLVMTypeOf(value)) >= LARGE_BYTES;
}

/* The back end turns a large load that is only stored into a loop over bytes, at the place of the
 * store. That is wrong where the two overlap, or where the memory has changed between them. */
void nvptx_keep_large_loads(LLVMValueRef function)
{
    gpu_veil_operands(function, is_large_load_to_store, gpu_freeze);
}

static bool is_vector_with_chosen_lane(LLVMValueRef at, unsigned index)
{
    if (index != 0 || !(LLVMIsAExtractElementInst(at) || LLVMIsAInsertElementInst(at)))
        return false;
    LLVMValueRef vector = LLVMGetOperand(at, 0);
    if (LLVMIsALoadInst(vector) && ir_space(LLVMGetOperand(vector, 0)) == IR_GLOBAL)
        return false; /* a global address is right as a generic one too */
    LLVMValueRef lane = LLVMGetOperand(at, (unsigned)LLVMGetNumOperands(at) - 1);
    return !LLVMIsAConstant(lane);
}

/* For v[n] of a vector in memory, the back end loads or stores only that lane, but forgets the
 * address space and takes the address as generic. */
void nvptx_keep_vector_loads(LLVMValueRef function)
{
    gpu_veil_operands(function, is_vector_with_chosen_lane, gpu_freeze);
}

static bool is_load_of_halves_to_widen(LLVMValueRef at, unsigned index)
{
    LLVMValueRef value = LLVMGetOperand(at, index);
    return LLVMGetInstructionOpcode(at) == LLVMFPExt && LLVMIsALoadInst(value) &&
           ir_is_vector(LLVMTypeOf(value));
}

/* The back end joins the load of a long vector of halves with its widening, and then reads the
 * halves as floats, or crashes. */
void nvptx_keep_half_loads(LLVMValueRef function)
{
    gpu_veil_operands(function, is_load_of_halves_to_widen, gpu_freeze);
}

/* The optimiser may shrink a variable to one bit. Such a variable takes one byte, but the back end
 * loads two. */
void nvptx_load_bits_as_bytes(LLVMValueRef function)
{
    FOR_BODY_DELETING (at, function) {
        LLVMTypeRef type = LLVMTypeOf(at);
        if (!LLVMIsALoadInst(at) || ir_is_vector(type) || ir_int_bits(type) != 1)
            continue;
        LLVMBuilderRef b = ir_before(at);
        LLVMValueRef byte = ir_load_part(b, at, 0, ir_int_like(type, 8));
        ir_replace(at, LLVMBuildIsNotNull(b, byte, ""));
    }
}

static bool is_unaligned_load_of_bytes(LLVMValueRef at)
{
    enum { BYTES = 16 };
    LLVMTypeRef type = LLVMTypeOf(at);
    return LLVMIsALoadInst(at) && ir_int_bits(type) == 8 && ir_lanes(type) % BYTES == 0 &&
           LLVMGetAlignment(at) < BYTES;
}

/* The back end loads a vector of 16 bytes as four aligned words, whatever its alignment. It does
 * heed the alignment where the IR itself loads words. */
void nvptx_load_bytes_as_words(LLVMValueRef function)
{
    FOR_BODY_DELETING (at, function) {
        if (!is_unaligned_load_of_bytes(at))
            continue;
        LLVMBuilderRef b = ir_before(at);
        LLVMTypeRef bytes = LLVMTypeOf(at);
        LLVMTypeRef words = LLVMVectorType(ir_int_like(ir_scalar(bytes), 32), ir_lanes(bytes) / 4);
        LLVMValueRef loaded = gpu_freeze(b, ir_load_part(b, at, 0, words));
        ir_replace(at, LLVMBuildBitCast(b, loaded, bytes, ""));
    }
}
