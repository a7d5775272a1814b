/* clpipe-cc, the compiler's process, and the only one that links LLVM. The command starts it with
 * the options of a compile, and with arguments that describe the devices of --device and --profile.
 *
 * Before any input is read, this file checks LLVM's options, and each variant's plan, pipeline and
 * targets, so that a fault in them is reported once. It then makes a job for each output, and hands
 * the jobs to the scheduler. */
#include "cc/job/outputs.h"
#include "cc/scheduler.h"
#include "cc/stages/late.h"
#include "cc/stages/llvm_options.h"
#include "cc/stages/observe.h"
#include "cc/stages/optimise.h"
#include "cc/survey.h"
#include "common/whole_files.h"
#include "compile/report.h"
#include "os/signals.h"
#include "pipeline/plugins.h"
#include "seam/lld.h"
#include "source/build_options.h"
#include "targets/targets.h"

#include <malloc.h>
#include <stdlib.h>
#include <string.h>

static exit_status load_plugins(const clp_list *paths)
{
    clp_buf error = {0};
    exit_status status = STATUS_DONE;
    if (!plugins_load(paths, &error))
        status = fail(STATUS_BAD_USAGE, "%s", clp_buf_str(&error));
    clp_buf_free(&error);
    return status;
}

/* Plugins and LLVM's options belong to the whole process, and every unit inherits them. */
static exit_status prepare_llvm(const compile_options *o, const variant_list *variants)
{
    clp_list plugins = {0};
    for (size_t i = 0; i < variants->count; i++) {
        const clp_list *of_variant = &variants->items[i].options.code.pipeline.plugins;
        for (size_t j = 0; j < of_variant->count; j++)
            clp_list_add_once(&plugins, of_variant->items[j]);
    }
    /* Plugins come first, since a plugin may add options. */
    exit_status status = load_plugins(&plugins);
    if (!status)
        status = llvm_options_set(&o->code);
    if (!status)
        status = observe_prepare(o);
    clp_list_free(&plugins);
    return status;
}

static bool changes_pipeline(const code_options *o)
{
    return o->pipeline.passes || o->pipeline.disabled.count || o->pipeline.plugins.count;
}

static bool only_prints_pipeline(const compile_options *o)
{
    return o->code.job.print_pipeline || o->internal.list_passes;
}

/* Builds the pipeline to see that it can be built, and prints it or its passes on request. */
static exit_status check_pipeline(const compile_options *o)
{
    if (!changes_pipeline(&o->code) && !only_prints_pipeline(o))
        return STATUS_DONE;
    clp_buf text = {0};
    bool is_fallback = false;
    pipeline_config config = pipeline_config_of(o, is_fallback);
    config.target = &SPIR_TARGET;
    pipeline *p = pipeline_new(&config, &text);
    if (!p) {
        fail(STATUS_BAD_USAGE, "%s", clp_buf_str(&text));
        clp_buf_free(&text);
        return STATUS_BAD_USAGE;
    }
    if (o->internal.list_passes) {
        pipeline_list(p, &text);
    } else if (o->code.job.print_pipeline) {
        pipeline_print(p, &text);
        clp_buf_putc(&text, '\n');
    }
    pipeline_free(p);
    return print_and_free(&text);
}

static exit_status compile(const compile_options *o, const variant_list *variants)
{
    const output_plan *plan = &variants->items[0].plan;
    size_t count = plan->keeps_inputs_apart ? o->inputs.count : 1;
    size_t inputs_in_each = plan->keeps_inputs_apart ? 1 : o->inputs.count;
    job *jobs = clp_zalloc(count, sizeof *jobs);
    clp_list outputs = {0};
    clp_buf path = {0};
    for (size_t i = 0; i < count; i++) {
        clp_buf_truncate(&path, 0);
        output_path(o, plan, o->inputs.items[i], &path);
        clp_list_add(&outputs, path.data);
        jobs[i] = (job){.options = o,
                        .variants = variants,
                        .plan = plan,
                        .inputs = &o->inputs.items[i],
                        .input_count = inputs_in_each,
                        .output = outputs.items[i]};
    }
    exit_status status = STATUS_DONE;
    if (plan->writes_output)
        status = outputs_plan(jobs, count);
    if (!status && o->output.folder)
        status = make_output_folder(o->output.folder);
    if (!status)
        status = run_jobs(jobs, count);
    /* The outputs of the jobs that succeeded are written even if another job failed. */
    status = worse_status(status, write_held_outputs());
    clp_list_free(&outputs);
    clp_buf_free(&path);
    free(jobs);
    return status;
}

/* A form that this build cannot write is left out of a bundle, unless the user named the form. */
static exit_status drop_form(clp_form form, const char *reason, variant *v)
{
    output_plan *plan = &v->plan;
    if (!plan->is_default || !output_is_bundle(plan))
        return fail(STATUS_BAD_USAGE, "%s", reason);
    clp_buf holder = {0};
    variant_name_holder(v, &holder);
    warn("%s has no %s: %s", holder.data, CLP_FORMS[form]->title, reason);
    clp_buf_free(&holder);
    plan->forms &= ~CLP_FORM_BIT(form);
    return STATUS_DONE;
}

