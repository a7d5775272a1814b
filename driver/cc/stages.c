/* The way of a job: the stages, once for each variant, and then the output. */
#include "cc/job.h"
#include "legalise/legalise.h"
#include "optimise/strip.h"
#include "os/os.h"
#include "source/build_options.h"

#include <llvm-c/Analysis.h>
#include <stdio.h>
#include <string.h>

const char *job_level(const job *j)
{
    if (j->is_fallback || clp_list_has(&j->options->build, "-cl-opt-disable"))
        return "0";
    return j->options->level ? j->options->level : "2";
}

static exit_status stage_legalise(job *j)
{
    if (!job_writes(j, PORTABLE_FORMS))
        return STATUS_DONE;
    bool was_optimised = !clp_equal(job_level(j), "0") || (j->options->passes && !j->is_fallback);
    clp_buf error = {0};
    char *problem = NULL;
    exit_status status = STATUS_DONE;
    j->progress->may_fall_back = was_optimised;
    if (!legalise(j->module, &error))
        status = was_optimised ? fail(STATUS_INTERNAL, "%s: %s", j->inputs[0], error.data)
                               : leave_out(j, PORTABLE_FORMS, "%s", error.data);
    else if (LLVMVerifyModule(j->module, LLVMReturnStatusAction, &problem))
        status =
            fail(STATUS_INTERNAL, "%s: the passes left invalid IR: %.500s", j->inputs[0], problem);
    LLVMDisposeMessage(problem);
    clp_buf_free(&error);
    return status;
}

static exit_status stage_strip(job *j)
{
    if (!j->machine) /* retargeting has done that */
        describe_kernels(j->module, &j->kernels);
    if (j->options->strip)
        pass_strip(j->module, clp_list_has(&j->build, "-cl-kernel-arg-info"));
    return STATUS_DONE;
}

typedef struct {
    const char *name;
    exit_status (*run)(job *j);
} stage;

static const stage COMPILE[] = {
    {"read", stage_read},
    {"link", stage_link},
    {"optimise", stage_optimise},
    {"legalise", stage_legalise},
    {"strip", stage_strip},
    {"emit", stage_emit},
    {NULL, NULL},
};

static const stage COMPILE_FOR_NVIDIA[] = {
    {"read", stage_read},
    {"link", stage_link},
    {"retarget", stage_retarget},
    {"optimise", stage_optimise},
    {"strip", stage_strip},
    {"emit", stage_emit_nvidia},
    {NULL, NULL},
};
static const stage DESCRIBE[] = {{"describe", stage_describe}, {NULL, NULL}};

void job_save_temp(const job *j, const char *ending, clp_span data)
{
    const char *base = clp_equal(j->output, "-") ? clp_path_base(j->inputs[0]) : j->output;
    clp_buf path = {0};
    clp_buf_printf(&path, "%.*s", (int)(clp_path_ending(base) - base),
                   clp_equal(base, "-") ? "a" : base);
    if (j->options->variants.count)
        clp_buf_printf(&path, ".variant%zu", j->variant);
    clp_buf_puts(&path, ending);
    write_output(path.data, data);
    clp_buf_free(&path);
}

static void save_module(const job *j, size_t number, const char *name)
{
    clp_buf ending = {0};
    char *text = LLVMPrintModuleToString(j->module);
    clp_buf_printf(&ending, ".%zu-%s%s.ll", number, j->machine ? "nvptx-" : "", name);
    job_save_temp(j, ending.data, clp_span_of(text));
    LLVMDisposeMessage(text);
    clp_buf_free(&ending);
}

/* Stops early once every one of `forms` is left out. */
static exit_status run_stages(job *j, const stage *stages, unsigned forms)
{
    const options *o = j->options;
    exit_status status = STATUS_DONE;
    double total = 0;
    if (o->time_report)
        say("%s:\n", j->inputs[0]);
    for (const stage *s = stages; !status && s->name && job_writes(j, forms); s++) {
        (void)snprintf(j->progress->stage, sizeof j->progress->stage, "%s", s->name);
        if (o->verbose)
            inform("%s: stage %s", j->inputs[0], s->name);
        double start = clp_os_seconds();
        status = s->run(j);
        double took = clp_os_seconds() - start;
        total += took;
        if (o->time_report)
            say("  %-9s %9.2f ms\n", s->name, took * 1e3);
        if (!status && o->save_temps && s[1].name)
            save_module(j, (size_t)(s - stages) + 1, s->name);
    }
    if (o->time_report)
        say("  %-9s %9.2f ms\n", "total", total * 1e3);
    return status;
}

