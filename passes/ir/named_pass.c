#include "ir/named_pass.h"

bool named_pass_is_needed(const named_pass *pass)
{
    if (!seam_is_llvm_among(pass->llvms.first, pass->llvms.last))
        return false;
    return !pass->is_needed || pass->is_needed();
}

static bool run_on_each_function(const named_pass *pass, LLVMModuleRef module, clp_buf *error)
{
    CLP_ASSERT(pass->run_function || pass->try_function);
    FOR_FUNCTIONS (function, module) {
        if (LLVMIsDeclaration(function))
            continue;
        if (pass->run_function)
            pass->run_function(function);
        else if (!pass->try_function(function, error))
            return false;
    }
    return true;
}

bool named_pass_run(const named_pass *pass, LLVMModuleRef module, clp_buf *error)
{
    if (pass->run) {
        pass->run(module);
        return true;
    }
    if (pass->edit)
        return clp_fail(error, "it edits the back end's output, and runs only there");
    if (pass->steps)
        return named_pass_run_all(pass->steps, module, error);
    if (pass->try_module)
        return pass->try_module(module, error);
    return run_on_each_function(pass, module, error);
}

bool named_pass_run_all(const named_pass *table, LLVMModuleRef module, clp_buf *error)
{
    for (const named_pass *pass = table; pass->name; pass++) {
        if (!named_pass_is_needed(pass) || pass->edit)
            continue;
        if (!named_pass_run(pass, module, error))
            return false;
    }
    return true;
}
