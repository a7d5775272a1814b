/* The link stage: keeps what the kernels reach, and checks that the inputs fit together. */
#include "cc/job.h"
#include "own_functions.h"
#include "passes.h"

static exit_status check_chosen_kernels(const job *j)
{
    const clp_list *chosen = &j->options->kernels;
    for (size_t i = 0; i < chosen->count; i++) {
        LLVMValueRef kernel = LLVMGetNamedFunction(j->module, chosen->items[i]);
        if (!kernel || !ir_is_kernel(kernel) || LLVMIsDeclaration(kernel))
            return fail(STATUS_BAD_INPUT, "--kernel=%s: %s has no kernel of that name",
                        chosen->items[i], j->inputs[0]);
    }
    return STATUS_DONE;
}

static bool is_same_shape(LLVMTypeRef a, LLVMTypeRef b)
{
    if (ir_is_pointer(a) && ir_is_pointer(b)) /* one struct may have two names after linking */
        return LLVMGetPointerAddressSpace(a) == LLVMGetPointerAddressSpace(b);
    return a == b;
}

static bool fits(LLVMValueRef call, LLVMValueRef function)
{
    LLVMTypeRef type = LLVMGlobalGetValueType(function);
    unsigned count = LLVMCountParams(function);
    if (!is_same_shape(LLVMTypeOf(call), LLVMGetReturnType(type)) ||
        (count != LLVMGetNumArgOperands(call) && !LLVMIsFunctionVarArg(type)))
        return false;
    for (unsigned i = 0; i < count && i < LLVMGetNumArgOperands(call); i++)
        if (!is_same_shape(LLVMTypeOf(LLVMGetOperand(call, i)),
                           LLVMTypeOf(LLVMGetParam(function, i))))
            return false;
    return true;
}

static exit_status refuse_mismatched_calls(const job *j)
{
    FOR_FUNCTIONS (caller, j->module)
        FOR_BODY (at, caller) {
            LLVMValueRef called = LLVMIsACallInst(at) ? LLVMGetCalledValue(at) : NULL;
            if (called && LLVMIsAConstantExpr(called))
                called = LLVMGetOperand(called, 0);
            if (called && LLVMIsAFunction(called) && !fits(at, called))
                return fail(STATUS_BAD_INPUT,
                            "'%s' calls '%s' with other types than its definition has",
                            ir_name(caller), ir_name(called));
        }
    return STATUS_DONE;
}

exit_status stage_link(job *j)
{
    own_functions_claim_defined(j->module);
    exit_status status = check_chosen_kernels(j);
    if (!status && j->input_count > 1)
        status = refuse_mismatched_calls(j);
    if (status || j->options->object)
        return status;
    own_functions_release_undefined(j->module);
    pass_prune(j->module, &j->options->kernels);
    FOR_FUNCTIONS (function, j->module)
        if (ir_is_kernel(function))
            return STATUS_DONE;
    if (!clp_list_has(&j->build, "-w"))
        warn("%s has no kernel, so the output is empty; -c keeps other functions", j->inputs[0]);
    return STATUS_DONE;
}
