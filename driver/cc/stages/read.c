/* The read stage: each input becomes a module, and the modules become one. */
#include "cc/stages/frontend.h"
#include "cc/stages/macros.h"
#include "cc/stages/observe.h"
#include "cc/stages/stages.h"
#include "format/spirv.h"
#include "forms/sniff.h"
#include "link/link.h"
#include "link/spec_constants.h"
#include "optimise/new_constants.h"
#include "os/paths.h"
#include "seam/linker.h"
#include "seam/spirv.h"
#include "source/build_options.h"
#include "targets/spir/spir.h"
#include "targets/spirv/spirv.h"

#include <llvm-c/Analysis.h>
#include <llvm-c/IRReader.h>
#include <stdlib.h>
#include <string.h>

#define VECTOR_LAYOUT                                                                              \
    "i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"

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
    else if (LLVMGetDiagInfoSeverity(info) == LLVMDSWarning && !clp_list_has(&u->build, "-w"))
        warn("%s", text);
    LLVMDisposeMessage(text);
}

static bool read_spirv(unit *u, const char *path, clp_span data, LLVMModuleRef *module,
                       clp_list *build, clp_buf *error)
{
    clp_list needs = {0};
    bool is_whole = clp_sniff_needs(CLP_SPIRV, data, &needs, error);
    clp_list_free(&needs);
    if (!is_whole)
        return false;
    if (seam_spirv_writer() != SEAM_TRANSLATOR)
        return clp_fail(error, "this clpipe cannot read SPIR-V, since it was built without the "
                               "SPIR-V translator; give it the source or SPIR");
    /* The translator trusts its input. What is invalid can still be described. */
    clp_buf_puts(error, "the SPIR-V is invalid: ");
    if (!u->options->internal.describe && !spirv_validate(data, error))
        return false;
    clp_buf_truncate(error, 0);
    clp_buf lifted = {0};
    clp_list notes = {0};
    if (!u->options->internal.describe)
        spec_lift(data, &lifted, &notes);
    for (size_t i = 0; i < notes.count; i++)
        unit_tell(u, path, "note", notes.items[i]);
    *module = link_read_spirv(u->context, lifted.size ? clp_buf_span(&lifted) : data, build, error);
    clp_list_free(&notes);
    clp_buf_free(&lifted);
    return *module != NULL;
}

static bool parse_ir(unit *u, const char *path, clp_span data, LLVMModuleRef *module,
                     clp_buf *error)
{
    char *message = NULL;
    LLVMMemoryBufferRef buffer =
        LLVMCreateMemoryBufferWithMemoryRange(data.data, data.size, path, true);
    bool ok = !LLVMParseIRInContext(u->context, buffer, module, &message);
    if (!ok) {
        const char *rest = clp_after(message, path);
        rest = rest ? rest + strspn(rest, ": ") : message;
        clp_buf_add(error, rest, strlen(rest) - (*rest && rest[strlen(rest) - 1] == '\n'));
    }
    LLVMDisposeMessage(message);
    return ok;
}

static bool read_bitcode(unit *u, const char *path, clp_span data, LLVMModuleRef *module,
                         clp_buf *error)
{
    clp_bitcode info;
    if (!clp_bitcode_read(data, &info, error))
        return false;
    if (clp_bitcode_llvm(&info) > strtoul(seam_llvm_version(), NULL, 10))
        return clp_fail(error,
                        "the bitcode is from LLVM %u, and this clpipe reads up to LLVM %s; "
                        "give it the source or SPIR-V",
                        clp_bitcode_llvm(&info), seam_llvm_version());
    clp_buf_puts(error, "the bitcode cannot be read: ");
    if (!parse_ir(u, path, data, module, error))
        return false;
    clp_buf_truncate(error, 0);
    return true;
}

static bool read_any_ir(unit *u, const char *path, clp_span data, LLVMModuleRef *module,
                        clp_list *build, clp_buf *error)
{
    clp_form form = clp_sniff_form(data);
    const char *ending = clp_path_ending(path);
    if (form == CLP_SPIRV)
        return read_spirv(u, path, data, module, build, error);
    if (form == CLP_SPIR)
        return read_bitcode(u, path, data, module, error);
    if (clp_is_bundle(data))
        return clp_fail(error,
                        "a bundle is no input; 'clpipe inspect --extract=DIR' gives its images");
    if (form != CLP_SOURCE)
        return clp_fail(error, "a %s is compiled for one device, and is no input",
                        CLP_FORMS[form]->title);
    if (clp_has_word(".bc .spir .spv .spvasm .clb", ending))
        return clp_fail(error, "the file is %s",
                        data.size ? "not source, LLVM IR or binary SPIR-V" : "empty");
    if (!clp_equal(path, "-") && !files_read_text(&u->files, path, true, &data))
        return clp_fail(error, "it is not LLVM IR");
    return parse_ir(u, path, data, module, error);
}

