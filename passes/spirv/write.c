/* Prepares a module for the translator, runs it, and mends what comes out. */
#include "metadata.h"
#include "passes.h"
#include "seam/spirv.h"
#include "spirv/spirv.h"

/* Drivers report the names of a kernel's arguments from the names of its parameters. */
static void name_parameters(LLVMValueRef kernel)
{
    LLVMValueRef names = md_of_function(kernel, "kernel_arg_name");
    for (unsigned i = 0; i < md_count(names) && i < LLVMCountParams(kernel); i++)
        ir_set_name(LLVMGetParam(kernel, i), md_text(names, i));
}

bool spirv_write(LLVMModuleRef module, const spirv_target *target, clp_buf *words, clp_buf *error)
{
    FOR_FUNCTIONS (function, module)
        if (ir_is_kernel(function))
            name_parameters(function);
    md_set_version(module, "opencl.ocl.version", md_opencl_version(module));
    if (seam_has_debug_output(module))
        seam_keep_only_lines(module); /* see repair.c */
    /* Intel's CPU runtime 2026 cannot link an atomic instruction on a generic pointer. */
    pass_named_spaces(module, "atomic_", 0);
    spirv_fix_arguments(module);
    bool is_back_end = seam_spirv_writer() == SEAM_BACK_END;
    if (is_back_end)
        spirv_prepare_for_back_end(module);
    spirv_name_loops(module);
    seam_spirv_target translator = {
        .highest_minor = target->minor,
        .extensions = (const char *const *)target->extensions->items,
        .extension_count = target->extensions->count,
    };
    if (!seam_write_spirv(module, &translator, ir_writer(words), ir_writer(error)))
        return false;
    if (target->is_exact)
        words->data[5] = (char)target->minor;
    spirv_place_loop_merges(words);
    spirv_repair(words);
    if (is_back_end)
        spirv_repair_back_end(words, target->computes_halves);
    return true;
}