/* Asks the target whether it takes the options, and can write its share of the planned forms. */
static exit_status check_target(const target *t, variant *v)
{
    const compile_options *o = &v->options;
    const output_plan *plan = &v->plan;
    clp_form_set forms = plan->forms & t->forms;
    if (!forms)
        return STATUS_DONE;
    clp_list arches = {0};
    clp_arches_of(t->forms, &o->code.target.arches, &arches);
    target_code code = {.options = job_target_options(o, plan, &arches), .forms = forms};
    exit_status status = status_of_target(t->check(&code));
    if (status)
        fail(status, "%s", code.error.data);
    FOR_FORMS (form, CLP_ALL_FORMS) {
        const char *reason = code.refusals[form].data;
        if (!status && reason)
            status = drop_form(form, reason, v);
        clp_buf_free(&code.refusals[form]);
    }
    clp_buf_free(&code.error);
    clp_list_free(&arches);
    return status;
}

/* Warns of an --arch that no planned form uses, as in `--arch=sm_80 -o k.spv`. */
static void warn_of_idle_arches(const code_options *o, const output_plan *plan)
{
    /* A device's profile brings an --arch that the user did not type, and --stats uses each. With
     * --emit, the user has chosen the forms. */
    if (o->target.profile_words || o->job.stats || !plan->is_default)
        return;
    const clp_list *arches = &o->target.arches;
    clp_list used = {0};
    clp_arches_of(plan->forms, arches, &used);
    for (size_t i = 0; i < arches->count; i++)
        if (!clp_list_has(&used, arches->items[i]))
            warn("--arch=%s adds nothing to a %s file; write a bundle (.clb)", arches->items[i],
                 plan->ending);
    clp_list_free(&used);
}

/* Checks the planned forms with every target. It may take forms out of the plan. */
static exit_status check_forms(variant *v)
{
    late_warn_of_defaults(&v->options, &v->plan);
    warn_of_idle_arches(&v->options.code, &v->plan);
    exit_status status = STATUS_DONE;
    for (size_t i = 0; !status && i < TARGET_COUNT; i++)
        status = check_target(TARGETS[i], v);
    return status;
}

/* No target writes a native image. The command asks for the form that a driver is to make it from,
 * and for the other forms in a compile of their own. */
static void settle_native(const compile_options *o, output_plan *plan)
{
    const char *name = o->internal.native_from;
    if (!name)
        return;
    bool is_wanted = plan->forms & CLP_FORM_BIT(CLP_NATIVE);
    plan->forms = is_wanted ? CLP_FORM_BIT(clp_form_named(clp_span_of(name))) : 0;
}

static exit_status check_variant(variant *v)
{
    const compile_options *o = &v->options;
    settle_native(o, &v->plan);
    exit_status status = check_pipeline(o);
    if (!status && !only_prints_pipeline(o) && v->plan.needs_targets)
        status = check_forms(v);
    if (status)
        variant_take_blame(v);
    return status;
}

/* The first variant whose options are those of `v`, at `index`, but for their macros. */
static size_t first_alike(const variant *v, size_t index, clp_firsts *seen)
{
    const clp_list *flags = &v->options.code.flags;
    clp_list settings = {0};
    clp_buf key = {0};
    clp_list_extend(&settings, &v->options.output.emit);
    for (size_t i = 0; i < flags->count; i++)
        if (!clp_option_is_macro(flags->items[i]))
            clp_list_add(&settings, flags->items[i]);
    clp_join_words(&settings, &key);
    size_t first = clp_first_with(seen, clp_buf_str(&key), index);
    clp_list_free(&settings);
    clp_buf_free(&key);
    return first;
}

/* A check may start a vendor's tool, or warn. So variants that differ only in macros share one. */
static exit_status check_variants(variant_list *variants)
{
    clp_firsts seen = {0};
    exit_status status = STATUS_DONE;
    for (size_t i = 0; !status && i < variants->count; i++) {
        variant *v = &variants->items[i];
        size_t first = first_alike(v, i, &seen);
        if (first == i)
            status = check_variant(v);
        else
            v->plan = variants->items[first].plan;
    }
    clp_firsts_free(&seen);
    return status;
}

static exit_status print_version(void)
{
    clp_buf text = {0};
    clp_buf_printf(&text, "LLVM and Clang %s\n", seam_llvm_version());
    return print_and_free(&text);
}

static exit_status run(const command_line *line, const compile_options *o)
{
    if (o->internal.list_targets)
        return print_survey(o);
    variant_list variants; /* it is left to the end of the process */
    exit_status status = variants_of(line, o, &variants);
    if (status)
        return status;
    if (!o->inputs.count && !only_prints_pipeline(o))
        return fail(STATUS_BAD_USAGE, "no input; --help shows how to use clpipe");
    status = prepare_llvm(o, &variants);
    if (!status)
        status = check_variants(&variants);
    if (status || only_prints_pipeline(o))
        return status;
    return compile(o, &variants);
}

static exit_status carry_out(command_line *line)
{
    compile_options o;
    exit_status status = compile_options_of(line, &o);
    if (status)
        return status;
    if (general_options_of(line).version)
        return print_version();
    return run(line, &o);
}

int main(int argc, char **argv)
{
    seam_run_lld_if_asked(argc, argv);
    /* LLVM allocates and frees in bursts; giving memory back only means faulting it in again. */
    mallopt(M_TRIM_THRESHOLD, 256 << 20);
    mallopt(M_MMAP_THRESHOLD, 32 << 20);
    mallopt(M_TOP_PAD, 4 << 20);
    message_start();
    clp_os_ignore_broken_pipes();
    command_line line;
    char **args = clp_report_begin(argv); /* less the program's name and --report-to-caller */
    exit_status status = command_line_parse(args, COMPILE_GROUPS, &line);
    if (!status)
        status = carry_out(&line);
    seam_flush();
    clp_report_end((int)status);
    _Exit((int)status); /* LLVM's destructors would take longer than a small job */
}
