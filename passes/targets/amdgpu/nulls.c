/* A null local or private pointer is -1 on this GPU, since 0 is an address. Clang forgets that for
 * an array of them that it initialises implicitly, and fills it with zeros. It often does so with
 * a memset, which says nothing of types, so such a program is refused if it could notice. */
#include "targets/amdgpu/amdgpu.h"

static bool is_narrow(LLVMTypeRef type)
{
    return ir_is_pointer(type) && (LLVMGetPointerAddressSpace(type) == IR_LOCAL ||
                                   LLVMGetPointerAddressSpace(type) == AMDGPU_PRIVATE);
}

static bool holds_narrow_array(LLVMTypeRef type)
{
    if (LLVMGetTypeKind(type) == LLVMArrayTypeKind)
        return is_narrow(LLVMGetElementType(type)) || holds_narrow_array(LLVMGetElementType(type));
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

static bool may_zero_array(LLVMValueRef function)
{
    bool has_array = false, has_memset = false;
    FOR_BODY (at, function) {
        has_array |= LLVMIsAAllocaInst(at) && holds_narrow_array(LLVMGetAllocatedType(at));
        has_memset |= LLVMIsAMemSetInst(at) != NULL;
    }
    for (unsigned i = 0; i < LLVMCountParams(function); i++) {
        LLVMAttributeRef result = ir_param_attribute(function, i, "sret");
        has_array |= result && holds_narrow_array(LLVMGetTypeAttributeValue(result));
    }
    return has_array && has_memset;
}

static bool may_test_for_null(LLVMValueRef function)
{
    FOR_BODY (at, function) {
        LLVMValueRef first = LLVMGetNumOperands(at) ? LLVMGetOperand(at, 0) : NULL;
        bool is_loaded_cast = LLVMIsAAddrSpaceCastInst(at) && LLVMIsALoadInst(first);
        if ((LLVMIsAICmpInst(at) || is_loaded_cast) && is_narrow(LLVMTypeOf(first)))
            return true;
    }
    return false;
}

void amdgpu_list_zeroed_pointers(LLVMModuleRef module, clp_list *lacking)
{
    bool is_zeroed = false, is_tested = false;
    FOR_GLOBALS (global, module)
        is_zeroed |= LLVMGetInitializer(global) && holds_zeroed_array(LLVMGetInitializer(global));
    FOR_FUNCTIONS (function, module) {
        is_zeroed |= may_zero_array(function);
        is_tested |= may_test_for_null(function);
    }
    if (is_zeroed && is_tested)
        clp_list_add(lacking, "an array of local or private pointers that is null by default "
                              "(give each element its value)");
}
