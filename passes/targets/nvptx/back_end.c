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
