/* Intel's CPU runtime 2026 garbles a vector of three that crosses a call. It inlines every function
 * that it may, so such a function must not forbid that. */
#include "legalise/legalise.h"

static bool is_triple(LLVMTypeRef type)
{
    return ir_is_vector(type) && ir_lanes(type) == 3;
}

static bool passes_triples(LLVMValueRef function)
{
    for (LLVMValueRef param = LLVMGetFirstParam(function); param; param = LLVMGetNextParam(param))
        if (is_triple(LLVMTypeOf(param)))
            return true;
    return is_triple(LLVMGetReturnType(LLVMGlobalGetValueType(function)));
}

void legalise_triples(LLVMModuleRef module)
{
    FOR_FUNCTIONS (function, module)
        if (passes_triples(function) && !ir_has_attribute(function, "optnone"))
            ir_remove_attribute(function, "noinline");
}
