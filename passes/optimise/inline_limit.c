/* Makes --inline-threshold hard. LLVM's inliner gets the number as its cost limit, but it waives
 * that for a function with one caller, and a driver would inline whatever is left. */
#include "optimise/growth.h"

/* always_inline stays a command: code relies on it, as it does on a macro. */
static bool may_mark(LLVMValueRef function)
{
    return function && !LLVMIsDeclaration(function) && !ir_has_attribute(function, "noinline") &&
           !ir_has_attribute(function, "alwaysinline");
}

static void mark(LLVMValueRef function)
{
    ir_remove_attribute(function, "inlinehint");
    ir_add_attribute(function, "noinline");
}

void inline_limit_apply(const limits *limits, const seam_pass *pass)
{
    if (limits->inline_threshold == NO_LIMIT || !clp_equal(pass->name, "inline"))
        return;
    LLVMValueRef caller;
    for (size_t i = 0; (caller = seam_pass_cycle_function(pass, i)); i++)
        FOR_BODY (instruction, caller) {
            LLVMValueRef callee = ir_callee(instruction);
            if (may_mark(callee) && ir_function_size(callee) > limits->inline_threshold)
                mark(callee);
        }
}

void inline_limit_finish(const limits *limits, LLVMModuleRef module)
{
    if (limits->inline_threshold == NO_LIMIT)
        return;
    FOR_FUNCTIONS (function, module)
        if (may_mark(function) && LLVMGetFirstUse(function) && !ir_is_kernel(function))
            mark(function);
}
