/* Makes --inline-threshold hard. LLVM's inliner gets the number as its cost limit, but it waives
 * that for a function with one caller, and a driver would inline whatever is left. So this
 * marks a function `noinline` when it is too large, and at the end when it is still called. */
#include "optimise/growth.h"

/* A function that is always_inline is inlined whatever the limit, since code relies on that as it
 * does on a macro. */
static bool may_mark(LLVMValueRef function)
{
    return function && !LLVMIsDeclaration(function) && !ir_has_attribute(function, "noinline") &&
           !ir_has_attribute(function, "alwaysinline");
}

static void forbid_inlining(LLVMValueRef function)
{
    CLP_ASSERT(may_mark(function)); /* LLVM refuses noinline beside alwaysinline */
    ir_remove_attribute(function, "inlinehint");
    ir_add_attribute(function, "noinline");
}

void inline_limit_apply(const limits *limits, const seam_pass *pass)
{
    if (limits->inline_threshold == NO_LIMIT || !clp_equal(pass->name, "inline"))
        return;
    for (size_t i = 0; seam_pass_cycle_function(pass, i); i++) {
        LLVMValueRef caller = seam_pass_cycle_function(pass, i);
        FOR_BODY (instruction, caller) {
            LLVMValueRef callee = ir_callee(instruction);
            if (may_mark(callee) && ir_function_size(callee) > limits->inline_threshold)
                forbid_inlining(callee);
        }
    }
}

void inline_limit_finish(const limits *limits, LLVMModuleRef module)
{
    if (limits->inline_threshold == NO_LIMIT)
        return;
    FOR_FUNCTIONS (function, module)
        if (may_mark(function) && LLVMGetFirstUse(function) && !ir_is_kernel(function))
            forbid_inlining(function);
}
