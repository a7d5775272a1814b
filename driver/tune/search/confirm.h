/* The best of many candidates looks better than it is, by luck. So a search's leader must win again
 * in each of several fresh processes, and its reported speed comes from those trials alone. */
#ifndef TUNE_CONFIRM_H
#define TUNE_CONFIRM_H

#include "tune/search/search.h"
#include "tune/trials/statistics.h"

/* It starts as zeros. */
typedef struct {
    size_t count;
    /* The leader's speed over each, in each process so far. The second is 0 where not measured. */
    double over_driver[CONFIRMATIONS], over_default[CONFIRMATIONS];
    evidence evidence;
} confirmation;

/* Times the leader once more. Call runner_stop first, so that the process is fresh.
 *
 * `rival` is the search's default, the subject's reference, or NULL to only measure. False when the
 * leader fails or does not beat the rival. */
bool confirm_once(search *s, const candidate *rival, confirmation *so_far);
/* Puts the search's times on the scale of the confirmations. Gives the leader's speed over the
 * driver's build. */
double confirm_settle(search *s, confirmation *done);
/* How many seconds all the confirmations would take, once the runners have started. */
double confirm_cost(const search *s);

#endif
