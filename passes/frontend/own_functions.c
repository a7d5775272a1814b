#include "frontend/own_functions.h"

#include "ir/builtins.h"

#define PREFIX "own."

/* Names the function `prefix` + `rest`, where `rest` may point into its old name. If a declaration
 * has the new name already, it stands for this function, which takes over its uses. An internal
 * function takes over nothing, since it is not what another input declared. */
static void rename_to(LLVMValueRef function, const char *prefix, const char *rest)
{
    clp_buf name = {0};
    clp_buf_printf(&name, "%s%s", prefix, rest);
    LLVMValueRef other = LLVMGetNamedFunction(LLVMGetGlobalParent(function), name.data);
    CLP_ASSERT(other != function);
    if (other && LLVMIsDeclaration(other) && LLVMGetLinkage(function) != LLVMInternalLinkage) {
        LLVMReplaceAllUsesWith(other, LLVMConstPointerCast(function, LLVMTypeOf(other)));
        LLVMDeleteFunction(other);
    }
    ir_set_name(function, name.data);
    clp_buf_free(&name);
}

void own_function_claim(LLVMValueRef function)
{
    if (ir_is_kernel(function) || LLVMGetIntrinsicID(function))
        return;
    if (builtin_is_known(ir_name(function)))
        rename_to(function, PREFIX, ir_name(function));
}

void own_functions_claim_defined(LLVMModuleRef module)
{
    FOR_FUNCTIONS (function, module)
        if (!LLVMIsDeclaration(function))
            own_function_claim(function);
}

static void release(LLVMValueRef function)
{
    if (clp_starts_with(ir_name(function), PREFIX))
        rename_to(function, "", own_function_name(ir_name(function)));
}

void own_functions_release_undefined(LLVMModuleRef module)
{
    FOR_FUNCTIONS (function, module)
        if (LLVMIsDeclaration(function))
            release(function);
}

void own_functions_release_all(LLVMModuleRef module)
{
    FOR_FUNCTIONS (function, module)
        release(function);
}

const char *own_function_name(const char *symbol)
{
    const char *without_prefix = clp_after(symbol, PREFIX);
    return without_prefix ? without_prefix : symbol;
}
