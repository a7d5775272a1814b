/* A null local or private pointer is -1 on AMD's GPUs, since 0 is a valid address there. Clang
 * forgets that for an array of such pointers that it initialises implicitly, and fills the array
 * with zeros. It often does so with a memset, which says nothing of types, so the fault cannot be
 * mended. A program is refused if it may have such an array and may also test such a pointer for
 * null. */
#include "targets/amdgpu/amdgpu.h"

bool amdgpu_is_narrow_pointer(LLVMTypeRef type, unsigned private_space)
{
    return ir_is_pointer(type) && (LLVMGetPointerAddressSpace(type) == IR_LOCAL ||
                                   LLVMGetPointerAddressSpace(type) == private_space);
}

static bool holds_narrow_array(LLVMTypeRef type)
{
    if (LLVMGetTypeKind(type) == LLVMArrayTypeKind) {
        LLVMTypeRef element = LLVMGetElementType(type);
        return amdgpu_is_narrow_pointer(element, AMDGPU_PRIVATE) || holds_narrow_array(element);
    }
    for (unsigned i = 0; i < ir_member_count(type); i++)
        if (holds_narrow_array(LLVMStructGetTypeAtIndex(type, i)))
            return true;
    return false;
}

static bool holds_zeroed_array(LLVMValueRef constant)
{
    if (!holds_narrow_array(LLVMTypeOf(constant)))
        return false;
    for (unsigned i = 0; i < (unsigned)LLVMGetNumOperands(constant); i++)
        if (holds_zeroed_array(LLVMGetOperand(constant, i)))
            return true;
    return LLVMIsNull(constant);
}

/* Whether the function has a memset, and a variable or a result that holds such an array. */
static bool may_zero_array(LLVMValueRef function)
{
    bool has_array = false, has_memset = false;
    FOR_BODY (at, function) {
        if (LLVMIsAAllocaInst(at) && holds_narrow_array(LLVMGetAllocatedType(at)))
            has_array = true;
        if (LLVMIsAMemSetInst(at))
            has_memset = true;
    }
    for (unsigned i = 0; i < LLVMCountParams(function); i++) {
        LLVMAttributeRef result = ir_param_attribute(function, i, "sret");
        if (result && holds_narrow_array(LLVMGetTypeAttributeValue(result)))
            has_array = true;
    }
    return has_array && has_memset;
}

/* A cast to another address space counts too, since it must turn one null into the other. */
static bool may_test_for_null(LLVMValueRef function)
{
    FOR_BODY (at, function) {
        bool is_loaded_cast =
            LLVMIsAAddrSpaceCastInst(at) && LLVMIsALoadInst(LLVMGetOperand(at, 0));
        if (!LLVMIsAICmpInst(at) && !is_loaded_cast)
            continue;
        if (amdgpu_is_narrow_pointer(LLVMTypeOf(LLVMGetOperand(at, 0)), AMDGPU_PRIVATE))
            return true;
    }
    return false;
}

void amdgpu_list_zeroed_pointers(LLVMModuleRef module, clp_list *lacking)
{
    bool is_zeroed = false, is_tested = false;
    FOR_GLOBALS (global, module)
        if (LLVMGetInitializer(global) && holds_zeroed_array(LLVMGetInitializer(global)))
            is_zeroed = true;
    FOR_FUNCTIONS (function, module) {
        if (may_zero_array(function))
            is_zeroed = true;
        if (may_test_for_null(function))
            is_tested = true;
    }
    if (is_zeroed && is_tested)
        clp_list_add(lacking, "an array of local or private pointers that is null by default "
                              "(give each element its value)");
}
