/* Checks that the optimised module is a whole OpenCL program: that it defines all that it uses, but
 * for builtins, and that no function calls itself, directly or through others. */
#include "base/map.h"
#include "cc/stages/stages.h"
#include "frontend/own_functions.h"
#include "ir/builtins.h"
#include "link/spec_constants.h"

static exit_status report_unresolved(const unit *u, LLVMValueRef symbol)
{
    clp_buf name = {0}, user = {0};
    seam_demangle(own_function_name(ir_name(symbol)), ir_writer(&name));
    LLVMValueRef use = LLVMGetUser(LLVMGetFirstUse(symbol));
    if (LLVMIsAInstruction(use)) {
        clp_buf_puts(&user, ", used in ");
        seam_demangle(own_function_name(ir_name(ir_function_of(use))), ir_writer(&user));
    }
    fail(STATUS_BAD_INPUT,
         "%s: unresolved %s '%s'%s; add the input that defines it, or compile with -c", u->name,
         LLVMIsAFunction(symbol) ? "function" : "variable", clp_buf_str(&name), clp_buf_str(&user));
    clp_buf_free(&name);
    clp_buf_free(&user);
    return STATUS_BAD_INPUT;
}

static bool is_unresolved(LLVMValueRef symbol, const target *t)
{
    return LLVMIsDeclaration(symbol) && LLVMGetFirstUse(symbol) && !spec_is_function(symbol) &&
           !builtin_is_known(ir_name(symbol)) && !clp_has_word(t->own_functions, ir_name(symbol));
}

static exit_status check_resolved(const unit *u)
{
    exit_status status = STATUS_DONE;
    FOR_FUNCTIONS (function, u->code.module)
        if (is_unresolved(function, u->request.target))
            status = report_unresolved(u, function);
    FOR_GLOBALS (global, u->code.module)
        if (is_unresolved(global, u->request.target))
            status = report_unresolved(u, global);
    return status;
}

/* The state of a function that the search has met: the search is still among its callees, or has
 * found no recursion there. */
enum { ON_PATH, CLEARED };

/* Searches the calls depth first. Returns a function that `function` reaches and that calls itself,
 * or NULL. */
static LLVMValueRef find_recursion(LLVMValueRef function, clp_map *states)
{
    size_t state;
    if (clp_map_get(states, function, &state))
        return state == ON_PATH ? function : NULL;
    clp_map_put(states, function, ON_PATH);
    FOR_BODY (instruction, function) {
        LLVMValueRef callee = ir_callee(instruction);
        if (!callee)
            continue;
        LLVMValueRef found = find_recursion(callee, states);
        if (found)
            return found;
    }
    clp_map_put(states, function, CLEARED);
    return NULL;
}

static exit_status check_no_recursion(const unit *u)
{
    clp_map states = {0};
    LLVMValueRef recursive = NULL;
    FOR_FUNCTIONS (function, u->code.module)
        if (!recursive)
            recursive = find_recursion(function, &states);
    clp_map_free(&states);
    if (recursive)
        return fail(STATUS_BAD_INPUT, "%s: '%s' calls itself, and OpenCL has no recursion", u->name,
                    own_function_name(ir_name(recursive)));
    return STATUS_DONE;
}

exit_status check_program(const unit *u)
{
    exit_status status = STATUS_DONE;
    if (!u->options->output.object) /* an object's symbols are resolved when it is linked */
        status = check_resolved(u);
    return worse_status(status, check_no_recursion(u));
}
