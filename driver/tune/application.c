/* Tunes the kernels of a recording. Each gets the budget by its share of the device's time. */
#include "launch/recorded.h"
#include "os/os.h"
#include "os/signals.h"
#include "tune/earlier.h"
#include "tune/facts.h"
#include "tune/results.h"
#include "tune/tune.h"

#include <math.h>
#include <stdlib.h>

/* A smaller gain may be noise, or be spent on the guard. */
#define SMALLEST_GAIN 1.05
#define SMALLEST_SAVING 1e-6
#define SMALLEST_SHARE 0.01
#define NO_GAIN "nothing beat the driver's build"
enum { SIMPLIFYING_TRIALS = 4 };

typedef struct {
    experiment e;
    hot_kernel *kernels;
    size_t count;
    double deadline;
} tuning;

/* The subjects are added first, since they move until the last one is there. */
static exit_status add_kernels(tuning *t, const char *folder, const clp_recording *r,
                               const clp_recorded *only)
{
    exit_status status = STATUS_DONE;
    double total = (double)recording_nanoseconds(r);
    const clp_recorded **chosen = clp_zalloc(r->count, sizeof(clp_recorded *));
    t->kernels = clp_zalloc(r->count, sizeof *t->kernels);
    for (const clp_recorded *k = r->kernels; !status && k < r->kernels + r->count; k++) {
        double share = (double)k->tally.nanoseconds / total;
        workload work = {0};
        if (only ? k != only : k > r->kernels && share < SMALLEST_SHARE)
            continue;
        chosen[t->count] = k;
        t->kernels[t->count] = (hot_kernel){.share = share,
                                            .launches = k->tally.count,
                                            .seconds = (double)k->tally.nanoseconds * 1e-9};
        recording_label(r, k, &t->kernels[t->count++].label);
        if (k->count) {
            status = workload_of_recorded(folder, k, &work);
            if (!status)
                status = workload_check_unedited(&work);
            experiment_add(&t->e, &work);
        }
    }
    for (size_t i = 0, next = 0; i < t->count; i++)
        if (chosen[i]->count)
            t->kernels[i].search =
                (search){.e = &t->e, .subject = &t->e.subjects[next++], .is_quiet = !only};
        else
            clp_buf_printf(&t->kernels[i].why_left, "no launch was kept: %s",
                           recording_why_unkept(chosen[i]));
    free((void *)chosen);
    if (!status && !t->e.count)
        status = fail(STATUS_BAD_INPUT, "there is nothing to tune. Of %s, %s",
                      t->kernels->label.data, t->kernels->why_left.data);
    return status;
}

/* A recording from another machine is tuned for this one. */
static void keep_to_one_device(tuning *t)
{
    const char *device = t->e.subjects->work.kernel.device.data;
    for (size_t i = 0; i < t->e.count; i++)
        if (clp_equal(t->e.subjects[i].work.kernel.device.data, t->e.device.digest.hex))
            device = t->e.device.digest.hex;
    if (device != t->e.device.digest.hex)
        inform("the launches were recorded on another device or driver than %s", t->e.device.title);
    for (hot_kernel *k = t->kernels; k < t->kernels + t->count; k++)
        if (k->search.subject && !clp_equal(k->search.subject->work.kernel.device.data, device))
            clp_buf_puts(&k->why_left, "it ran on another device, which --device can choose");
}

static bool is_open(const hot_kernel *k)
{
    return !k->why_left.size && !(k->has_begun && search_is_complete(&k->search));
}

static bool is_worth(const hot_kernel *k, double gain)
{
    return gain >= SMALLEST_GAIN &&
           k->search.subject->reference.seconds * (1 - 1 / gain) > SMALLEST_SAVING;
}

static bool is_promising(const hot_kernel *k)
{
    return k->has_begun && !k->why_left.size &&
           is_worth(k, k->search.subject->reference.seconds / k->search.leader->seconds);
}

/* Whether the report must say what a tolerance would have gained. */
static bool may_gain_by_tolerance(const hot_kernel *k)
{
    const search *s = &k->search;
    return s->point && s->e->is_exact &&
           clp_has_word(s->subject->signature->effects, CLP_HAS_FLOATS);
}

/* When the search must end, so that `trials` more for each kernel and the confirmations fit in. */
static double latest_end(const tuning *t, const hot_kernel *current, size_t trials)
{
    double end = t->deadline - CONFIRMATIONS * t->e.start_seconds;
    for (const hot_kernel *k = t->kernels; k < t->kernels + t->count; k++) {
        if (may_gain_by_tolerance(k))
            end -= k->search.setup_seconds + k->search.trial_seconds;
        if (is_promising(k) || k == current)
            end -= confirm_cost(&k->search) +
                   (double)(is_promising(k) ? trials : 0) * k->search.trial_seconds;
    }
    return end;
}

/* That may also show first in a later process. */
static void leave_if_unsteady(hot_kernel *k)
{
    const search *s = &k->search;
    if (s->point && s->e->is_exact && s->subject->varies && !k->why_left.size)
        clp_buf_puts(&k->why_left, "the driver's own floats differ from run to run, so no copy "
                                   "can give its bits");
}

