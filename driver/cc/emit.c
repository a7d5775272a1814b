/* The emit stage: the legalised module becomes an image of each form that was asked for. */
#include "cc/job.h"
#include "format/sniff.h"
#include "ir/used_features.h"
#include "link/spec_constants.h"
#include "seam/support.h"
#include "source/build_options.h"
#include "targets/spir/spir.h"
#include "targets/spirv/limits.h"
#include "targets/spirv/spirv.h"

#include <string.h>

/* clpipe's own options that shaped the code. Those that hold paths stay out. */
static void describe_flags(const job *j, clp_buf *out)
{
    static const char *const shown[] = {"--passes=", "--disable-pass=", "-mllvm",    "--unroll-",
                                        "--pragma-", "-fno-",           "--inline-", "--strip",
                                        "-g",        "-cl-ext=",        "--kernel=", "--spirv-"};
    clp_list flags = {0};
    clp_list_addf(&flags, "-O%s", job_level(j));
    for (size_t i = 0; !j->is_fallback && i < j->options->code_flags.count; i++)
        for (size_t k = 0; k < CLP_COUNT(shown); k++)
            if (clp_starts_with(j->options->code_flags.items[i], shown[k]))
                clp_list_add(&flags, j->options->code_flags.items[i]);
    clp_join_words(&flags, out);
    clp_list_free(&flags);
}

static const char *keep(job *j, clp_buf *text)
{
    const char *kept = clp_bundle_keep(&j->bundle, clp_buf_span(text)).data;
    clp_buf_truncate(text, 0);
    return kept;
}

void add_image(job *j, clp_form form, clp_span data, const clp_list *needs)
{
    clp_image image = {.form = form, .data = clp_bundle_keep(&j->bundle, data)};
    clp_buf text = {0};
    clp_list shaping = {0};
    clp_list_join(needs, " ", &text);
    image.needs = keep(j, &text);
    image.kernels = clp_bundle_keep(&j->bundle, clp_buf_span(&j->kernels)).data;
    if (!j->options->describe) {
        for (size_t i = 0; i < j->build.count; i++)
            if (clp_option_shapes_code(j->build.items[i]))
                clp_list_add(&shaping, j->build.items[i]);
        clp_options_format(&shaping, &text);
        image.options = keep(j, &text);
        if (form != CLP_SOURCE)
            describe_flags(j, &text);
        image.flags = keep(j, &text);
        clp_buf_printf(&text, "clpipe %s, LLVM %s", CLPIPE_VERSION, seam_llvm_version());
        image.producer = keep(j, &text);
    }
    clp_bundle_add(&j->bundle, &image);
    clp_list_free(&shaping);
    clp_buf_free(&text);
}

void add_binary(job *j, clp_form form, clp_span data, const clp_list *features)
{
    clp_list needs = {0};
    clp_buf ignored = {0}; /* the data is whole: we wrote it, or have read it */
    clp_sniff_needs(form, data, &needs, &ignored);
    for (size_t i = 0; i < features->count; i++)
        clp_list_add_once(&needs, features->items[i]);
    add_image(j, form, data, &needs);
    clp_list_free(&needs);
    clp_buf_free(&ignored);
}

static void emit_spir(job *j, LLVMModuleRef module, const clp_list *features)
{
    clp_buf bytes = {0};
    if (!j->options->object) {
        spec_take_defaults(module);
        pass_spir_builtins(module);
    }
    pass_write_spir_metadata(module, features, &j->build);
    if (j->plan->wrap == WRAP_TEXT) {
        char *text = LLVMPrintModuleToString(module);
        add_image(j, CLP_SPIR, clp_span_of(text), features);
        LLVMDisposeMessage(text);
    } else {
        seam_write_bitcode(module, ir_writer(&bytes));
        add_binary(j, CLP_SPIR, clp_buf_span(&bytes), features);
    }
    clp_buf_free(&bytes);
}

