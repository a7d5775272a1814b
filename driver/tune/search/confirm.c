#include "tune/search/confirm.h"

#include "common/quantile.h"
#include "tune/trials/trial.h"

#include <math.h>

#define CONFIRMATION_SECONDS 0.3

bool confirm_once(search *s, const candidate *rival, confirmation *so_far)
{
    CLP_ASSERT(so_far->count < CONFIRMATIONS);
    /* The statistics judge the first candidate against the second, so the rival comes second. */
    bool is_against_default = rival == &s->plain;
    candidate *candidates[3] = {s->leader};
    size_t count = 1;
    if (is_against_default)
        candidates[count++] = &s->plain;
    size_t reference = count;
    candidates[count++] = &s->subject->reference;

    timings t;
    trial request = {.candidates = candidates, .count = count, .seconds = CONFIRMATION_SECONDS};
    if (!trial_run(s->e, s->subject, request, &t) || s->leader->outcome != RIGHT)
        return false;
    if (rival && !evidence_add(&so_far->evidence, &t))
        return false;
    so_far->over_driver[so_far->count] = timings_ratio(&t, reference, 0);
    if (is_against_default)
        so_far->over_default[so_far->count] = timings_ratio(&t, 1, 0);
    so_far->count++;
    bool is_last = so_far->count == CONFIRMATIONS;
    return !rival || !is_last || evidence_suffices(&so_far->evidence);
}

/* The times of the default and of the leader. */
typedef struct {
    double plain, leader;
} scale;

/* Each candidate was timed against the leader of its day, and a chain of narrow wins overstates the
 * last one. So a time that lay between the default's and the leader's keeps its place between them,
 * on a scale of logarithms, and one beyond either keeps its ratio to that one. */
static double rescale(double seconds, scale from, scale to)
{
    double place = 0; /* 0 at the default, and 1 at the leader */
    if (from.leader < from.plain)
        place = log(from.plain / seconds) / log(from.plain / from.leader);
    place = fmax(fmin(place, 1), 0);
    return seconds * pow(to.leader / from.leader, place) * pow(to.plain / from.plain, 1 - place);
}

double confirm_settle(search *s, confirmation *done)
{
    double over_driver = quantile(done->over_driver, done->count, 0.5);
    double over_default = quantile(done->over_default, done->count, 0.5);
    scale searched = {s->plain.seconds, s->leader->seconds};
    s->leader->seconds = s->subject->reference.seconds / over_driver;
    if (over_default > 0)
        s->plain.seconds = s->leader->seconds * over_default;
    scale confirmed = {s->plain.seconds, s->leader->seconds};
    for (size_t i = 0; i < s->tried.count; i++) {
        candidate *c = &s->tried.entries[i].candidate;
        if (c->seconds > 0)
            c->seconds = rescale(c->seconds, searched, confirmed);
    }
    return over_driver;
}

double confirm_cost(const search *s)
{
    return CONFIRMATIONS * (s->subject->setup_seconds + s->leaders_trial_seconds);
}
