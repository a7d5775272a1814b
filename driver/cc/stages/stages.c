#include "cc/stages/stages.h"

#include "cc/stages/gpu_profile.h"
#include "cc/stages/llvm_options.h"
#include "cc/stages/profile.h"
#include "cc/stages/raw_objects.h"
#include "cc/stages/stats.h"
#include "cc/stages/written_input.h"
#include "ir/signatures.h"
#include "optimise/strip.h"
#include "os/os.h"
#include "os/paths.h"
#include "source/build_options.h"
#include "targets/targets.h"

#include <stdio.h>

/* Gives a module that was read as SPIR the types and names of the unit's target. */
static exit_status stage_retarget(unit *u)
{
    CLP_ASSERT(u->request.target->retarget != NULL);
    clp_buf error = {0};
    if (!u->request.target->retarget(&u->code.module, &error))
        target_refuse(&u->code, u->code.forms, "%s", error.data);
    clp_buf_free(&error);
    return unit_report(u, TARGET_DONE);
}

static bool keeps_argument_names(const unit *u)
{
    return !u->options->code.pipeline.strip || clp_list_has(&u->build, "-cl-kernel-arg-info");
}

/* Links the target's libraries. The signatures are taken first, since this step may change the
 * kernels' arguments. */
static exit_status stage_builtins(unit *u)
{
    describe_kernels(u->code.module, keeps_argument_names(u), &u->kernels);
    u->code.kernels = clp_buf_str(&u->kernels);
    return unit_run_step(u, u->request.target->add_builtins);
}

/* Takes the signatures, unless the builtins stage has, before --strip removes what they need. */
static exit_status stage_strip(unit *u)
{
    if (!u->code.kernels)
        describe_kernels(u->code.module, keeps_argument_names(u), &u->kernels);
    if (u->options->code.pipeline.strip)
        pass_strip(u->code.module, keeps_argument_names(u));
    return STATUS_DONE;
}

/* For --stats: asks the target what each kernel needs of a device, such as registers. */
static exit_status stage_measure(unit *u)
{
    return unit_run_step(u, u->request.target->measure);
}

/* Writes the module as plain bitcode, to be a target's library of builtins. */
static exit_status stage_library(unit *u)
{
    clp_buf bytes = {0};
    seam_write_bitcode(u->code.module, ir_writer(&bytes));
    clp_bundle_add(&u->result->bundle,
                   &(clp_image){.form = CLP_SPIR, .data = clp_buf_span(&bytes)});
    return STATUS_DONE;
}

static bool needs_specialising(const unit *u)
{
    const compile_options *o = u->options;
    return o->code.pipeline.facts.count || o->code.pipeline.coarsening.count ||
           o->internal.effects || o->internal.copy;
}

static bool needs_retargeting(const unit *u)
{
    return u->read_as != u->request.target;
}

static bool has_builtins(const unit *u)
{
    return u->request.target->add_builtins;
}

/* A target that has refused all its forms, once it has begun to add its builtins, may have left the
 * module half done. */
static bool has_whole_module(const unit *u)
{
    bool has_begun_builtins = u->code.kernels != NULL;
    return u->code.forms || !has_begun_builtins;
}

static bool needs_legalising(const unit *u)
{
    return u->code.forms && u->request.target->legalise;
}

static bool needs_measuring(const unit *u)
{
    return u->options->code.job.stats && u->request.target->measure;
}

static bool has_forms(const unit *u)
{
    return u->code.forms;
}

static bool has_source(const unit *u)
{
    return u->request.forms & CLP_FORM_BIT(CLP_SOURCE);
}

typedef struct {
    const char *name;
    exit_status (*run)(unit *u);
    bool (*applies)(const unit *u); /* NULL for always */
    bool changes_module; /* so --save-temps saves its result, and --stop-after may name it */
} stage;

