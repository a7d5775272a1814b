/* The back end keeps a small private array in registers. Before LLVM 17 a memset stops that, and
 * the array takes local memory for every work-item of the largest group, or goes on the stack. So
 * a memset that clears such an array becomes a store for each element:
 *
 *     before:  memset(a, 0, 8)
 *     after:   a[0] = 0; a[1] = 0;
 */
#include "targets/amdgpu/mends.h"

enum { MOST_ELEMENTS = 16 };                                           /* the back end's limit */
enum { MEMSET_ADDRESS, MEMSET_BYTE, MEMSET_SIZE, MEMSET_IS_VOLATILE }; /* the operands */

/* How many whole elements of a private array of numbers the instruction sets to zero, from the
 * first on. It gives 0 for any other instruction, and for more than MOST_ELEMENTS. */
static unsigned count_cleared(LLVMValueRef instruction)
{
    if (!LLVMIsAMemSetInst(instruction))
        return 0;
    LLVMValueRef array = LLVMGetOperand(instruction, MEMSET_ADDRESS);
    LLVMValueRef size = LLVMGetOperand(instruction, MEMSET_SIZE);
    if (!LLVMIsAAllocaInst(array) || !LLVMIsNull(LLVMGetOperand(instruction, MEMSET_BYTE)) ||
        !LLVMIsAConstantInt(size) || !LLVMIsNull(LLVMGetOperand(instruction, MEMSET_IS_VOLATILE)))
        return 0;
    LLVMTypeRef type = LLVMGetAllocatedType(array);
    if (LLVMGetTypeKind(type) != LLVMArrayTypeKind || ir_is_vector(LLVMGetElementType(type)))
        return 0;
    uint64_t bytes = LLVMConstIntGetZExtValue(size);
    uint64_t element_bytes = ir_scalar_bits(LLVMGetElementType(type)) / 8;
    if (!element_bytes || bytes % element_bytes != 0 || bytes / element_bytes > MOST_ELEMENTS)
        return 0;
    return (unsigned)(bytes / element_bytes);
}

static void store_zeros(LLVMValueRef clearing)
{
    unsigned count = count_cleared(clearing);
    CLP_ASSERT(count > 0);
    LLVMBuilderRef b = ir_before(clearing);
    LLVMValueRef array = LLVMGetOperand(clearing, MEMSET_ADDRESS);
    LLVMTypeRef type = LLVMGetAllocatedType(array);
    LLVMContextRef context = LLVMGetTypeContext(type);
    for (unsigned i = 0; i < count; i++) {
        LLVMValueRef path[] = {ir_i32(context, 0), ir_i32(context, i)};
        LLVMValueRef element = LLVMBuildInBoundsGEP2(b, type, array, path, 2, "");
        LLVMValueRef store = LLVMBuildStore(b, LLVMConstNull(LLVMGetElementType(type)), element);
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