static bool adopt_target(unit *u, LLVMModuleRef module, clp_buf *error)
{
    const char *triple = LLVMGetTarget(module);
    if (*triple && !clp_starts_with(triple, "spir"))
        return clp_fail(error,
                        "the IR is for %s, not for an OpenCL device; compile it with "
                        "'-target spir64', or give clpipe the source",
                        triple);
    unsigned bits = strstr(triple, "64") ? 64 : 32;
    if (!*triple)
        bits = u->code.options.address_bits ? u->code.options.address_bits : 64;
    if (u->code.options.address_bits && bits != u->code.options.address_bits)
        return clp_fail(error, "it has %u-bit addresses, and the program %u-bit ones", bits,
                        u->code.options.address_bits);
    u->code.options.address_bits = bits;
    LLVMSetTarget(module, bits == 32 ? "spir-unknown-unknown" : "spir64-unknown-unknown");
    LLVMSetDataLayout(module, bits == 32 ? "e-p:32:32-" VECTOR_LAYOUT : "e-" VECTOR_LAYOUT);
    return true;
}

static void adopt_metadata(const unit *u, LLVMModuleRef module, clp_list *build)
{
    link_read_options(module, build);
    pass_read_spir_metadata(module);
    spec_adopt(module);
    link_match_source(module);
    if (clp_list_has(build, "-cl-opt-disable") && !clp_list_has(&u->build, "-cl-opt-disable"))
        FOR_FUNCTIONS (function, module)
            link_keep_unoptimised(function);
}

/* Adds the options that the input was compiled with to `build`. */
static exit_status read_ir(unit *u, const char *path, clp_span data, LLVMModuleRef *module,
                           clp_list *build)
{
    clp_buf error = {0};
    char *problem = NULL;
    u->progress->input_can_crash = true;
    bool ok = read_any_ir(u, path, data, module, build, &error) && adopt_target(u, *module, &error);
    if (ok && LLVMVerifyModule(*module, LLVMReturnStatusAction, &problem))
        ok = clp_fail(&error, "the IR is invalid: %.*s", (int)strcspn(problem, "\n"), problem);
    if (ok)
        adopt_metadata(u, *module, build);
    else
        fail(STATUS_BAD_INPUT, "%s: %s", path, clp_buf_str(&error));
    u->progress->input_can_crash = false;
    LLVMDisposeMessage(problem);
    clp_buf_free(&error);
    return ok ? STATUS_DONE : STATUS_BAD_INPUT;
}

typedef struct {
    link_options options;
    seam_linker *linker; /* from the second input on */
    bool has_source, has_ir;
} inputs_seen;

/* Makes the build options those of the program that the inputs form together.
 * With source among the inputs, the command's -cl-* options are for that source, which has had its
 * say. With none, they can only be meant for the whole program. */
static void merge_options(unit *u, const inputs_seen *inputs)
{
    clp_list merged = {0}, kept = {0}, warnings = {0};
    link_options_merge(&inputs->options, &merged, &warnings);
    for (size_t i = 0; i < u->build.count; i++) {
        const char *option = u->build.items[i];
        const clp_build_option *row = clp_option_find(option);
        if (row->link == CLP_LINK_NEVER || row->covers_link ||
            (!inputs->has_source && clp_list_has(&u->options->code.source.build, option)))
            clp_list_add(&kept, option);
    }
    clp_list_free(&u->build);
    clp_options_merge(&merged, &kept, &u->build);
    for (size_t i = 0; i < warnings.count; i++)
        unit_tell(u, "clpipe", "warning", warnings.items[i]);
    clp_list_free(&merged);
    clp_list_free(&kept);
    clp_list_free(&warnings);
}

static exit_status read_one(unit *u, const char *path, inputs_seen *inputs)
{
    clp_list build = {0};
    clp_span data;
    LLVMModuleRef module = NULL;
    exit_status status = files_read_input(&u->files, path, &data);
    if (!status && files_is_source(u->options, path, data)) {
        u->code.options.address_bits =
            u->code.options.address_bits ? u->code.options.address_bits : 64;
        inputs->has_source = true;
        clp_list_extend(&build, &u->build);
        status = frontend_compile(u, path, &module);
        LLVMContextSetDiscardValueNames(u->context, false); /* text IR cannot be read without */
    } else if (!status) {
        u->has_names = true;
        inputs->has_ir = true;
        if (u->options->code.source.late.count)
            warn("%s is compiled already, so no value of --late reaches it; give its source", path);
        status = read_ir(u, path, data, &module, &build);
        if (!status &&
            u->options->code.source.late.count) /* source may pass one to its functions */
            pass_expect_constants(module, FLOATS_LOOSE);
    }
    if (!status)
        link_options_add(&inputs->options, path, module, &build);
    clp_list_free(&build);
    if (status)
        return status;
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

exit_status stage_read(unit *u)
{
    u->context = seam_new_context(u->read_as->needs_opaque_pointers);
    u->has_names = u->options->code.pipeline.debug || u->options->code.job.save_temps ||
                   u->options->output.stop_after || u->options->code.job.print_changed;
    LLVMContextSetDiagnosticHandler(u->context, on_diagnostic, u);
    exit_status status = STATUS_DONE;
    inputs_seen inputs = {0};
    for (size_t i = 0; !status && i < u->request.job->input_count; i++)
        status = read_one(u, u->request.job->inputs[i], &inputs);
    seam_linker_free(inputs.linker);
    if (!status && inputs.has_ir)
        merge_options(u, &inputs);
    if (!status && u->code.module)
        macros_join_objects(u);
    link_options_free(&inputs.options);
    return status;
}
