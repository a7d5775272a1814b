/* A kernel's struct argument belongs to each work-item, but Intel's runtime and PoCL give them all
 * one copy. So a kernel that may write to it gets a variable of its own. */
#include "legalise/legalise.h"

bool legalise_arguments(LLVMValueRef function, clp_buf *error)
{
    (void)error;
    for (unsigned i = 0; ir_is_kernel(function) && i < LLVMCountParams(function); i++) {
        LLVMAttributeRef passed = ir_param_attribute(function, i, "byval");
        LLVMValueRef param = LLVMGetParam(function, i);
        if (!passed || ir_param_attribute(function, i, "readonly") || ir_is_only_loaded(param))
            continue;
        LLVMTypeRef type = LLVMGetTypeAttributeValue(passed);
        LLVMTargetDataRef layout = LLVMGetModuleDataLayout(LLVMGetGlobalParent(function));
        LLVMAttributeRef aligned = ir_param_attribute(function, i, "align");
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
    return true;
}
