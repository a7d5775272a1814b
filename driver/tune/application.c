#include "tune/application.h"

#include "launch/recorded.h"
#include "os/os.h"
#include "os/signals.h"
#include "tune/earlier.h"
#include "tune/results.h"
#include "tune/search/find_facts.h"
#include "tune/search/tolerance.h"
#include "tune/trials/trial.h"

#include <math.h>
#include <stdlib.h>

/* A smaller gain may be noise, and a smaller saving for each launch is spent on the guard. */
#define WORTHWHILE_GAIN 1.05
#define SMALLEST_SAVING_SECONDS 1e-6
#define SMALLEST_SHARE 0.01
/* A kernel with this share of the time gets its start however small the budget is. */
#define ASSURED_SHARE 0.05
#define NO_GAIN "nothing beat the driver's build"
enum { SIMPLIFYING_TRIALS = 4 };

typedef struct {
    experiment e;
    hot_kernel *kernels; /* by falling time */
    size_t count;
    double deadline;
} application;

static exit_status add_subject(experiment *e, const char *folder, const clp_recorded *recorded)
{
    workload work = {0};
    exit_status status = workload_of_recorded(folder, recorded, &work);
    if (!status)
        status = workload_check_unedited(&work);
    experiment_add(e, &work);
    return status;
}

/* Takes `only` if that is not NULL. Else it takes the hottest kernel, and all with SMALLEST_SHARE.
 */
static exit_status add_kernels(application *app, const char *folder, const clp_recording *recording,
                               const clp_recorded *only)
{
    exit_status status = STATUS_DONE;
    double total = (double)recording_nanoseconds(recording);
    app->kernels = clp_zalloc(recording->count, sizeof *app->kernels);
    for (size_t i = 0; !status && i < recording->count; i++) {
        const clp_recorded *recorded = &recording->kernels[i];
        double share = (double)recorded->tally.nanoseconds / total;
        bool is_minor = i > 0 && share < SMALLEST_SHARE;
        if (only ? recorded != only : is_minor)
            continue;
        hot_kernel *k = &app->kernels[app->count++];
        k->share = share;
        k->launches = recorded->tally.count;
        k->seconds = (double)recorded->tally.nanoseconds * 1e-9;
        recording_label(recording, recorded, &k->label);
        if (recorded->count)
            status = add_subject(&app->e, folder, recorded);
        else
            clp_buf_printf(&k->why_left, "no launch was kept: %s", recording_why_unkept(recorded));
    }
    if (!status && !app->e.count)
        status = fail(STATUS_BAD_INPUT, "there is nothing to tune. Of %s, %s",
                      app->kernels[0].label.data, app->kernels[0].why_left.data);
    return status;
}

/* This waits until all subjects are added, since adding one moves the others. */
static void give_searches(application *app, bool has_loose_maths, bool is_quiet)
{
    size_t next_subject = 0;
    for (hot_kernel *k = app->kernels; k < app->kernels + app->count; k++) {
        if (k->why_left.size)
            continue;
        k->search = (search){.e = &app->e,
                             .subject = &app->e.subjects[next_subject],
                             .has_loose_maths = has_loose_maths,
                             .is_quiet = is_quiet};
        next_subject++;
    }
    CLP_ASSERT(next_subject == app->e.count);
}

static bool ran_on(const subject *s, const char *device_digest)
{
    return clp_equal(s->work.kernel.device.data, device_digest);
}

/* Leaves out the kernels that ran on another device than the one that is tuned for. If none ran on
 * this one, as with a recording from another machine, the hottest kernel's device stands for it. */
static void keep_to_one_device(application *app)
{
    const char *device = app->e.device.digest.hex;
    bool any_ran_here = false;
    for (size_t i = 0; i < app->e.count; i++)
        if (ran_on(&app->e.subjects[i], device))
            any_ran_here = true;
    if (!any_ran_here) {
        inform("the launches were recorded on another device or driver than %s",
               app->e.device.title);
        device = app->e.subjects[0].work.kernel.device.data;
    }
    for (hot_kernel *k = app->kernels; k < app->kernels + app->count; k++)
        if (k->search.subject && !ran_on(k->search.subject, device))
            clp_buf_puts(&k->why_left, "it ran on another device, which --device can choose");
}