/* Each table ends with a row that has no name. */
static const stage COMPILE[] = {
    {"read", stage_read, NULL, true},
    {"link", stage_link, NULL, true},
    {"specialise", stage_specialise, needs_specialising, true},
    {"retarget", stage_retarget, needs_retargeting, true},
    {"builtins", stage_builtins, has_builtins, true},
    {"optimise", stage_optimise, has_whole_module, true},
    {"legalise", stage_legalise, needs_legalising, true},
    {"strip", stage_strip, has_whole_module, true},
    {"measure", stage_measure, needs_measuring, false},
    {"emit", stage_emit, has_forms, false},
    {"source", stage_source_image, has_source, false},
    {0},
};
static const stage RAW_OBJECT[] = {
    {"read", stage_read, NULL, true},
    {"link", stage_link, NULL, true},
    {"retarget", stage_retarget, needs_retargeting, true},
    {"builtins", stage_builtins, has_builtins, true},
    {"emit", stage_raw_object, has_forms, false},
    {0},
};
static const stage LIBRARY[] = {
    {"read", stage_read, NULL, true},
    {"optimise", stage_optimise, NULL, true},
    {"strip", stage_strip, NULL, true},
    {"emit", stage_library, NULL, false},
    {0},
};
static const stage CHECK[] = {{"read", stage_read, NULL, false}, {0}};
static const stage PREPROCESS[] = {{"read", stage_preprocess, NULL, false}, {0}};
static const stage DESCRIBE[] = {{"describe", stage_describe, NULL, false}, {0}};

static const stage *const STAGES_OF_GOAL[] = {
    [GOAL_COMPILE] = COMPILE,   [GOAL_CHECK] = CHECK,     [GOAL_PREPROCESS] = PREPROCESS,
    [GOAL_DESCRIBE] = DESCRIBE, [GOAL_LIBRARY] = LIBRARY, [GOAL_RAW_OBJECT] = RAW_OBJECT,
};

/* For --save-temps: writes k.2-link.ll, or for a vendor's target k.2-nvptx-link.ll, with the
 * architecture in place of the target if the unit has one. */
static void save_module(const unit *u, size_t number, const char *stage_name)
{
    const target *t = u->request.target;
    clp_buf ending = {0};
    clp_buf_printf(&ending, ".%zu-", number);
    if (t != &SPIR_TARGET)
        clp_buf_printf(&ending, "%s-", u->request.arch ? u->request.arch : t->name);
    clp_buf_printf(&ending, "%s.ll", stage_name);
    char *text = LLVMPrintModuleToString(u->code.module);
    unit_save_temp(u, ending.data, clp_span_of(text));
    LLVMDisposeMessage(text);
    clp_buf_free(&ending);
}

/* `stop_after` is the value of --stop-after, or NULL. */
static bool is_stop(const char *stop_after, const stage *s)
{
    return stop_after && s->changes_module && clp_equal(stop_after, s->name);
}

static exit_status check_stop(const char *stop_after)
{
    if (!stop_after)
        return STATUS_DONE;
    for (const stage *s = COMPILE; s->name; s++)
        if (is_stop(stop_after, s))
            return STATUS_DONE;
    return fail(STATUS_BAD_USAGE, "--stop-after=%s: no such stage; --help lists them", stop_after);
}

/* After --stop-after, the module's text takes the place of the image. */
static void add_module_text(unit *u)
{
    char *text = LLVMPrintModuleToString(u->code.module);
    clp_image image = {.form = CLP_SPIR,
                       .data = clp_bundle_keep(&u->result->bundle, clp_span_of(text))};
    clp_bundle_add(&u->result->bundle, &image);
    LLVMDisposeMessage(text);
}

/* One line of --time-report. */
static void report_time(const char *name, double seconds)
{
    say("  %-9s %9.2f ms\n", name, seconds * 1e3);
}

/* Adds the time that the stage takes to `total_seconds`. */
static exit_status run_stage(unit *u, const stage *s, double *total_seconds)
{
    const code_options *o = &u->options->code;
    (void)snprintf(u->progress->stage, sizeof u->progress->stage, "%s", s->name);
    if (o->job.verbose)
        inform("%s: stage %s", u->name, s->name);
    double start = clp_os_seconds();
    exit_status status = s->run(u);
    double seconds = clp_os_seconds() - start;
    *total_seconds += seconds;
    if (o->job.time_report)
        report_time(s->name, seconds);
    return status;
}

