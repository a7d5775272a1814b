/* A kernel's struct argument belongs to each work-item, but Intel's runtime and PoCL give them all
 * one copy. So a kernel that may write to it gets a variable of its own. */
#include "legalise/legalise.h"

void legalise_copy_argument(LLVMValueRef function, unsigned index)
{
    LLVMAttributeRef passed = ir_param_attribute(function, index, "byval");
    LLVMValueRef param = LLVMGetParam(function, index);
    if (!passed)
        return;
    LLVMTypeRef type = LLVMGetTypeAttributeValue(passed);
    LLVMTargetDataRef layout = LLVMGetModuleDataLayout(LLVMGetGlobalParent(function));
    LLVMAttributeRef aligned = ir_param_attribute(function, index, "align");
    unsigned alignment = aligned ? (unsigned)LLVMGetEnumAttributeValue(aligned)
                                 : LLVMABIAlignmentOfType(layout, type);
    LLVMBuilderRef b = ir_before(ir_first(function));
    LLVMValueRef own = LLVMBuildAlloca(b, type, "");
    LLVMSetAlignment(own, alignment);
    LLVMReplaceAllUsesWith(param, own);
    LLVMTypeRef size_type = LLVMIntPtrTypeInContext(LLVMGetTypeContext(type), layout);
    LLVMBuildMemCpy(b, own, alignment, param, alignment,
                    ir_int(size_type, (long long)LLVMABISizeOfType(layout, type)));
}

bool legalise_arguments(LLVMValueRef function, clp_buf *error)
{
    (void)error;
    for (unsigned i = 0; ir_is_kernel(function) && i < LLVMCountParams(function); i++)
        if (!ir_param_attribute(function, i, "readonly") &&
            !ir_is_only_loaded(LLVMGetParam(function, i)))
            legalise_copy_argument(function, i);
    return true;
}
