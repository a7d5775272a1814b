/* What every trial shares: the device, the kernels and their references. */
#include "tune/experiment.h"

#include "common/guard.h"
#include "device/drivers.h"
#include "forms/bundle.h"
#include "forms/sniff.h"
#include "launch/launcher.h"
#include "launch/sizes.h"
#include "os/os.h"
#include "tune/stir.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define DEFAULT_TOLERANCE 1e-5

void experiment_add(experiment *e, workload *work)
{
    clp_reserve(&e->subjects, &e->capacity, e->count + 1, sizeof *e->subjects);
    e->subjects[e->count++] = (subject){.work = *work, .reference.is_drivers = true};
    *work = (workload){0};
}

static exit_status check_request(experiment *e)
{
    const options *o = e->options;
    char *end = NULL;
    e->tolerance = o->tolerance ? strtod(o->tolerance, &end) : DEFAULT_TOLERANCE;
    if (end && (*end || !(e->tolerance >= 0)))
        return fail(STATUS_BAD_USAGE, "--tolerance=%s: expected a number such as 1e-4",
                    o->tolerance);
    e->is_exact = e->makes_copies && (!o->tolerance || e->tolerance == 0);
    if (e->is_exact)
        e->tolerance = HUGE_VAL;
    if (o->includes.count)
        return fail(STATUS_BAD_USAGE,
                    "the driver's own build is the reference, and it has no -include");
    if (o->profile && !clp_equal(o->profile, "portable"))
        guard_note_read(o->profile); /* only the worker reads it */
    return STATUS_DONE;
}

double experiment_tolerance(const experiment *e)
{
    return e->is_exact ? 0 : fmin(e->tolerance, DBL_MAX); /* JSON has no infinity */
}

exit_status experiment_check(const options *o)
{
    experiment e = {
        .options = o, .subjects = &(subject){.time_limit = HUGE_VAL}, .time_limit = HUGE_VAL};
    clp_buf why = {0};
    exit_status status = check_request(&e);
    if (!status && o->device && !worker_start(&e, &why))
        status = fail(STATUS_BAD_INPUT, "%s", why.data);
    worker_stop(&e);
    clp_buf_free(&why);
    return status;
}

static exit_status make_room(experiment *e)
{
    int error = clp_os_temporary_folder("clpipe", &e->folder);
    if (error)
        return fail(STATUS_BAD_INPUT, "cannot make room for the trials: %s", strerror(error));
    for (size_t i = 0; i < CLP_DRIVER_COUNT; i++)
        if (CLP_DRIVERS[i].own_cache_folder)
            clp_os_set_env(CLP_DRIVERS[i].own_cache_folder, e->folder.data);
    return STATUS_DONE;
}

exit_status experiment_open(const options *o, experiment *e)
{
    clp_buf why = {0};
    e->options = o;
    e->time_limit = o->time_limit ? (double)o->time_limit : HUGE_VAL;
    for (size_t i = 0; i < e->count; i++)
        e->subjects[i].time_limit = e->time_limit;
    exit_status status = check_request(e);
    if (!status && !(status = make_room(e)) && !worker_start(e, &why))
        status = fail(STATUS_BAD_INPUT, "%s", why.data);
    clp_buf_free(&why);
    return status;
}

static exit_status check_source(const char *path)
{
    clp_buf source = {0};
    exit_status status = read_input(path, &source);
    if (!status && (clp_equal(path, "-") || clp_is_bundle(clp_buf_span(&source)) ||
                    clp_sniff_form(clp_buf_span(&source)) != CLP_SOURCE))
        status = fail(STATUS_BAD_USAGE,
                      "the driver's own build is the reference, so %s must be a source file", path);
    clp_buf_free(&source);
    return status;
}