static exit_status run_stages(unit *u, const stage *stages)
{
    const code_options *o = &u->options->code;
    exit_status status = STATUS_DONE;
    double total_seconds = 0;
    size_t saved = 0;
    if (o->job.time_report)
        say("%s:\n", u->name);
    bool has_stopped = false;
    for (const stage *s = stages; !status && !has_stopped && s->name; s++) {
        has_stopped = is_stop(u->options->output.stop_after, s);
        if (s->applies && !s->applies(u))
            continue;
        status = run_stage(u, s, &total_seconds);
        if (!status && o->job.save_temps && s->changes_module) {
            saved++;
            save_module(u, saved, s->name);
        }
    }
    if (!status && has_stopped)
        add_module_text(u);
    if (o->job.time_report)
        report_time("total", total_seconds);
    return status;
}

/* The value of -cl-std where the options have none. */
static const char *default_standard(unit *u)
{
    const char *language = u->options->language;
    bool is_cpp = language ? clp_equal(language, "clcpp")
                           : clp_os_equal_ignoring_case(clp_path_ending(u->name), ".clcpp");
    if (is_cpp)
        return "CLC++";
    const char *of_gpu = gpu_profile_language(u);
    return of_gpu ? of_gpu : profile_language(&u->options->code);
}

/* The command's options override the defaults, and the variant's override the command's. */
static void set_build_options(unit *u, const written_wishes *wishes)
{
    const variant *v = u->request.variant;
    clp_list defaults = {0};
    clp_list_extend(&defaults, &wishes->options);
    u->input_names_language = clp_list_value(&defaults, "-cl-std=") != NULL;
    if (!u->input_names_language)
        clp_list_addf(&defaults, "-cl-std=%s", default_standard(u));
    clp_options_merge(&defaults, &u->request.job->options->code.source.build, &u->of_command);
    clp_options_merge(&defaults, &v->other_build_options, &u->common);
    clp_options_merge(&u->common, &v->macros, &u->build);
    clp_list_free(&defaults);
}

static bool has_ir_input(unit *u)
{
    const job *j = u->request.job;
    for (size_t i = 0; i < j->input_count; i++) {
        clp_span data;
        exit_status status = files_read_input(&u->files, j->inputs[i], &data);
        if (!status && !files_is_source(u->options->language, j->inputs[i], data))
            return true;
    }
    return false;
}

/* Settles what the unit asks of its target. The build options must be set already. */
static void set_target(unit *u, const written_wishes *wishes)
{
    const code_options *o = &u->options->code;
    const target *t = u->request.target;
    if (u->request.arch)
        clp_arches_of(t->forms, CLP_LIST_OF(u->request.arch), &u->arches);
    else
        clp_arches_of(t->forms, &o->target.arches, &u->arches);
    u->has_ir_input = has_ir_input(u);
    bool needs_spir = u->has_ir_input && t->retarget && !raw_objects_suit_target(u);
    u->read_as = needs_spir ? &SPIR_TARGET : t;
    u->code = (target_code){.options = job_target_options(u->options, u->plan, &u->arches),
                            .forms = u->request.forms & t->forms};
    u->code.options.address_bits = wishes->address_bits;
    u->code.options.build = &u->build;
    u->profile = gpu_profile_words(u, &wishes->extensions);
    u->code.options.profile = &u->profile;
}

static exit_status settle_options(unit *u)
{
    written_wishes wishes;
    exit_status status = written_wishes_of(u, &wishes);
    if (!status) {
        set_build_options(u, &wishes);
        set_target(u, &wishes);
    }
    written_wishes_free(&wishes);
    return status;
}

exit_status stages_run(const unit_request *request, unit_progress *progress, unit_result *result)
{
    const job *j = request->job;
    unit u = {.request = *request,
              .options = &request->variant->options,
              .plan = &request->variant->plan,
              .name = j->inputs[0],
              .progress = progress,
              .files = j->files,
              .result = result};
    exit_status status = check_stop(j->options->output.stop_after);
    if (!status)
        status = llvm_options_add(&j->options->code, &u.options->code);
    if (!status)
        status = settle_options(&u);
    if (status)
        return status;
    status = run_stages(&u, STAGES_OF_GOAL[j->plan->goal]);
    stats_report(&u);
    result->dependencies = u.files.dependencies;
    return status;
}
