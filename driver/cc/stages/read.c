/* The read stage. Each input becomes a module, through Clang for source and through read_ir.h for
 * the rest, and LLVM's linker adds it to the first. Compiled inputs bring the build options that
 * they were made with, from which those of the whole program are then worked out. */
#include "cc/stages/late.h"
#include "cc/stages/late_source.h"
#include "cc/stages/macros.h"
#include "cc/stages/observe.h"
#include "cc/stages/raw_objects.h"
#include "cc/stages/read_ir.h"
#include "cc/stages/stages.h"
#include "link/link.h"
#include "os/paths.h"
#include "seam/frontend.h"
#include "seam/linker.h"
#include "source/build_options.h"
#include "targets/opencl_c/form.h"

#include <string.h>

typedef struct {
    link_options options; /* of each input */
    seam_linker *linker;  /* from the second input on */
    bool has_source;
} inputs_seen;

/* LLVM calls this with its remarks, warnings and errors, in this stage and in the later ones. */
static void on_diagnostic(LLVMDiagnosticInfoRef info, void *user)
{
    unit *u = user;
    clp_buf remark = {0};
    bool is_missed;
    const char *pass = seam_remark(info, &is_missed, ir_writer(&remark));
    if (pass)
        observe_remark(u, is_missed ? NOTE_MISSED : NOTE_PASSED, pass, remark.data);
    clp_buf_free(&remark);
    char *text = LLVMGetDiagInfoDescription(info);
    if (LLVMGetDiagInfoSeverity(info) == LLVMDSError)
        fail(STATUS_BAD_INPUT, "%s", text);
    else if (LLVMGetDiagInfoSeverity(info) == LLVMDSWarning && !unit_is_quiet(u))
        warn("%s", text);
    LLVMDisposeMessage(text);
}

/* Whether one of the unit's build options holds for the linked program, whatever its objects were
 * compiled with. With source among the inputs, the command's -cl-* options are for that source,
 * which has had its say like any object. With none, they must be meant for the whole program. */
static bool holds_for_program(const unit *u, const inputs_seen *inputs, const char *option)
{
    const clp_build_option *row = clp_option_find(option);
    if (row->link == CLP_LINK_NEVER || row->covers_link)
        return true;
    return !inputs->has_source && clp_list_has(&u->options->code.source.build, option);
}

/* Makes the unit's build options those of the program that the inputs form together. */
static void merge_options(unit *u, const inputs_seen *inputs)
{
    clp_list merged = {0}, kept = {0}, warnings = {0};
    link_options_merge(&inputs->options, &merged, &warnings);
    for (size_t i = 0; i < u->build.count; i++)
        if (holds_for_program(u, inputs, u->build.items[i]))
            clp_list_add(&kept, u->build.items[i]);
    clp_list_free(&u->build);
    clp_options_merge(&merged, &kept, &u->build);
    for (size_t i = 0; i < warnings.count; i++)
        unit_tell(u, "clpipe", "warning", warnings.items[i]);
    clp_list_free(&merged);
    clp_list_free(&kept);
    clp_list_free(&warnings);
}

/* Whether the unit writes OpenCL C that keeps the source's names. */
static bool writes_names(const unit *u)
{
    return u->code.forms & CLP_FORM_BIT(CLP_OPENCL_C) && !u->options->code.pipeline.strip;
}

static exit_status read_source(unit *u, const char *path, inputs_seen *inputs,
                               LLVMModuleRef *module)
{
    if (!u->code.options.address_bits)
        u->code.options.address_bits = 64;
    inputs->has_source = true;
    exit_status status = late_compile_source(u, path, module);
    /* Clang may have turned names off, and a later input of IR as text cannot be read without. */
    LLVMContextSetDiscardValueNames(u->context, false);
    if (!status && writes_names(u))
        opencl_c_keep_names(*module);
    if (!status)
        link_options_add(&inputs->options, path, *module, &u->build);
    return status;
}

