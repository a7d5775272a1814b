/* Functions: SPIR has one calling convention besides the kernels', and a signature cannot hold an
 * odd type. Passes that change signatures may break both. */
#include "legalise/legalise.h"

static bool is_odd(LLVMTypeRef type)
{
    return is_odd_integer(type) || is_odd_vector(type) || is_odd_pointer(type);
}

static bool has_odd_signature(LLVMValueRef function)
{
    for (LLVMValueRef param = LLVMGetFirstParam(function); param; param = LLVMGetNextParam(param))
        if (is_odd(LLVMTypeOf(param)))
            return true;
    return is_odd(LLVMGetReturnType(LLVMGlobalGetValueType(function)));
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
        if (!LLVMIsDeclaration(function) && has_odd_signature(function) &&
            !ir_inline_everywhere(function))
            return clp_fail(error, "the signature of '%s' has a type that OpenCL lacks",
                            ir_name(function));
    }
    return true;
}
