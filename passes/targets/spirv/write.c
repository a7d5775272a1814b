/* Prepares a module for the translator or the back end, runs that, and mends what comes out. */
#include "ir/metadata.h"
#include "legalise/named_spaces.h"
#include "link/link.h"
#include "link/spec_constants.h"
#include "seam/spirv.h"
#include "targets/spirv/names.h"
#include "targets/spirv/spirv.h"

/* Drivers report the names of a kernel's arguments from the names of its parameters. */
static void name_parameters(LLVMValueRef kernel)
{
    LLVMValueRef names = md_of_function(kernel, "kernel_arg_name");
    for (unsigned i = 0; i < md_count(names) && i < LLVMCountParams(kernel); i++)
        ir_set_name(LLVMGetParam(kernel, i), md_text(names, i));
}

static void prepare(LLVMModuleRef module)
{
    FOR_FUNCTIONS (function, module)
        if (ir_is_kernel(function))
            name_parameters(function);
    md_set_version(module, "opencl.ocl.version", md_opencl_version(module));
    if (seam_has_debug_output(module))
        seam_keep_only_lines(module); /* see debug.c */
    /* Intel's CPU runtime 2026 cannot link an atomic instruction on a generic pointer. */
    pass_named_spaces(module, "atomic_", 0);
    spirv_fix_arguments(module);
    spec_prepare_for_writer(module);
    spirv_mark_addresses(module);
    if (seam_spirv_writer() == SEAM_BACK_END) {
        spirv_prepare_for_back_end(module);
        spirv_note_sizes(module);
        spirv_part_resizes(module);
    } else {
        spirv_gather_work_items(module);
        /* It would verify the whole module after each of its steps. We validate the result. */
        seam_default_option("spirv-verify-regularize-passes", "false");
    }
    spirv_name_loops(module);
    spirv_hide_names(module);
}

static void repair(const spirv_target *target, clp_buf *words)
{
    if (target->is_exact)
        words->data[5] = (char)target->minor;
    spirv_restore_names(words);
    spirv_place_loop_merges(words);
    spirv_drop_debug_instructions(words);
    spirv_restore_addresses(words);
    spirv_mend_composites(words);
    if (seam_spirv_writer() == SEAM_BACK_END) {
        spirv_repair_back_end(words, target->computes_halves);
        spirv_check_sizes(words);
    }
    spirv_list_interfaces(words);
    spirv_merge_samplers(words);
    spec_merge_copies(words);
}

bool spirv_write(LLVMModuleRef module, const spirv_target *target, clp_buf *words, clp_buf *error)
{
    clp_list extensions = {0};
    clp_list_extend(&extensions, target->extensions);
    if (seam_spirv_writer() == SEAM_BACK_END)
        clp_list_add(&extensions, SPIRV_PRINTF_EXTENSION);
    bool raises = seam_spirv_writer() != SEAM_BACK_END && target->minor == 4 &&
                  spirv_can_raise_to_1_4(module);
    if (raises)
        clp_list_add(&extensions, SPIRV_WRAP_EXTENSION);
    seam_spirv_target writer = {raises ? 3 : target->minor, (const char *const *)extensions.items,
                                extensions.count};
    clp_list notes = {0};
    if (target->object_options)
        link_take_notes(module, target->object_options, &notes);
    prepare(module);
    bool ok = seam_write_spirv(module, &writer, ir_writer(words), ir_writer(error));
    if (ok && raises)
        spirv_raise_to_1_4(words);
    if (ok)
        repair(target, words);
    if (ok && notes.count)
        link_write_notes(&notes, words);
    clp_list_free(&notes);
    clp_list_free(&extensions);
    return ok;
}