/* Whether more searching may help the kernel. */
static bool is_open(const hot_kernel *k)
{
    return !k->why_left.size && !(k->had_turn && search_is_complete(&k->search));
}

static bool is_worth_a_copy(const hot_kernel *k, double gain)
{
    double saving = k->search.subject->reference.seconds * (1 - 1 / gain);
    return gain >= WORTHWHILE_GAIN && saving > SMALLEST_SAVING_SECONDS;
}

/* Whether the leader would be worth a copy, if confirmed. */
static bool is_promising(const hot_kernel *k)
{
    if (!k->had_turn || k->why_left.size)
        return false;
    return is_worth_a_copy(k, k->search.subject->reference.seconds / k->search.leader->seconds);
}

/* Whether the report must say what a tolerance would have gained. */
static bool may_gain_by_tolerance(const hot_kernel *k)
{
    const search *s = &k->search;
    return search_has_begun(s) && s->e->is_exact &&
           clp_has_word(s->subject->signature->effects, CLP_HAS_FLOATS);
}

/* When searching must end, so that what follows it fits in the budget: for each promising kernel,
 * `more_trials` and the confirmations. `current`, which may be NULL, may yet become promising. */
static double latest_end(const application *app, const hot_kernel *current, size_t more_trials)
{
    double end = app->deadline - runner_spares_delay(&app->e);
    for (const hot_kernel *k = app->kernels; k < app->kernels + app->count; k++) {
        const search *s = &k->search;
        if (may_gain_by_tolerance(k))
            end -= s->leaders_trial_seconds;
        if (is_promising(k))
            end -= confirm_cost(s) + (double)more_trials * s->leaders_trial_seconds;
        else if (k == current)
            end -= confirm_cost(s);
    }
    return end;
}

static void leave_if_unsteady(hot_kernel *k)
{
    const search *s = &k->search;
    if (search_has_begun(s) && s->e->is_exact && s->subject->varies && !k->why_left.size)
        clp_buf_puts(&k->why_left, "the driver's own floats differ from run to run, so no copy "
                                   "can give its bits");
}

/* Sets `why_left` if the search cannot begin. */
static void begin_search(hot_kernel *k)
{
    search *s = &k->search;
    clp_buf error = {0};
    if (!search_prepare(s, &error)) {
        clp_buf_printf(&k->why_left, "clpipe cannot compile it: %s", error.data);
        clp_buf_free(&error);
        return;
    }
    if (experiment_fit(s->e, s->subject, &s->plain) != STATUS_DONE) {
        clp_buf_puts(&k->why_left, "its launches cannot be replayed");
        return;
    }
    const char *reason = why_no_copy(s->subject);
    if (reason)
        clp_buf_puts(&k->why_left, reason);
    else if (search_begin(s, &k->why_left))
        leave_if_unsteady(k);
}

/* Every kernel gets its likeliest gain before any gets a long search. */
static void begin_all(application *app)
{
    for (hot_kernel *k = app->kernels; k < app->kernels + app->count; k++) {
        if (clp_os_is_interrupted() || !is_open(k))
            continue;
        bool is_hottest = k->search.subject == &app->e.subjects[0];
        bool is_assured = is_hottest || k->share >= ASSURED_SHARE;
        if (!is_assured && clp_os_seconds() > latest_end(app, NULL, 0)) {
            clp_buf_puts(&k->why_left, "the budget ran out before its turn");
            continue;
        }
        say("clpipe: trying %s, with %.1f%% of the time\n", k->label.data, 100 * k->share);
        k->had_turn = true;
        begin_search(k);
        if (!k->why_left.size)
            search_start(&k->search);
    }
}

/* The share of the time that a kernel takes with its present leader, of which any further gain
 * would be a part. It is never 0 for an open kernel. */
static double weight_of(const hot_kernel *k)
{
    if (!is_open(k))
        return 0;
    const search *s = &k->search;
    return fmax(k->share, 1e-9) * fmin(s->leader->seconds / s->subject->reference.seconds, 1);
}

/* Gives the kernel its part of the time that is left for it and for those after it. False if that
 * is too little for a trial. */
