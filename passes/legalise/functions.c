/* Repairs what the optimiser does to the signatures of internal functions.
 *
 * It may give them a faster calling convention, but SPIR has only one besides the kernels'. It may
 * also change their parameters and results to odd types. The steps that remove odd types work
 * within one function, so a function with such a signature is inlined. */
#include "legalise/legalise.h"
#include "legalise/odd_types.h"

static bool has_odd_signature(LLVMValueRef function)
{
    for (LLVMValueRef param = LLVMGetFirstParam(function); param; param = LLVMGetNextParam(param))
        if (is_odd_type(LLVMTypeOf(param)))
            return true;
    return is_odd_type(ir_result_type(function));
}

static void set_convention(LLVMValueRef function)
{
    if (!ir_is_kernel(function))
        LLVMSetFunctionCallConv(function, LLVMSPIRFUNCCallConv);
    FOR_USES (use, function)
        if (ir_callee(LLVMGetUser(use)) == function)
            LLVMSetInstructionCallConv(LLVMGetUser(use), LLVMGetFunctionCallConv(function));
}

bool legalise_functions(LLVMModuleRef module, clp_buf *error)
{
    for (LLVMValueRef function = LLVMGetFirstFunction(module), next; function; function = next) {
        next = LLVMGetNextFunction(function);
        if (LLVMGetIntrinsicID(function))
            continue;
        set_convention(function);
        if (LLVMIsDeclaration(function) || !has_odd_signature(function))
            continue;
        bool is_gone = ir_inline_everywhere(function);
        if (!is_gone)
            return clp_fail(error, "the signature of '%s' has a type that OpenCL lacks",
                            ir_name(function));
    }
    return true;
}