static bool allows_contraction(const clp_list *build)
{
    return clp_options_include(build, clp_option_find("-cl-mad-enable"));
}

/* IR allows no fusing of a product with a sum, unless it has SPIR's mark for that or its options
 * do. The mark speaks for one input, so it must go before the link. */
static void note_contraction(const unit *u, LLVMModuleRef module, const clp_list *build)
{
    static const char mark[] = "opencl.enable.FP_CONTRACT";
    bool is_allowed = LLVMGetNamedMetadata(module, mark, strlen(mark)) ||
                      allows_contraction(build) || allows_contraction(&u->build);
    seam_erase_named_metadata(module, mark);
    if (!is_allowed && u->code.forms & CLP_FORM_BIT(CLP_OPENCL_C))
        LLVMGetOrInsertNamedMetadata(module, SEAM_CONTRACTION_OFF, strlen(SEAM_CONTRACTION_OFF));
}

static exit_status read_compiled(unit *u, const char *path, clp_span data, inputs_seen *inputs,
                                 LLVMModuleRef *module)
{
    clp_list build = {0};
    bool is_raw = raw_object_pick(u, &data);
    if (!is_raw)
        u->has_names = true;
    late_warn_of_compiled_input(u, path);
    exit_status status = read_ir(u, path, data, module, &build);
    if (!status) {
        late_prepare_input(u, *module);
        note_contraction(u, *module, &build);
        link_options_add(&inputs->options, path, *module, &build);
    }
    clp_list_free(&build);
    return status;
}

/* The first input's module becomes the unit's, and each later one is linked into it. */
static exit_status add_module(unit *u, const char *path, LLVMModuleRef module, inputs_seen *inputs)
{
    const char *name = clp_path_base(path);
    LLVMSetModuleIdentifier(module, name, strlen(name));
    if (!u->code.module) {
        u->code.module = module;
        return STATUS_DONE;
    }
    if (!inputs->linker)
        inputs->linker = seam_linker_new(u->code.module);
    /* Clang 19's layout also names the space of globals, and the linker would warn of that. */
    LLVMSetDataLayout(module, LLVMGetDataLayoutStr(u->code.module));
    if (!seam_linker_add(inputs->linker, module))
        return fail(STATUS_BAD_INPUT, "%s does not link with the inputs before it", path);
    return STATUS_DONE;
}

static exit_status read_one(unit *u, const char *path, inputs_seen *inputs)
{
    clp_span data;
    exit_status status = files_read_input(&u->files, path, &data);
    if (status)
        return status;
    LLVMModuleRef module = NULL;
    if (files_is_source(u->options->language, path, data))
        status = read_source(u, path, inputs, &module);
    else
        status = read_compiled(u, path, data, inputs, &module);
    if (status)
        return status;
    return add_module(u, path, module, inputs);
}

/* Whether a person may come to read the IR. */
static bool wants_names(const unit *u)
{
    const compile_options *o = u->options;
    const code_options *code = &o->code;
    return code->pipeline.debug || code->job.save_temps || code->job.print_changed ||
           o->output.stop_after || writes_names(u);
}

exit_status stage_read(unit *u)
{
    const job *j = u->request.job;
    u->context = seam_new_context(u->read_as->needs_opaque_pointers);
    u->has_names = wants_names(u);
    LLVMContextSetDiagnosticHandler(u->context, on_diagnostic, u);
    exit_status status = STATUS_DONE;
    inputs_seen inputs = {0};
    for (size_t i = 0; !status && i < j->input_count; i++)
        status = read_one(u, j->inputs[i], &inputs);
    seam_linker_free(inputs.linker);
    if (!status) {
        CLP_ASSERT(u->code.module != NULL);
        if (u->has_ir_input)
            merge_options(u, &inputs);
        macros_join_objects(u);
    }
    link_options_free(&inputs.options);
    return status;
}