/* The worker that has told the device's limit began before this, and so must go. */
static exit_status read_arguments(experiment *e, workload *w)
{
    worker_stop(e);
    exit_status status = workload_parse(w, e->options, e->device.largest_buffer);
    const clp_launch *launch = &w->kernel.samples[0].launch;
    bool has_output = false;
    for (size_t i = 0; i < launch->count; i++)
        has_output |= launch->arguments[i].is_output;
    return status || has_output
               ? status
               : fail(STATUS_BAD_USAGE,
                      "no argument is out or inout, so nothing could tell a wrong build");
}

exit_status experiment_open_one(const options *o, const clp_list *macros, experiment *e)
{
    workload opened;
    exit_status status = workload_open(o, &opened);
    experiment_add(e, &opened);
    subject *s = e->subjects;
    workload *w = &s->work;
    clp_list_extend(&s->reference.flags, macros);
    if (status || (status = workload_size(w, o, macros, &w->kernel.samples[0].launch)) ||
        (status = check_source(w->path.data)) || (status = experiment_open(o, e)) || w->folder ||
        (status = read_arguments(e, w)))
        return status;
    return workload_size(w, o, macros, &w->kernel.samples[0].launch);
}

void experiment_close(experiment *e)
{
    worker_stop(e);
    if (e->folder.size)
        clp_os_remove_tree(e->folder.data);
    for (subject *s = e->subjects; s && s < e->subjects + e->count; s++) {
        workload_free(&s->work);
        candidate_free(&s->reference);
        clp_list_free(&s->profile);
        clp_signatures_free(&s->signatures);
        clp_buf_free(&s->signature_text);
    }
    free(e->subjects);
    clp_buf_free(&e->folder);
}

exit_status experiment_fit(const experiment *e, subject *s, const candidate *compiled)
{
    workload *w = &s->work;
    candidate_signatures(compiled, &s->signature_text);
    clp_signatures_read(clp_buf_str(&s->signature_text), &s->signatures);
    if (!(s->signature = clp_signatures_find(&s->signatures, w->kernel.name.data)))
        return fail(STATUS_BAD_USAGE, "%s has no kernel '%s'", w->path.data, w->kernel.name.data);
    clp_launch sized;
    clp_launch_copy(&w->kernel.samples[0].launch, &sized);
    exit_status status = workload_fit(w, s->signature);
    if (!status && !(status = workload_size(w, e->options, &compiled->flags, &sized)))
        status = range_fit(&sized.range, s->signature);
    clp_launch_free(&sized);
    return status;
}

/* Other floats may lead the kernel astray. Then only the recorded ones can be used. */
static void try_stirring(experiment *e, subject *s)
{
    timings t;
    candidate *reference = &s->reference;
    s->is_stirred = true;
    if (trial_run(e, s, (trial){.entrants = &reference, .count = 1}, &t))
        return;
    worker_stop(e);
    s->is_stirred = false;
    reference->outcome = RIGHT;
    clp_buf_truncate(&reference->note, 0);
}

bool experiment_begin(experiment *e, subject *s, const candidate *compiled, clp_buf *why)
{
    timings t;
    candidate *reference = &s->reference;
    candidates_compile(e, s, reference, 1);
    if (!worker_start(e, why))
        return false;
    double start = clp_os_seconds();
    trial_run(e, s, (trial){.entrants = &reference, .count = 1}, &t);
    s->time_limit =
        fmin(s->time_limit, 2 + 5 * (clp_os_seconds() - start + compiled->compile_seconds));
    if (reference->outcome == RIGHT && e->is_exact &&
        stir_finds_floats(&s->work.kernel.samples[0].launch))
        try_stirring(e, s);
    if (reference->outcome == WRONG)
        return clp_fail(why, "the driver's own build gives other results each time: %s",
                        reference->note.data);
    if (reference->outcome == CRASHED)
        return clp_fail(why, "the driver's own build crashed: %s. " CRASH_ADVICE,
                        reference->note.data);
    return reference->outcome == RIGHT ||
           clp_fail(why, "the driver's own build: %s%s%s", OUTCOME_NAMES[reference->outcome],
                    reference->note.size ? ": " : "", clp_buf_str(&reference->note));
}
