/* The best of many looks good by luck, so it must win again in each of several fresh processes. */
#include "tune/search.h"

enum { CONFIRMATIONS = 3 };
#define CONFIRMATION_SECONDS 0.6

bool confirm_best(experiment *e, candidate *best, candidate *plain, candidate *reference,
                  confirmation *out)
{
    double over_default[CONFIRMATIONS], over_driver[CONFIRMATIONS];
    timings t;
    for (size_t i = 0; i < CONFIRMATIONS; i++) {
        if (!trial_run(e, (candidate *[]){best, plain, reference}, 3, CONFIRMATION_SECONDS, &t) ||
            !timings_beats(&t, 0, 1))
            return false;
        over_default[i] = timings_ratio(&t, 1, 0);
        over_driver[i] = timings_ratio(&t, 2, 0);
    }
    *out = (confirmation){quantile(over_default, CONFIRMATIONS, 0.5),
                          quantile(over_driver, CONFIRMATIONS, 0.5)};
    return true;
}

bool confirm_default(experiment *e, candidate *plain, candidate *reference, confirmation *out)
{
    double over_driver[CONFIRMATIONS];
    timings t;
    for (size_t i = 0; i < CONFIRMATIONS; i++) {
        if (!trial_run(e, (candidate *[]){plain, reference}, 2, CONFIRMATION_SECONDS, &t))
            return false;
        over_driver[i] = timings_ratio(&t, 1, 0);
    }
    *out = (confirmation){1, quantile(over_driver, CONFIRMATIONS, 0.5)};
    return true;
}
