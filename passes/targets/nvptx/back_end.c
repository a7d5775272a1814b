/* Steers round what LLVM's back end cannot write. */
#include "targets/nvptx/nvptx.h"

/* LLVM 15 prints an address with a cast and a step only as a part of an aggregate. */
void nvptx_wrap_addresses(LLVMModuleRef module)
{
    for (LLVMValueRef global = LLVMGetFirstGlobal(module), next; global; global = next) {
        next = LLVMGetNextGlobal(global);
        LLVMValueRef start = LLVMGetInitializer(global);
        if (start && LLVMIsAConstantExpr(start))
            ir_retype_variable(global, LLVMConstArray(LLVMTypeOf(start), &start, 1));
    }
}

/* For small code it would call the C library's memset and memcpy. */
void nvptx_drop_size_goals(LLVMModuleRef module)
{
    FOR_FUNCTIONS (function, module) {
        ir_remove_attribute(function, "optsize");
        ir_remove_attribute(function, "minsize");
    }
}

static uint64_t parameter_bytes(LLVMValueRef kernel)
{
    LLVMTargetDataRef layout = LLVMGetModuleDataLayout(LLVMGetGlobalParent(kernel));
    uint64_t bytes = 0;
    for (unsigned i = 0; i < LLVMCountParams(kernel); i++) {
        LLVMAttributeRef by_value = ir_param_attribute(kernel, i, "byval");
        LLVMTypeRef type =
            by_value ? LLVMGetTypeAttributeValue(by_value) : LLVMTypeOf(LLVMGetParam(kernel, i));
        uint64_t alignment = LLVMABIAlignmentOfType(layout, type);
        bytes = (bytes + alignment - 1) / alignment * alignment + LLVMABISizeOfType(layout, type);
    }
    return bytes;
}

uint64_t nvptx_most_parameter_bytes(LLVMModuleRef module)
{
    uint64_t most = 0;
    FOR_FUNCTIONS (function, module)
        if (ir_is_kernel(function) && parameter_bytes(function) > most)
            most = parameter_bytes(function);
    return most;
}
