/* clpipe-cc, the compiler process. `clpipe` starts it with checked options and a resolved profile.
 */
#include "cc/job/outputs.h"
#include "cc/scheduler.h"
#include "cc/stages/observe.h"
#include "cc/stages/optimise.h"
#include "cc/survey.h"
#include "compile/report.h"
#include "os/os.h"
#include "os/signals.h"
#include "pipeline/plugins.h"
#include "targets/targets.h"

#include <inttypes.h>
#include <malloc.h>
#include <stdlib.h>
#include <string.h>

/* Before LLVM's options are set, since a plugin may add some. */
static exit_status load_plugins(const compile_options *o)
{
    clp_buf error = {0};
    exit_status status = STATUS_DONE;
    if (!plugins_load(&o->code.pipeline.plugins, &error))
        status = fail(STATUS_BAD_USAGE, "%s", clp_buf_str(&error));
    clp_buf_free(&error);
    return status;
}

static exit_status set_llvm_options(const compile_options *o)
{
    clp_list all = {0};
    clp_buf error = {0};
    if (o->code.pipeline.inline_threshold != UNSET) {
        clp_list_addf(&all, "-inline-threshold=%" PRIu64, o->code.pipeline.inline_threshold);
        clp_list_addf(&all, "-inlinehint-threshold=%" PRIu64, o->code.pipeline.inline_threshold);
    }
    clp_list_extend(&all, &o->code.pipeline.llvm);
    bool ok = !all.count ||
              seam_set_options((const char *const *)all.items, all.count, ir_writer(&error));
    if (!ok)
        fail(STATUS_BAD_USAGE, "%.*s", (int)strcspn(clp_buf_str(&error), "\n"),
             error.size ? error.data : "-mllvm: LLVM refused the option");
    clp_list_free(&all);
    clp_buf_free(&error);
    return ok ? STATUS_DONE : STATUS_BAD_USAGE;
}

/* Before any job starts, so that a wrong pipeline is reported once. */
static exit_status check_pipeline(const compile_options *o)
{
    if (!o->code.pipeline.passes && !o->code.pipeline.disabled.count &&
        !o->code.pipeline.plugins.count && !o->code.job.print_pipeline && !o->internal.list_passes)
        return STATUS_DONE;
    clp_buf text = {0};
    pipeline_config config = pipeline_config_of(o, false);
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

static exit_status compile(const compile_options *o, const output_plan *plan)
{
    bool are_apart = o->output.folder || o->output.syntax_only;
    size_t count = are_apart ? o->inputs.count : 1;
    job *jobs = clp_zalloc(count, sizeof *jobs);
    clp_list outputs = {0};
    clp_buf path = {0};
    for (size_t i = 0; i < count; i++) {
        clp_buf_truncate(&path, 0);
        output_path(o, plan, o->inputs.items[i], &path);
        clp_list_add(&outputs, path.data);
        jobs[i] = (job){.options = o,
                        .plan = plan,
                        .inputs = &o->inputs.items[i],
                        .input_count = are_apart ? 1 : o->inputs.count,
                        .output = outputs.items[i]};
    }
    exit_status status = o->output.syntax_only ? STATUS_DONE : outputs_plan(jobs, count);
    int error = !status && o->output.folder ? clp_os_make_folders(o->output.folder, false) : 0;
    if (error)
        status = fail(STATUS_BAD_INPUT, "cannot make the folder %s: %s", o->output.folder,
                      strerror(error));
    if (!status)
        status = run_jobs(jobs, count);
    exit_status written = write_held_outputs();
    status = written > status ? written : status;
    clp_list_free(&outputs);
    clp_buf_free(&path);
    free(jobs);
    return status;
}

/* A form that this build cannot write is left out of a bundle, unless the user named it. */
static exit_status check_target(const target *t, const compile_options *o, output_plan *plan)
{
    clp_list arches = {0};
    clp_arches_of(t->forms, &o->code.target.arches, &arches);
    target_code code = {.options = job_target_options(o, plan, &arches),
                        .forms = plan->forms & t->forms};
    target_status result = code.forms ? t->check(&code) : TARGET_DONE;
    exit_status status =
        result ? fail(status_of_target(result), "%s", code.error.data) : STATUS_DONE;
    FOR_FORMS (form, CLP_ALL_FORMS) {
        const char *reason = code.refusals[form].data;
        if (!status && reason && plan->is_default && code.options.is_bundled)
            warn("the bundle has no %s: %s", CLP_FORMS[form]->title, reason);
        else if (!status && reason)
            status = fail(STATUS_BAD_USAGE, "%s", reason);
        plan->forms &= reason ? ~CLP_FORM_BIT(form) : ~0U;
        clp_buf_free(&code.refusals[form]);
    }
    clp_buf_free(&code.error);
    clp_list_free(&arches);
    return status;
}

static void warn_of_idle_arches(const compile_options *o, const output_plan *plan)
{
    clp_list used = {0};
    clp_arches_of(plan->forms, &o->code.target.arches, &used);
    for (size_t i = 0;
         !o->code.target.profile_words && plan->is_default && i < o->code.target.arches.count; i++)
        if (!clp_list_has(&used, o->code.target.arches.items[i]))
            warn("--arch=%s adds nothing to a %s file; write a bundle (.clb)",
                 o->code.target.arches.items[i], plan->ending);
    clp_list_free(&used);
}

static exit_status print_version(void)
{
    clp_buf text = {0};
    clp_buf_printf(&text, "LLVM and Clang %s\n", seam_llvm_version());
    return print_and_free(&text);
}

static exit_status run(const compile_options *o)
{
    if (o->internal.list_targets)
        return print_survey(o);
    output_plan plan;
    exit_status status = output_plan_of(o, &plan);
    if (!status)
        status = load_plugins(o);
    if (!status)
        status = set_llvm_options(o);
    if (!status)
        status = observe_prepare(o);
    if (!status)
        status = check_pipeline(o);
    if (status || o->code.job.print_pipeline || o->internal.list_passes)
        return status;
    if (!o->inputs.count)
        return fail(STATUS_BAD_USAGE, "no input; --help shows how to use clpipe");
    if (o->code.source.late.count && plan.wrap <= WRAP_TEXT && !o->output.preprocess &&
        !o->output.stop_after)
        warn("a %s file has the defaults of --late; a bundle (.clb) takes values at load",
             plan.ending);
    if (!o->output.preprocess && !o->internal.describe && !o->code.job.stats)
        warn_of_idle_arches(o, &plan);
    for (size_t i = 0;
         !status && !o->output.preprocess && !o->internal.describe && i < TARGET_COUNT; i++)
        status = check_target(TARGETS[i], o, &plan);
    return status ? status : compile(o, &plan);
}

int main(int argc, char **argv)
{
    (void)argc;
    /* LLVM allocates and frees in bursts; giving memory back only means faulting it in again. */
    mallopt(M_TRIM_THRESHOLD, 256 << 20);
    mallopt(M_MMAP_THRESHOLD, 32 << 20);
    mallopt(M_TOP_PAD, 4 << 20);
    message_start();
    clp_os_ignore_broken_pipes();
    command_line line;
    compile_options o;
    exit_status status = command_line_parse(clp_report_begin(argv), COMPILE_GROUPS, &line);
    if (!status)
        status = compile_options_of(&line, &o);
    if (!status)
        status = general_options_of(&line).version ? print_version() : run(&o);
    seam_flush();
    clp_report_end((int)status);
    _Exit((int)status); /* LLVM's destructors would take longer than a small job */
}