static void begin(hot_kernel *k)
{
    search *s = &k->search;
    clp_buf why = {0};
    const char *reason = NULL;
    k->has_begun = true;
    if (!search_prepare(s, &why))
        clp_buf_printf(&k->why_left, "clpipe cannot compile it: %s", why.data);
    else if (experiment_fit(s->e, s->subject, &s->plain))
        clp_buf_puts(&k->why_left, "its launches cannot be replayed");
    else if ((reason = facts_why_no_copy(s->subject)))
        clp_buf_puts(&k->why_left, reason);
    else if (search_begin(s, &k->why_left))
        leave_if_unsteady(k);
    if (!k->why_left.size)
        search_try_facts(s);
    clp_buf_free(&why);
}

/* Every kernel gets its likeliest gain before any gets a long search. */
static void begin_all(tuning *t)
{
    for (hot_kernel *k = t->kernels; !clp_os_is_interrupted() && k < t->kernels + t->count; k++) {
        if (!is_open(k))
            continue;
        if (k->search.subject != t->e.subjects && clp_os_seconds() > latest_end(t, NULL, 0)) {
            clp_buf_puts(&k->why_left, "the budget ran out before its turn");
            continue;
        }
        say("clpipe: trying %s, with %.1f%% of the time\n", k->label.data, 100 * k->share);
        begin(k);
    }
}

/* The time that a kernel takes now, of which a later gain would be a part. */
static double weight_of(const hot_kernel *k)
{
    const search *s = &k->search;
    return is_open(k)
               ? fmax(k->share, 1e-9) * fmin(s->leader->seconds / s->subject->reference.seconds, 1)
               : 0;
}

/* Time that one kernel leaves goes to the later ones, and then round again. */
static void search_all(tuning *t)
{
    for (bool has_run = true; has_run && !clp_os_is_interrupted();) {
        has_run = false;
        for (hot_kernel *k = t->kernels; k < t->kernels + t->count; k++) {
            double weights = 0, now = clp_os_seconds();
            double left = latest_end(t, k, SIMPLIFYING_TRIALS) - now;
            if (!is_open(k) || left < k->search.trial_seconds)
                continue;
            for (const hot_kernel *later = k; later < t->kernels + t->count; later++)
                weights += weight_of(later);
            double slice = left * weight_of(k) / weights;
            if (slice < k->search.trial_seconds)
                continue;
            search_run(&k->search, now + slice - k->search.trial_seconds / 2);
            has_run = true;
        }
    }
}

/* All kernels share each fresh process, since some drivers take seconds to start. */
static void confirm_all(tuning *t)
{
    for (hot_kernel *k = t->kernels; k < t->kernels + t->count; k++) {
        if (is_promising(k))
            search_simplify(&k->search, latest_end(t, NULL, 0));
        if (!k->why_left.size && !is_promising(k))
            clp_buf_puts(&k->why_left, NO_GAIN);
    }
    for (size_t round = 0; round < CONFIRMATIONS; round++) {
        worker_stop(&t->e);
        for (hot_kernel *k = t->kernels; k < t->kernels + t->count; k++)
            if (!k->why_left.size && !confirm_once(&k->search, &k->search.subject->reference))
                clp_buf_puts(&k->why_left, NO_GAIN " again in fresh processes");
    }
    for (hot_kernel *k = t->kernels; k < t->kernels + t->count; k++) {
        leave_if_unsteady(k);
        double gain = k->why_left.size ? 0 : confirm_settle(&k->search);
        if (gain > 0 && is_worth(k, gain))
            k->gain = gain;
        else if (gain > 0)
            clp_buf_puts(&k->why_left, NO_GAIN " by 5%");
    }
}

/* Holds each result against what else there could be. */
static void review_all(tuning *t, const char *output)
{
    for (hot_kernel *k = t->kernels; !clp_os_is_interrupted() && k < t->kernels + t->count; k++) {
        if (may_gain_by_tolerance(k)) {
            double more =
                search_try_tolerance(&k->search, hot_kernel_winner(k), &k->loose.difference);
            k->loose.is_tried = true;
            k->loose.gain = more >= SMALLEST_GAIN ? more * fmax(k->gain, 1) : 0;
        }
        if (k->has_begun)
            earlier_judge(k, output);
    }
}

exit_status tune_recorded(const options *o, const char *folder, const char *name,
                          const char *output)
{
    tuning t = {.e.makes_copies = true, .deadline = clp_os_seconds() + (double)o->budget};
    clp_recording recording;
    clp_recorded *only = NULL;
    exit_status status = recording_open_to_replay(folder, &recording);
    if (!status && name)
        status = recording_find(&recording, folder, name, &only);
    if (!status && !(status = add_kernels(&t, folder, &recording, only)) &&
        !(status = experiment_open(o, &t.e))) {
        keep_to_one_device(&t);
        begin_all(&t);
        search_all(&t);
        if (!clp_os_is_interrupted())
            confirm_all(&t);
        review_all(&t, output);
        if (!clp_os_is_interrupted())
            status = results_write(&t.e, t.kernels, t.count, output);
    }
    for (hot_kernel *k = t.kernels; k && k < t.kernels + t.count; k++) {
        search_free(&k->search);
        clp_buf_free(&k->label);
        clp_buf_free(&k->why_left);
    }
    free(t.kernels);
    experiment_close(&t.e);
    clp_recording_free(&recording);
    return status;
}
