/* Whether the optimised module is a whole OpenCL program. */
#include "cc/job.h"
#include "ir/builtins.h"
#include "ir/map.h"
#include "link/spec_constants.h"
#include "source/own_functions.h"
#include "targets/nvptx/nvptx.h"

static exit_status report_unresolved(const job *j, LLVMValueRef symbol)
{
    clp_buf name = {0}, user = {0};
    seam_demangle(own_function_name(ir_name(symbol)), ir_writer(&name));
    LLVMValueRef use = LLVMGetUser(LLVMGetFirstUse(symbol));
    if (LLVMIsAInstruction(use)) {
        clp_buf_puts(&user, ", used in ");
        seam_demangle(own_function_name(ir_name(ir_function_of(use))), ir_writer(&user));
    }
    fail(STATUS_BAD_INPUT,
         "%s: unresolved %s '%s'%s; add the input that defines it, or compile with -c",
         j->inputs[0], LLVMIsAFunction(symbol) ? "function" : "variable", clp_buf_str(&name),
         clp_buf_str(&user));
    clp_buf_free(&name);
    clp_buf_free(&user);
    return STATUS_BAD_INPUT;
}

static bool is_unresolved(LLVMValueRef symbol, bool is_for_nvidia)
{
    return LLVMIsDeclaration(symbol) && LLVMGetFirstUse(symbol) && !spec_is_function(symbol) &&
           !builtin_is_known(ir_name(symbol)) &&
           !(is_for_nvidia && nvptx_is_own_function(ir_name(symbol)));
}

enum { ON_PATH, CLEARED };

/* A function that `function` reaches and that calls itself, or NULL. */
static LLVMValueRef find_recursion(LLVMValueRef function, pointer_map *states)
{
    size_t state;
    if (map_get(states, function, &state))
        return state == ON_PATH ? function : NULL;
    map_put(states, function, ON_PATH);
    FOR_BODY (instruction, function) {
        LLVMValueRef callee = ir_callee(instruction);
        LLVMValueRef found = callee ? find_recursion(callee, states) : NULL;
        if (found)
            return found;
    }
    map_put(states, function, CLEARED);
    return NULL;
}

exit_status check_program(const job *j)
{
    exit_status status = STATUS_DONE;
    pointer_map states = {0};
    LLVMValueRef recursive = NULL;
    FOR_FUNCTIONS (function, j->module) {
        if (!j->options->object && is_unresolved(function, j->machine))
            status = report_unresolved(j, function);
        if (!recursive)
            recursive = find_recursion(function, &states);
    }
    FOR_GLOBALS (global, j->module)
        if (!j->options->object && is_unresolved(global, false))
            status = report_unresolved(j, global);
    if (recursive)
        status = fail(STATUS_BAD_INPUT, "%s: '%s' calls itself, and OpenCL has no recursion",
                      j->inputs[0], own_function_name(ir_name(recursive)));
    map_free(&states);
    return status;
}
