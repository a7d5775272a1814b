/* Writes SPIR-V in three steps: SPIRV_PASSES prepare the module, the writer (the translator or the
 * back end) runs, and `repair` mends the words that come out. spirv.h lists the files that do each
 * part. */
#include "ir/metadata.h"
#include "ir/named_spaces.h"
#include "legalise/legalise.h"
#include "link/link.h"
#include "link/spec_constants.h"
#include "seam/spirv.h"
#include "spirv/words.h"
#include "targets/spirv/names.h"
#include "targets/spirv/spirv.h"

/* Drivers report the names of a kernel's arguments from the names of its parameters. */
static void name_parameters(LLVMValueRef kernel)
{
    LLVMValueRef names = md_of_function(kernel, "kernel_arg_name");
    for (unsigned i = 0; i < md_count(names) && i < LLVMCountParams(kernel); i++)
        ir_set_name(LLVMGetParam(kernel, i), md_text(names, i));
}

static void prepare_metadata(LLVMModuleRef module)
{
    FOR_FUNCTIONS (function, module)
        if (ir_is_kernel(function))
            name_parameters(function);
    md_set_version(module, "opencl.ocl.version", md_opencl_version(module));
    if (seam_has_debug_output(module))
        seam_keep_only_lines(module); /* see debug.c */
}

/* Intel's CPU runtime 2026 cannot link an atomic instruction on a generic pointer. */
static void name_atomic_spaces(LLVMModuleRef module)
{
    pass_named_spaces(module, "atomic_", 0);
}

static void split_wide_calls(LLVMModuleRef module)
{
    legalise_wide_multiply_adds(module);
    legalise_wide_calls(module);
}

static bool uses_back_end(void)
{
    return seam_spirv_writer() == SEAM_BACK_END;
}

static bool uses_translator(void)
{
    return seam_spirv_writer() == SEAM_TRANSLATOR;
}

const named_pass SPIRV_PASSES[] = {
    {"spirv-metadata", "name kernels' parameters, and keep only lines of debug data",
     .run = prepare_metadata},
    {"spirv-atomics", "give atomics the pointer that a generic one came from",
     .run = name_atomic_spaces},
    {"spirv-arguments", "make orders, scopes and dimensions what SPIR-V can say",
     .run = spirv_fix_arguments},
    {"spirv-dot-products", "turn packed dot products into those of vectors",
     .run = spirv_unpack_dot_products, .is_needed = uses_translator},
    {"spirv-roundings", "take the rounding mode off conversions between integers",
     .run = spirv_drop_idle_roundings, .is_needed = uses_translator},
    {"spirv-wide-calls", "split calls of builtins with arguments of over 256 bits",
     .run = split_wide_calls},
    {"spirv-printf", "widen the small vectors that printf gets", .run = legalise_printf_vectors},
    {"spirv-inlining", "let drivers inline the functions that know their work-item",
     .run = spirv_let_work_items_inline},
    {"spirv-held-loads", "make a load volatile if its value is kept while its memory changes",
     .run = spirv_keep_loads_in_place},
    {"spirv-spec-constants", "turn specialisation constants into the writer's calls",
     .run = spec_prepare_for_writer, .needs_stop = true},
    {"spirv-addresses", "mark the addresses in initialisers", .run = spirv_mark_addresses,
     .needs_stop = true},
    {"spirv-back-end", "steer round the faults of LLVM's back end",
     .run = spirv_prepare_for_back_end, .is_needed = uses_back_end, .needs_stop = true},
    {"spirv-sizes", "note the sizes of variables and steps in their names", .run = spirv_note_sizes,
     .is_needed = uses_back_end, .needs_stop = true},
    {"spirv-resizes", "part two changes of width in a row", .run = spirv_part_resizes,
     .is_needed = uses_back_end},
    {"spirv-work-items", "in a large module, call each work-item function from one place",
     .run = spirv_gather_work_items, .is_needed = uses_translator},
    {"spirv-loops", "move unroll hints into the names of blocks", .run = spirv_name_loops,
     .needs_stop = true},
    {"spirv-names", "hide the mangled names that are no builtins", .run = spirv_hide_names,
     .needs_stop = true},
    {0},
};

static void repair(const spirv_target *target, clp_buf *words)
{
    /* For 1.0 the translator may have been allowed 1.1: see run_writer. */
    if (target->is_exact || target->minor == 0)
        words_set_minor(words, target->minor);
    spirv_keep_to_version(words);
    spirv_restore_names(words);
    spirv_place_loop_merges(words);
    spirv_drop_debug_instructions(words);
    spirv_drop_repeated_decorations(words);
    spirv_restore_addresses(words);
    spirv_mend_composites(words);
    if (uses_back_end()) {
        spirv_repair_back_end(words, target->computes_halves);
        spirv_check_sizes(words);
    }
    spirv_list_interfaces(words);
    spirv_merge_samplers(words);
    spec_merge_copies(words);
}

/* Runs the passes and the writer, with the version and the extensions that the writer needs. */
static bool run_writer(LLVMModuleRef module, const spirv_target *target, bool raises_to_1_4,
                       clp_buf *words, clp_buf *error)
{
    clp_list extensions = {0};
    clp_list_extend(&extensions, target->extensions);
    if (uses_back_end())
        clp_list_add(&extensions, SPIRV_PRINTF_EXTENSION);
    seam_spirv_target writer = {.highest_minor = target->minor};
    if (raises_to_1_4) {
        clp_list_add(&extensions, SPIRV_WRAP_EXTENSION);
        writer.highest_minor = 3;
    }
    /* With debug data, the translator insists on an instruction of 1.1, which is then dropped. */
    if (uses_translator() && target->minor == 0 && seam_has_debug_output(module))
        writer.highest_minor = 1;
    writer.extensions = (const char *const *)extensions.items;
    writer.extension_count = extensions.count;
    /* The translator would verify the whole module after each of its steps. That is not needed,
     * since the result is validated. */
    if (uses_translator())
        seam_default_option("spirv-verify-regularize-passes", "false");
    bool ok = named_pass_run_all(SPIRV_PASSES, module, error);
    if (ok)
        ok = seam_write_spirv(module, &writer, ir_writer(words), ir_writer(error));
    clp_list_free(&extensions);
    return ok;
}

bool spirv_write(LLVMModuleRef module, const spirv_target *target, clp_buf *words, clp_buf *error)
{
    bool raises_to_1_4 = uses_translator() && target->minor == 4 && spirv_can_raise_to_1_4(module);
    clp_list notes = {0}; /* what a later link must know of an object */
    if (target->object_options)
        link_take_notes(module, target->object_options, &notes);
    bool ok = run_writer(module, target, raises_to_1_4, words, error);
    if (ok) {
        if (raises_to_1_4)
            spirv_raise_to_1_4(words);
        repair(target, words);
        if (notes.count)
            link_write_notes(&notes, words);
    }
    clp_list_free(&notes);
    return ok;
}
