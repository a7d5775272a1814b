#include "ir/prune.h"

#include "ir/metadata.h"

#include <llvm-c/Comdat.h>
#include <string.h>

void pass_keep_inline_bodies(LLVMModuleRef module)
{
    FOR_FUNCTIONS (function, module)
        if (LLVMGetLinkage(function) == LLVMAvailableExternallyLinkage)
            LLVMSetLinkage(function, LLVMLinkOnceODRLinkage);
}

void pass_drop_destructors(LLVMModuleRef module)
{
    LLVMValueRef at_exit = LLVMGetNamedFunction(module, "__cxa_atexit");
    if (!at_exit)
        return;
    ir_values calls = ir_calls_of(at_exit);
    for (size_t i = 0; i < calls.count; i++)
        ir_replace(calls.items[i], LLVMConstNull(LLVMTypeOf(calls.items[i])));
    ir_values_free(&calls);
}

void pass_delete_unused(LLVMModuleRef module)
{
    ir_run_passes(module, "globaldce");
    /* When the optimiser has evaluated every constructor, it leaves their list behind, empty. */
    LLVMValueRef constructors = LLVMGetNamedGlobal(module, "llvm.global_ctors");
    if (constructors && !LLVMGetArrayLength(LLVMGlobalGetValueType(constructors)))
        LLVMDeleteGlobal(constructors);
}

static void make_internal(LLVMValueRef global)
{
    LLVMSetComdat(global, NULL);
    if (LLVMGetLinkage(global) != LLVMPrivateLinkage)
        LLVMSetLinkage(global, LLVMInternalLinkage);
}

static void make_plain_function(LLVMValueRef kernel)
{
    static const char *const nodes[] = {
        "kernel_arg_addr_space", "kernel_arg_access_qual", "kernel_arg_type",
        "kernel_arg_base_type",  "kernel_arg_type_qual",   "kernel_arg_name",
        "reqd_work_group_size",  "work_group_size_hint",   "vec_type_hint"};
    for (size_t i = 0; i < CLP_COUNT(nodes); i++)
        LLVMGlobalEraseMetadata(kernel, md_kind(ir_context_of(kernel), nodes[i]));
    LLVMSetFunctionCallConv(kernel, LLVMSPIRFUNCCallConv);
    FOR_USES (use, kernel)
        if (ir_callee(LLVMGetUser(use)) == kernel)
            LLVMSetInstructionCallConv(LLVMGetUser(use), LLVMSPIRFUNCCallConv);
}

/* Whether Clang made the kernel itself. The user cannot name such a kernel, and the kernels that
 * are kept may need it. */
static bool is_clangs_kernel(LLVMValueRef kernel)
{
    const char *name = ir_name(kernel);
    const char *block = strstr(name, "_block_invoke");
    bool runs_constructors = clp_starts_with(name, "_GLOBAL__sub_I_");
    bool wraps_enqueued_block = clp_starts_with(name, "__") && block && strstr(block, "_kernel");
    return runs_constructors || wraps_enqueued_block;
}

static bool stays_kernel(LLVMValueRef kernel, const clp_list *kept)
{
    return kept->count == 0 || is_clangs_kernel(kernel) || clp_list_has(kept, ir_name(kernel));
}

void pass_prune(LLVMModuleRef module, const clp_list *kept)
{
    FOR_FUNCTIONS (function, module) {
        if (LLVMIsDeclaration(function))
            continue;
        if (ir_is_kernel(function) && !stays_kernel(function, kept))
            make_plain_function(function);
        if (!ir_is_kernel(function))
            make_internal(function);
    }
    FOR_GLOBALS (global, module)
        if (!LLVMIsDeclaration(global) && !clp_starts_with(ir_name(global), "llvm."))
            make_internal(global);
    pass_delete_unused(module);
}
