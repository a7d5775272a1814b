#include "cc/stages/stages.h"

#include "cc/stages/profile.h"
#include "cc/stages/stats.h"
#include "ir/signatures.h"
#include "optimise/effects.h"
#include "optimise/new_constants.h"
#include "optimise/specialise.h"
#include "optimise/strip.h"
#include "os/os.h"
#include "os/paths.h"
#include "source/build_options.h"
#include "targets/targets.h"

#include <stdio.h>

static float_rule float_rule_of(const compile_options *o)
{
    if (!o->internal.copy || clp_equal(o->internal.copy, "loose"))
        return FLOATS_LOOSE;
    return clp_equal(o->internal.copy, "fused") ? FLOATS_FUSED : FLOATS_EXACT;
}

static exit_status stage_specialise(unit *u)
{
    const compile_options *o = u->options;
    clp_buf error = {0};
    exit_status status = STATUS_DONE;
    if (o->internal.copy || (o->code.pipeline.facts.count && !o->output.object))
        pass_expect_constants(u->code.module, float_rule_of(o));
    if (o->code.pipeline.facts.count && o->output.object)
        unit_tell(u, u->name, "warning", "--assume has no effect with -c; give it to the link");
    else if (o->code.pipeline.facts.count &&
             !pass_specialise(u->code.module, &o->code.pipeline.facts, &error))
        status = fail(STATUS_BAD_USAGE, "%s: %s", u->name, error.data);
    if (o->internal.effects)
        effects_note(u->code.module);
    clp_buf_free(&error);
    return status;
}

static exit_status stage_retarget(unit *u)
{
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

/* Signatures are taken first, since this step may change the arguments. */
static exit_status stage_builtins(unit *u)
{
    describe_kernels(u->code.module, keeps_argument_names(u), &u->kernels);
    u->code.kernels = clp_buf_str(&u->kernels);
    return unit_run_step(u, u->request.target->add_builtins);
}

static exit_status stage_strip(unit *u)
{
    if (!u->code.kernels)
        describe_kernels(u->code.module, keeps_argument_names(u), &u->kernels);
    if (u->options->code.pipeline.strip)
        pass_strip(u->code.module, keeps_argument_names(u));
    return STATUS_DONE;
}

static exit_status stage_measure(unit *u)
{
    return unit_run_step(u, u->request.target->measure);
}

/* A target's library of builtins, which the build makes with --library-for. */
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
    return u->options->code.pipeline.facts.count || u->options->internal.effects ||
           u->options->internal.copy;
}

static bool needs_retargeting(const unit *u)
{
    return u->read_as != u->request.target;
}

static bool has_builtins(const unit *u)
{
    return u->request.target->add_builtins;
}

/* A target that has refused all its forms may have left the module half done. */
static bool has_whole_module(const unit *u)
{
    return u->code.forms || !u->code.kernels;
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
    bool changes_module;
} stage;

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

static void save_module(const unit *u, size_t number, const char *name)
{
    const target *t = u->request.target;
    clp_buf ending = {0};
    char *text = LLVMPrintModuleToString(u->code.module);
    clp_buf_printf(&ending, ".%zu-%s%s%s.ll", number,
                   u->request.arch ? u->request.arch
                   : t->vendor     ? t->name
                                   : "",
                   t->vendor ? "-" : "", name);
    unit_save_temp(u, ending.data, clp_span_of(text));
    LLVMDisposeMessage(text);
    clp_buf_free(&ending);
}

static bool is_stop(const compile_options *o, const stage *s)
{
    return o->output.stop_after && s->changes_module && clp_equal(o->output.stop_after, s->name);
}