static exit_status start_variant(job *j)
{
    const options *o = j->options;
    const char *text = o->variants.count ? o->variants.items[j->variant] : "";
    clp_list own = {0}, standard = {0}, common = {0};
    clp_buf error = {0};
    exit_status status = STATUS_DONE;
    if (!clp_options_parse(text, &own, &error))
        status = fail(STATUS_BAD_USAGE, "--variant=%s: %s", text, error.data);
    for (size_t i = 0; !status && i < own.count; i++)
        if (!clp_starts_with(own.items[i], "-D") && !clp_starts_with(own.items[i], "-U"))
            status = fail(STATUS_BAD_USAGE, "--variant=%s: a variant takes only -D and -U options",
                          text);
    bool is_cpp = o->language ? clp_equal(o->language, "clcpp")
                              : strcasecmp(clp_path_ending(j->inputs[0]), ".clcpp") == 0;
    clp_list_add(&standard, is_cpp ? "-cl-std=CLC++" : "-cl-std=CL1.2");
    clp_list_free(&j->build);
    clp_options_merge(&standard, &o->build, &common);
    clp_options_merge(&common, &own, &j->build);
    clp_buf_truncate(&j->kernels, 0);
    j->progress->may_fall_back = false;
    clp_list_free(&own);
    clp_list_free(&standard);
    clp_list_free(&common);
    clp_buf_free(&error);
    return status;
}

static exit_status preprocess(job *j, clp_buf *text)
{
    (void)snprintf(j->progress->stage, sizeof j->progress->stage, "read");
    exit_status status = start_variant(j);
    j->address_bits =
        j->options->address_bits && clp_equal(j->options->address_bits, "32") ? 32 : 64;
    for (size_t i = 0; !status && i < j->input_count; i++) {
        clp_span data;
        status = job_read_input(j, j->inputs[i], &data);
        if (!status)
            status = compile_source(j, j->inputs[i], text, NULL);
    }
    return status;
}

/* The last module is left to the end of the process. */
static exit_status compile_variant(job *j, const stage *stages, unsigned forms)
{
    if (!job_writes(j, forms))
        return STATUS_DONE;
    if (j->context)
        LLVMContextDispose(j->context);
    j->context = NULL;
    exit_status status = start_variant(j);
    return status ? status : run_stages(j, stages, forms);
}

static exit_status compile_variants(job *j)
{
    size_t count = j->options->variants.count ? j->options->variants.count : 1;
    exit_status status = STATUS_DONE;
    for (j->variant = 0; !status && j->variant < count; j->variant++) {
        size_t images = j->bundle.count;
        memset(j->is_left_out, 0, sizeof j->is_left_out);
        status = compile_variant(j, COMPILE_FOR_NVIDIA, NVIDIA_FORMS);
        if (!status)
            status = compile_variant(j, j->options->describe ? DESCRIBE : COMPILE,
                                     PORTABLE_FORMS | FORM(CLP_SOURCE));
        if (!status && j->bundle.count == images)
            status = fail(STATUS_BAD_INPUT, "%s: no form is left that can hold the program",
                          j->inputs[0]);
    }
    return status;
}

exit_status job_run(job *j)
{
    clp_buf text = {0};
    exit_status status = j->options->preprocess ? preprocess(j, &text) : compile_variants(j);
    /* The depfile goes first: an output without it would look up to date for ever. */
    if (!status)
        status = write_depfile(j);
    if (!status && j->options->preprocess)
        status = write_output(j->output, clp_buf_span(&text));
    else if (!status && j->plan->wrap <= WRAP_TEXT)
        status = write_output(j->output, j->bundle.images[0].data);
    else if (!status)
        status = output_write_bundle(j->options, j->plan, &j->bundle, j->output);
    clp_buf_free(&text);
    return status;
}
