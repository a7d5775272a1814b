#include "tune/trials/experiment.h"

#include "common/clashes.h"
#include "common/whole_files.h"
#include "device/drivers.h"
#include "forms/bundle.h"
#include "forms/sniff.h"
#include "launch/launcher.h"
#include "launch/sizes.h"
#include "os/os.h"
#include "os/signals.h"
#include "tune/trials/compiling.h"
#include "tune/trials/stir.h"
#include "tune/trials/trial.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define DEFAULT_TOLERANCE 1e-5
/* A candidate that takes this much longer to compile, build and run than the first ones did is
 * taken to hang. */
enum { PATIENCE_FACTOR = 5, PATIENCE_SECONDS = 2 };

void experiment_add(experiment *e, workload *work)
{
    clp_reserve(&e->subjects, &e->capacity, e->count + 1, sizeof *e->subjects);
    e->subjects[e->count++] = (subject){.work = *work, .reference.is_drivers = true};
    *work = (workload){0};
}

static exit_status set_tolerance(experiment *e, const char *given)
{
    e->tolerance = DEFAULT_TOLERANCE;
    if (given) {
        char *end;
        e->tolerance = strtod(given, &end);
        if (*end || isnan(e->tolerance) || e->tolerance < 0)
            return fail(STATUS_BAD_USAGE, "--tolerance=%s: expected a number such as 1e-4", given);
    }
    e->is_exact = e->makes_copies && (!given || e->tolerance == 0);
    if (e->is_exact)
        e->tolerance = HUGE_VAL;
    return STATUS_DONE;
}

static exit_status take_options(experiment *e, const launch_options *o)
{
    e->options = o;
    exit_status status = set_tolerance(e, o->tolerance);
    if (status)
        return status;
    if (o->code.source.includes.count)
        return fail(STATUS_BAD_USAGE,
                    "the driver's own build is the reference, and it has no -include");
    /* The runner reads a profile's file, but this process writes the outputs. */
    const char *profile = o->code.target.profile;
    if (profile && !clp_equal(profile, "portable"))
        clashes_note_read(profile);
    return STATUS_DONE;
}

double experiment_tolerance(const experiment *e)
{
    return e->is_exact ? 0 : fmin(e->tolerance, DBL_MAX); /* JSON has no infinity */
}

static exit_status start_or_fail(experiment *e)
{
    clp_buf why = {0};
    exit_status status = STATUS_DONE;
    if (!runner_start(e, &why))
        status = fail(STATUS_BAD_INPUT, "%s", why.data);
    clp_buf_free(&why);
    return status;
}

exit_status experiment_check(const launch_options *o)
{
    experiment e = {.time_limit = HUGE_VAL};
    exit_status status = take_options(&e, o);
    if (!status && o->code.target.device)
        status = start_or_fail(&e);
    runner_stop(&e);
    return status;
}

/* Builds are timed, so the drivers' own caches must start empty, and must not fill up the user's.
 */
static exit_status make_cache_folder(experiment *e)
{
    int error = clp_os_temporary_folder("clpipe", &e->folder);
    if (error)
        return fail(STATUS_BAD_INPUT, "cannot make room for the trials: %s", strerror(error));
    for (size_t i = 0; i < CLP_DRIVER_COUNT; i++)
        if (CLP_DRIVERS[i].own_cache_folder)
            clp_os_set_env(CLP_DRIVERS[i].own_cache_folder, e->folder.data);
    return STATUS_DONE;
}

exit_status experiment_open(const launch_options *o, experiment *e)
{
    uint64_t limit = o->code.job.time_limit;
    e->time_limit = limit ? (double)limit : HUGE_VAL;
    for (size_t i = 0; i < e->count; i++)
        e->subjects[i].time_limit = e->time_limit;
    exit_status status = take_options(e, o);
    if (!status)
        status = make_cache_folder(e);
    if (!status)
        status = start_or_fail(e);
    for (size_t i = 0; i < e->count; i++)
        e->subjects[i].form = clp_form_after(e->device.forms, 0);
    return status;
}

static exit_status check_is_source(const char *path)
{
    clp_buf bytes = {0};
    exit_status status = read_input(path, &bytes);
    clp_span data = clp_buf_span(&bytes);
    if (!status &&
        (clp_equal(path, "-") || clp_is_bundle(data) || clp_sniff_form(data) != CLP_SOURCE))
        status = fail(STATUS_BAD_USAGE,
                      "the driver's own build is the reference, so %s must be a source file", path);
    clp_buf_free(&bytes);
    return status;
}

/* Typed arguments are read only once the device's largest buffer is known. */
static exit_status read_typed_arguments(experiment *e, workload *w)
{
    /* A runner is a fork of this process, so the one that runs now would never see them. */
    runner_stop(e);
    exit_status status = workload_parse(w, e->options, e->device.largest_buffer);
    if (status)
        return status;
    const clp_launch *launch = &w->kernel.samples[0].launch;
    for (size_t i = 0; i < launch->count; i++)
        if (launch->arguments[i].is_output)
            return STATUS_DONE;
    return fail(STATUS_BAD_USAGE,
                "no argument is out or inout, so nothing could tell a wrong build");
}