static exit_status check_stop(const compile_options *o)
{
    for (const stage *s = COMPILE; s->name; s++)
        if (!o->output.stop_after || is_stop(o, s))
            return STATUS_DONE;
    return fail(STATUS_BAD_USAGE, "--stop-after=%s: no such stage; --help lists them",
                o->output.stop_after);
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

static exit_status run_stages(unit *u, const stage *stages)
{
    const compile_options *o = u->options;
    exit_status status = STATUS_DONE;
    double total = 0;
    size_t saved = 0;
    if (o->code.job.time_report)
        say("%s:\n", u->name);
    bool has_stopped = false;
    for (const stage *s = stages; !status && !has_stopped && s->name; s++) {
        has_stopped = is_stop(o, s);
        if (s->applies && !s->applies(u))
            continue;
        (void)snprintf(u->progress->stage, sizeof u->progress->stage, "%s", s->name);
        if (o->code.job.verbose)
            inform("%s: stage %s", u->name, s->name);
        double start = clp_os_seconds();
        status = s->run(u);
        double took = clp_os_seconds() - start;
        total += took;
        if (o->code.job.time_report)
            say("  %-9s %9.2f ms\n", s->name, took * 1e3);
        if (!status && o->code.job.save_temps && s->changes_module)
            save_module(u, ++saved, s->name);
    }
    if (!status && has_stopped)
        add_module_text(u);
    if (o->code.job.time_report)
        say("  %-9s %9.2f ms\n", "total", total * 1e3);
    return status;
}

/* The default language, then the command's options, then the variant's. */
static exit_status merge_build_options(unit *u)
{
    const compile_options *o = u->options;
    const char *text =
        o->code.source.variants.count ? o->code.source.variants.items[u->request.variant] : "";
    clp_list own = {0}, standard = {0};
    clp_buf error = {0};
    exit_status status = STATUS_DONE;
    if (!clp_options_parse(text, &own, &error))
        status = fail(STATUS_BAD_USAGE, "--variant=%s: %s", text, error.data);
    for (size_t i = 0; !status && i < own.count; i++)
        if (clp_option_find(own.items[i])->role != CLP_SETS_MACRO)
            status = fail(STATUS_BAD_USAGE, "--variant=%s: a variant takes only -D and -U options",
                          text);
    bool is_cpp = o->language ? clp_equal(o->language, "clcpp")
                              : clp_os_equal_ignoring_case(clp_path_ending(u->name), ".clcpp");
    clp_list_addf(&standard, "-cl-std=%s", is_cpp ? "CLC++" : profile_language(o));
    clp_options_merge(&standard, &o->code.source.build, &u->common);
    clp_options_merge(&u->common, &own, &u->build);
    clp_list_free(&own);
    clp_list_free(&standard);
    clp_buf_free(&error);
    return status;
}

static bool has_ir_input(unit *u)
{
    const job *j = u->request.job;
    clp_span data;
    for (size_t i = 0; i < j->input_count; i++)
        if (!files_read_input(&u->files, j->inputs[i], &data) &&
            !files_is_source(u->options, j->inputs[i], data))
            return true;
    return false;
}

static const stage *stages_for(const compile_options *o)
{
    if (o->output.syntax_only)
        return CHECK;
    return o->output.preprocess      ? PREPROCESS
           : o->internal.describe    ? DESCRIBE
           : o->internal.library_for ? LIBRARY
                                     : COMPILE;
}

exit_status stages_run(const unit_request *request, unit_progress *progress, unit_result *result)
{
    const job *j = request->job;
    const compile_options *o = j->options;
    unit u = {.request = *request,
              .options = o,
              .name = j->inputs[0],
              .progress = progress,
              .files = j->files,
              .result = result};
    exit_status status = check_stop(o);
    if (!status)
        status = merge_build_options(&u);
    if (status)
        return status;
    u.has_ir_input = has_ir_input(&u);
    u.read_as = u.has_ir_input ? &SPIR_TARGET : request->target;
    u.profile = profile_words(o, clp_list_value(&u.build, "-cl-std="), request->target->extensions);
    clp_arches_of(request->target->forms,
                  request->arch ? CLP_LIST_OF(request->arch) : &o->code.target.arches, &u.arches);
    u.code = (target_code){.options = job_target_options(o, j->plan, &u.arches),
                           .forms = request->forms & request->target->forms};
    u.code.options.build = &u.build;
    u.code.options.profile = &u.profile;
    status = run_stages(&u, stages_for(o));
    if (!o->output.syntax_only)
        stats_report(&u);
    result->dependencies = u.files.dependencies;
    return status;
}
