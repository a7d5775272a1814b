/* In OpenCL C only a kernel names its local variables, but the optimiser moves a constant argument
 * into the helper that gets it. PoCL gives each group its memory in the kernel alone, so the helper
 * would then use other memory. Here such a helper gets the variable as an argument again. */
#include "base/map.h"
#include "legalise/legalise.h"
#include "seam/parameters.h"

static bool is_helper(LLVMValueRef function)
{
    FOR_USES (use, function)
        if (ir_callee(LLVMGetUser(use)) != function)
            return false;
    return !ir_is_kernel(function) && ir_is_internal(function);
}

/* Adds the helpers that use the value, and those that call them. */
static void find_helpers(LLVMValueRef value, clp_map *seen, ir_values *helpers)
{
    FOR_USES (use, value) {
        LLVMValueRef user = LLVMGetUser(use);
        if (LLVMIsAInstruction(user))
            user = ir_function_of(user);
        if (clp_map_get(seen, user, NULL))
            continue;
        clp_map_put(seen, user, 0);
        bool is_found = LLVMIsAFunction(user) && is_helper(user);
        if (is_found)
            ir_push(helpers, user);
        if (is_found || LLVMIsAConstantExpr(user))
            find_helpers(user, seen, helpers);
    }
}

static bool has_local_variable(LLVMValueRef constant)
{
    if (LLVMIsAGlobalVariable(constant))
        return ir_space(constant) == IR_LOCAL;
    for (int i = 0; LLVMIsAConstantExpr(constant) && i < LLVMGetNumOperands(constant); i++)
        if (has_local_variable(LLVMGetOperand(constant, (unsigned)i)))
            return true;
    return false;
}

static void use_last_parameter(LLVMValueRef helper, LLVMValueRef variable)
{
    ir_remove_attribute(helper, "memory"); /* which may say that it leaves its arguments alone */
    FOR_BODY (at, helper)
        ir_expand_constants(at, has_local_variable);
    FOR_BODY (at, helper)
        for (unsigned i = 0; i < (unsigned)LLVMGetNumOperands(at); i++)
            if (LLVMGetOperand(at, i) == variable)
                LLVMSetOperand(at, i, LLVMGetLastParam(helper));
}

static void pass_to_helpers(LLVMValueRef variable)
{
    clp_map seen = {0};
    ir_values helpers = {0};
    find_helpers(variable, &seen, &helpers);
    for (size_t i = 0; i < helpers.count; i++)
        helpers.items[i] = seam_add_parameter(helpers.items[i], variable);
    for (size_t i = 0; i < helpers.count; i++)
        use_last_parameter(helpers.items[i], variable);
    ir_values_free(&helpers);
    clp_map_free(&seen);
}

void legalise_locals(LLVMModuleRef module)
{
    FOR_GLOBALS (variable, module)
        if (ir_space(variable) == IR_LOCAL)
            pass_to_helpers(variable);
}