exit_status experiment_open_one(const launch_options *o, const clp_list *macros, experiment *e)
{
    workload opened;
    exit_status status = workload_open(o, &opened);
    experiment_add(e, &opened);
    clp_list_extend(&e->subjects[0].reference.pipeline, macros);
    workload *w = &e->subjects[0].work;
    /* Wrong sizes are refused before the driver starts. */
    if (!status)
        status = workload_size(w, o, macros, &w->kernel.samples[0].launch);
    if (!status)
        status = check_is_source(w->path.data);
    if (!status)
        status = experiment_open(o, e);
    bool is_recorded = w->folder != NULL;
    if (status || is_recorded)
        return status;
    status = read_typed_arguments(e, w);
    /* Again, for the arguments that are local memory. */
    if (!status)
        status = workload_size(w, o, macros, &w->kernel.samples[0].launch);
    return status;
}

void experiment_close(experiment *e)
{
    runner_stop(e);
    for (size_t i = 0; i < e->spare_count; i++)
        clp_child_free(&e->spares[i]);
    if (e->folder.size)
        clp_os_remove_tree(e->folder.data);
    for (size_t i = 0; i < e->count; i++) {
        subject *s = &e->subjects[i];
        workload_free(&s->work);
        candidate_free(&s->reference);
        clp_list_free(&s->profile);
        clp_signatures_free(&s->signatures);
        clp_buf_free(&s->signature_text);
    }
    free(e->subjects);
    clp_buf_free(&e->folder);
}

bool experiment_try_next_form(const experiment *e, subject *s)
{
    clp_form next = clp_form_after(e->device.forms, CLP_FORMS[s->form]->rank);
    if (next == CLP_NO_FORM || clp_os_is_interrupted())
        return false;
    s->form = next;
    return true;
}

/* A GPU's own code has clpipe's builtins. OpenCL C has the driver's, but a GPU's compiler may fuse
 * any product into any sum, by the shape of the text. The effects are those of the device's best
 * form, and what they say of its own code does not hold for a text. */
bool experiment_may_round_otherwise(const experiment *e, const subject *s, clp_form form)
{
    if (!e->is_exact)
        return false;
    const char *effects = s->signature->effects;
    bool is_text_for_gpu = form == CLP_OPENCL_C && e->device.is_gpu;
    if (is_text_for_gpu && CLP_FORMS[clp_form_after(e->device.forms, 0)]->is_device_code)
        return clp_has_word(effects, CLP_HAS_FLOATS);
    return (is_text_for_gpu || CLP_FORMS[form]->is_device_code) &&
           clp_has_word(effects, CLP_ROUNDS_FREELY);
}

exit_status experiment_fit(const experiment *e, subject *s, const candidate *compiled)
{
    workload *w = &s->work;
    s->code_size = compiled->code_size;
    candidate_signatures(compiled, &s->signature_text);
    clp_signatures_read(clp_buf_str(&s->signature_text), &s->signatures);
    s->signature = clp_signatures_find(&s->signatures, w->kernel.name.data);
    if (!s->signature)
        return fail(STATUS_BAD_USAGE, "%s has no kernel '%s'", w->path.data, w->kernel.name.data);
    clp_launch sized;
    clp_launch_copy(subject_first_launch(s), &sized);
    exit_status status = workload_fit(w, s->signature);
    if (!status)
        status = workload_size(w, e->options, &compiled->pipeline, &sized);
    if (!status)
        status = range_fit(&sized.range, s->signature);
    clp_launch_free(&sized);
    return status;
}

/* Stirred floats may lead the kernel astray, so that even the driver's build fails on them. Then
 * only the recorded ones can be used. */
static void try_stirring(experiment *e, subject *s)
{
    s->is_stirred = true;
    if (trial_check(e, s, &s->reference))
        return;
    runner_stop(e);
    s->is_stirred = false;
    s->reference.outcome = RIGHT;
    clp_buf_truncate(&s->reference.note, 0);
}

static bool explain_reference(const candidate *reference, clp_buf *why)
{
    const char *note = clp_buf_str(&reference->note);
    switch (reference->outcome) {
    case RIGHT:
        return true;
    case WRONG:
        return clp_fail(why, "the driver's own build gives other results each time: %s", note);
    case CRASHED:
        return clp_fail(why, "the driver's own build crashed: %s. " CRASH_ADVICE, note);
    default:
        return clp_fail(why, "the driver's own build: %s%s%s", OUTCOME_NAMES[reference->outcome],
                        *note ? ": " : "", note);
    }
}

bool experiment_begin(experiment *e, subject *s, const candidate *compiled, clp_buf *why)
{
    CLP_ASSERT(s->signature);
    candidates_compile(e, s, &s->reference, 1);
    if (!runner_start(e, why))
        return false;
    double start = clp_os_seconds();
    trial_check(e, s, &s->reference);
    double usual = clp_os_seconds() - start + compiled->compile_seconds;
    s->time_limit = fmin(s->time_limit, PATIENCE_SECONDS + PATIENCE_FACTOR * usual);
    if (s->reference.outcome == RIGHT && e->is_exact && stir_finds_floats(subject_first_launch(s)))
        try_stirring(e, s);
    return explain_reference(&s->reference, why);
}