/* Sets the target's version. False, with the reason, when the user or the device rules it out. */
static bool choose_version(const options *o, unsigned needed, spirv_target *target, clp_buf *reason)
{
    bool is_limit;
    target->minor = profile_spirv_version(o, &is_limit);
    target->is_exact = o->spirv_version != NULL;
    if (target->is_exact)
        target->minor = (unsigned)(o->spirv_version[2] - '0');
    if (needed > target->minor && (target->is_exact || is_limit)) {
        clp_buf_printf(reason, " needs SPIR-V 1.%u, and %s 1.%u; give --spirv-version=1.%u", needed,
                       target->is_exact ? "--spirv-version asks for" : "the device takes up to",
                       target->minor, needed);
        return false;
    }
    target->minor = needed > target->minor ? needed : target->minor;
    return true;
}

static exit_status fail_spirv(const job *j, const clp_buf *error)
{
    return fail(STATUS_INTERNAL, "%s: no valid SPIR-V came out: %.600s", j->inputs[0],
                clp_buf_str(error));
}

static exit_status add_spirv(job *j, clp_span words, const clp_list *features)
{
    clp_buf text = {0}, error = {0};
    exit_status status = STATUS_DONE;
    if (j->options->save_temps)
        job_save_temp(j, ".6-emit.spv", words);
    if (!spirv_validate(words, &error))
        status = spirv_only_passes_limits(words)
                     ? leave_out(j, FORM(CLP_SPIRV), "the program passes a limit of SPIR-V: %.*s",
                                 (int)strcspn(error.data, "\n"), error.data)
                     : fail_spirv(j, &error);
    else if (j->plan->wrap != WRAP_TEXT)
        add_binary(j, CLP_SPIRV, words, features);
    else if (spirv_disassemble(words, &text, &error))
        add_image(j, CLP_SPIRV, clp_buf_span(&text), features);
    else
        status = fail_spirv(j, &error);
    clp_buf_free(&text);
    clp_buf_free(&error);
    return status;
}

static exit_status emit_spirv(job *j, const clp_list *features)
{
    clp_list extensions = {0};
    clp_buf words = {0}, cause = {0}, error = {0};
    profile_spirv_extensions(j->options, &extensions);
    spirv_target target = {.computes_halves = clp_list_has(features, "cl_khr_fp16"),
                           .extensions = &extensions,
                           .object_options = j->options->object ? &j->build : NULL};
    unsigned needed = spirv_needed_minor(j->module, &cause);
    exit_status status;
    if (!choose_version(j->options, needed, &target, &cause)) {
        status = leave_out(j, FORM(CLP_SPIRV), "%s", cause.data);
    } else if (!spirv_fit_limits(j->module, &error)) {
        status = leave_out(j, FORM(CLP_SPIRV), "%s", error.data);
    } else if (!spirv_write(j->module, &target, &words, &error)) {
        status = fail_spirv(j, &error);
    } else {
        spirv_claim_minor(&words, needed);
        status = add_spirv(j, clp_buf_span(&words), features);
    }
    clp_list_free(&extensions);
    clp_buf_free(&words);
    clp_buf_free(&cause);
    clp_buf_free(&error);
    return status;
}

exit_status stage_emit(job *j)
{
    bool has_spirv = job_writes(j, FORM(CLP_SPIRV)), has_spir = job_writes(j, FORM(CLP_SPIR));
    clp_list features = {0};
    module_features(j->module, &features);
    LLVMModuleRef for_spir = has_spirv && has_spir ? LLVMCloneModule(j->module) : j->module;
    exit_status status = has_spirv ? emit_spirv(j, &features) : STATUS_DONE;
    if (!status && has_spir)
        emit_spir(j, for_spir, &features);
    if (!status && job_writes(j, FORM(CLP_SOURCE)))
        status = add_source_image(j);
    clp_list_free(&features);
    return status;
}
