/* The best of many looks good by luck, so it must win again in each of several fresh processes. */
#include "launch/launcher.h"
#include "tune/search.h"

#include <math.h>

#define CONFIRMATION_SECONDS 0.3

bool confirm_once(search *s, const candidate *rival)
{
    /* The first two decide how many rounds there are. Only a typed kernel is held to the default.
     */
    candidate *reference = &s->subject->reference;
    bool has_default = rival == &s->plain;
    candidate *entrants[] = {s->leader, has_default ? &s->plain : reference, reference};
    timings t;
    if (!trial_run(s->e, s->subject,
                   (trial){entrants, 2 + has_default, CONFIRMATION_SECONDS, false}, &t) ||
        s->leader->outcome != RIGHT || (rival && !evidence_add(&s->evidence, &t)))
        return false;
    s->over_driver[s->confirmations] = timings_ratio(&t, 1 + has_default, 0);
    s->over_default[s->confirmations++] = has_default ? timings_ratio(&t, 1, 0) : 0;
    return !rival || s->confirmations < CONFIRMATIONS || evidence_suffices(&s->evidence);
}

static void set_seconds(json_t *row, double seconds)
{
    json_object_set_new(row, "kernel_seconds", json_real(seconds));
}

/* A chain of narrow wins overstates the last one. So what lay between the default and the leader
 * keeps its place between them, and what is slower keeps its distance from the default. */
double confirm_settle(search *s)
{
    double over_driver = quantile(s->over_driver, s->confirmations, 0.5);
    double over_default = quantile(s->over_default, s->confirmations, 0.5);
    double claimed = s->leader->seconds, plain = s->plain.seconds;
    s->leader->seconds = s->subject->reference.seconds / over_driver;
    if (over_default > 0)
        s->plain.seconds = s->leader->seconds * over_default;
    for (size_t i = 0; i < json_array_size(s->tried); i++) {
        json_t *row = json_array_get(s->tried, i);
        double seconds = json_number_value(json_object_get(row, "kernel_seconds"));
        if (seconds <= 0)
            continue;
        double way =
            claimed < plain ? fmax(fmin(log(plain / seconds) / log(plain / claimed), 1), 0) : 0;
        set_seconds(row, seconds * pow(s->leader->seconds / claimed, way) *
                             pow(s->plain.seconds / plain, 1 - way));
    }
    return over_driver;
}

double confirm_cost(const search *s)
{
    return CONFIRMATIONS * (s->setup_seconds + s->trial_seconds);
}
