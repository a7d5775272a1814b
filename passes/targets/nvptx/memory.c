/* Pointers, loads and stores that the back end gets wrong. */
#include "targets/nvptx/mends.h"
#include "targets/nvptx/nvptx.h"

static bool is_space_cast(LLVMValueRef value)
{
    return LLVMIsAAddrSpaceCastInst(value) ||
           (LLVMIsAConstantExpr(value) && LLVMGetConstOpcode(value) == LLVMAddrSpaceCast);
}

/* OpenCL allows no null for a kernel's local argument, and no step from a null. */
static bool may_be_null(LLVMValueRef pointer)
{
    if (LLVMIsAArgument(pointer))
        return !ir_is_kernel(LLVMGetParamParent(pointer));
    if (LLVMIsAGetElementPtrInst(pointer) || is_space_cast(pointer))
        return may_be_null(LLVMGetOperand(pointer, 0));
    return !LLVMIsAConstant(pointer) || LLVMIsNull(pointer);
}

static void guard_cast(LLVMValueRef cast)
{
    LLVMBuilderRef b = ir_before(cast);
    LLVMValueRef source = LLVMGetOperand(cast, 0);
    LLVMValueRef is_null = LLVMBuildIsNull(b, source, "");
    LLVMValueRef converted = LLVMBuildAddrSpaceCast(b, source, LLVMTypeOf(cast), "");
    ir_replace(cast, LLVMBuildSelect(b, is_null, LLVMConstNull(LLVMTypeOf(cast)), converted, ""));
}

static bool needs_guard(LLVMValueRef at)
{
    if (!LLVMIsAAddrSpaceCastInst(at) || !ir_is_pointer(LLVMTypeOf(at)))
        return false;
    LLVMValueRef source = LLVMGetOperand(at, 0);
    return (ir_space(at) == IR_LOCAL || ir_space(source) == IR_LOCAL) && may_be_null(source) &&
           !ir_is_only_loaded(at);
}

/* A generic pointer is a local one plus the address of local memory, and the back end adds or
 * subtracts that for a null too. It moves such casts about first, and makes new ones of nulls. */
void nvptx_keep_null_local(LLVMValueRef function)
{
    enum { GENERIC = 0 };
    gpu_fold_cast_of_null(LLVMGetGlobalParent(function), GENERIC, IR_LOCAL);
    gpu_fold_cast_of_null(LLVMGetGlobalParent(function), IR_LOCAL, GENERIC);
    FOR_BODY_DELETING (at, function) {
        if (needs_guard(at))
            guard_cast(at);
    }
}

static bool may_meet_null(LLVMValueRef at)
{
    for (unsigned i = 0; i < (unsigned)LLVMGetNumOperands(at); i++) {
        LLVMValueRef operand = LLVMGetOperand(at, i);
        if (LLVMIsAConstantPointerNull(operand) &&
            (ir_space(operand) == IR_LOCAL || ir_space(operand) == NVPTX_CONSTANT))
            return true;
    }
    return LLVMIsAAddrSpaceCastInst(at) && ir_is_pointer(LLVMTypeOf(at)) &&
           (ir_space(at) == IR_LOCAL || ir_space(LLVMGetOperand(at, 0)) == IR_LOCAL);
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
    enum { LARGE = 128 };
    LLVMValueRef value = LLVMGetOperand(at, index);
    LLVMTargetDataRef layout = LLVMGetModuleDataLayout(ir_module_of(at));
    return LLVMIsAStoreInst(at) && LLVMIsALoadInst(value) &&
           LLVMStoreSizeOfType(layout, LLVMTypeOf(value)) >= LARGE;
}

/* A large load that is only stored becomes a loop over bytes, at the place of the store. That is
 * wrong where the two overlap, or the memory has changed between them. */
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
        return false; /* such an address is a generic one too */
    return !LLVMIsAConstant(LLVMGetOperand(at, (unsigned)LLVMGetNumOperands(at) - 1));
}

/* For v[n] of a vector in memory it loads or stores only that lane, and forgets the address space.
 */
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

/* The back end joins that cast with a long load, and then reads the halves as floats, or crashes.
 */
void nvptx_keep_half_loads(LLVMValueRef function)
{
    gpu_veil_operands(function, is_load_of_halves_to_widen, gpu_freeze);
}

/* The optimiser may shrink a variable to one bit. That takes a byte, and the back end loads two. */
void nvptx_load_bits_as_bytes(LLVMValueRef function)
{
    FOR_BODY_DELETING (at, function) {
        LLVMTypeRef type = LLVMTypeOf(at);
        if (!LLVMIsALoadInst(at) || ir_is_vector(type) || ir_int_bits(type) != 1)
            continue;
        LLVMBuilderRef b = ir_before(at);
        ir_replace(at, LLVMBuildIsNotNull(b, ir_load_part(b, at, 0, ir_int_like(type, 8)), ""));
    }
}

/* The back end loads 16 bytes as four words, whatever their alignment. */
void nvptx_load_bytes_as_words(LLVMValueRef function)
{
    enum { BYTES = 16 };
    FOR_BODY_DELETING (at, function) {
        LLVMTypeRef type = LLVMTypeOf(at);
        if (!LLVMIsALoadInst(at) || ir_int_bits(type) != 8 || ir_lanes(type) % BYTES != 0 ||
            LLVMGetAlignment(at) >= BYTES)
            continue;
        LLVMBuilderRef b = ir_before(at);
        LLVMTypeRef words = LLVMVectorType(ir_int_like(ir_scalar(type), 32), ir_lanes(type) / 4);
        ir_replace(at, LLVMBuildBitCast(b, gpu_freeze(b, ir_load_part(b, at, 0, words)), type, ""));
    }
}
