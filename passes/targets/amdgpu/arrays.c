/* The back end keeps a small private array in registers. Before LLVM 17 a memset stops that, and
 * the array takes local memory for every work-item of the largest group, or goes on the stack. */
#include "targets/amdgpu/mends.h"

enum { MOST_ELEMENTS = 16 }; /* the back end's limit */

/* How many whole elements of such an array the instruction sets to zero, from the first on. */
static unsigned count_cleared(LLVMValueRef instruction)
{
    if (!LLVMIsAMemSetInst(instruction))
        return 0;
    LLVMValueRef array = LLVMGetOperand(instruction, 0), size = LLVMGetOperand(instruction, 2),
                 is_volatile = LLVMGetOperand(instruction, 3);
    if (!LLVMIsAAllocaInst(array) || !LLVMIsNull(LLVMGetOperand(instruction, 1)) ||
        !LLVMIsAConstantInt(size) || !LLVMIsNull(is_volatile))
        return 0;
    LLVMTypeRef type = LLVMGetAllocatedType(array);
    if (LLVMGetTypeKind(type) != LLVMArrayTypeKind || ir_is_vector(LLVMGetElementType(type)))
        return 0;
    uint64_t bytes = LLVMConstIntGetZExtValue(size),
             each = ir_scalar_bits(LLVMGetElementType(type)) / 8;
    return each && bytes % each == 0 && bytes / each <= MOST_ELEMENTS ? (unsigned)(bytes / each)
                                                                      : 0;
}

static void store_zeros(LLVMValueRef clearing)
{
    LLVMBuilderRef b = ir_before(clearing);
    LLVMValueRef array = LLVMGetOperand(clearing, 0);
    LLVMTypeRef type = LLVMGetAllocatedType(array);
    LLVMContextRef context = LLVMGetTypeContext(type);
    for (unsigned i = 0; i < count_cleared(clearing); i++) {
        LLVMValueRef path[] = {ir_i32(context, 0), ir_i32(context, i)};
        LLVMValueRef store = LLVMBuildStore(b, LLVMConstNull(LLVMGetElementType(type)),
                                            LLVMBuildInBoundsGEP2(b, type, array, path, 2, ""));
        if (LLVMGetAlignment(store) > LLVMGetAlignment(array))
            LLVMSetAlignment(store, LLVMGetAlignment(array));
    }
    ir_replace(clearing, NULL);
}

void amdgpu_clear_by_element(LLVMModuleRef module)
{
    ir_values clearings = {0};
    FOR_FUNCTIONS (function, module)
        FOR_BODY (instruction, function)
            if (count_cleared(instruction))
                ir_push(&clearings, instruction);
    for (size_t i = 0; i < clearings.count; i++)
        store_zeros(clearings.items[i]);
    ir_values_free(&clearings);
}