static bool search_one(application *app, hot_kernel *k)
{
    if (!is_open(k))
        return false;
    double now = clp_os_seconds(), weights = 0;
    for (const hot_kernel *later = k; later < app->kernels + app->count; later++)
        weights += weight_of(later);
    double slice = (latest_end(app, k, SIMPLIFYING_TRIALS) - now) * weight_of(k) / weights;
    if (slice < k->search.trial_seconds)
        return false;
    /* The last trial that starts runs past the deadline, by half of its time on average. */
    search_run(&k->search, now + slice - k->search.trial_seconds / 2);
    return true;
}

/* Time that one kernel leaves goes to the later ones, and then round again. */
static void search_all(application *app)
{
    bool any_has_run = true;
    while (any_has_run && !clp_os_is_interrupted()) {
        any_has_run = false;
        for (hot_kernel *k = app->kernels; k < app->kernels + app->count; k++)
            if (search_one(app, k))
                any_has_run = true;
    }
}

static void simplify_all(application *app)
{
    for (hot_kernel *k = app->kernels; k < app->kernels + app->count; k++) {
        if (is_promising(k))
            search_simplify(&k->search, latest_end(app, NULL, 0));
        if (!k->why_left.size && !is_promising(k))
            clp_buf_puts(&k->why_left, NO_GAIN);
    }
}

static void settle_gain(hot_kernel *k)
{
    leave_if_unsteady(k); /* which a later process may be the first to show */
    if (k->why_left.size)
        return;
    double gain = confirm_settle(&k->search, &k->confirmation);
    if (is_worth_a_copy(k, gain))
        k->gain = gain;
    else
        clp_buf_puts(&k->why_left, NO_GAIN " by 5%");
}

/* All kernels share each fresh process, since some drivers take seconds to start. */
static void confirm_all(application *app)
{
    runner_add_spares(&app->e);
    for (size_t round = 0; round < CONFIRMATIONS; round++) {
        runner_stop(&app->e);
        for (hot_kernel *k = app->kernels; k < app->kernels + app->count; k++) {
            search *s = &k->search;
            if (!k->why_left.size && !confirm_once(s, &s->subject->reference, &k->confirmation))
                clp_buf_puts(&k->why_left, NO_GAIN " again in fresh processes");
        }
    }
    for (hot_kernel *k = app->kernels; k < app->kernels + app->count; k++)
        settle_gain(k);
}

static void try_tolerance(hot_kernel *k)
{
    double over_winner = tolerance_try(&k->search, hot_kernel_winner(k), &k->loose.difference);
    k->loose.is_tried = true;
    if (over_winner >= WORTHWHILE_GAIN)
        k->loose.gain = over_winner * fmax(k->gain, 1);
}

/* Holds each result against what else there could be: a looser build, and earlier copies. */
static void review_all(application *app, const char *output)
{
    for (size_t i = 0; i < app->count && !clp_os_is_interrupted(); i++) {
        hot_kernel *k = &app->kernels[i];
        if (may_gain_by_tolerance(k))
            try_tolerance(k);
        if (k->had_turn)
            earlier_judge(k, output);
    }
}

/* After Ctrl-C nothing is written, so that an earlier result stays whole. */
static exit_status tune_all(application *app, const char *output)
{
    keep_to_one_device(app);
    begin_all(app);
    search_all(app);
    if (clp_os_is_interrupted())
        return STATUS_DONE;
    simplify_all(app);
    confirm_all(app);
    review_all(app, output);
    if (clp_os_is_interrupted())
        return STATUS_DONE;
    return results_write(&app->e, app->kernels, app->count, output);
}

exit_status tune_application(const tune_options *o, const char *folder, const char *name,
                             const char *output)
{
    application app = {.e = {.makes_copies = true, .is_for_search = true},
                       .deadline = clp_os_seconds() + (double)o->budget};
    clp_recording recording;
    clp_recorded *only = NULL;
    exit_status status = recording_open_to_replay(folder, &recording);
    if (!status && name)
        status = recording_find(&recording, folder, name, &only);
    if (!status)
        status = add_kernels(&app, folder, &recording, only);
    if (!status)
        status = experiment_open(&o->launch, &app.e);
    if (!status) {
        give_searches(&app, o->loose_maths, !only);
        status = tune_all(&app, output);
    }
    for (size_t i = 0; i < app.count; i++)
        hot_kernel_free(&app.kernels[i]);
    free(app.kernels);
    experiment_close(&app.e);
    clp_recording_free(&recording);
    return status;
}
