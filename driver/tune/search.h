/* The search for one kernel's fastest build. It changes one choice at a time, and keeps each change
 * that helps, until none does. */
#ifndef TUNE_SEARCH_H
#define TUNE_SEARCH_H

#include "base/index.h"
#include "devices/json.h"
#include "tune/space.h"

enum { CONFIRMATIONS = 3 };

typedef struct search {
    experiment *e;
    subject *subject;
    space space;
    size_t *point; /* of the leader */
    candidate plain, best;
    candidate *leader; /* one of those two, or the reference */
    /* Why no build of ours can be trusted for the driver's own bits, or NULL. With a reason, only
     * the group size is searched. */
    const char *why_drivers_code;
    size_t next_move, moves_without_gain;
    clp_index seen;       /* candidates, by description and by identity */
    json_t *tried;        /* their reports */
    json_t *earlier;      /* those of the search that this one resumes */
    double setup_seconds; /* for a new worker to load the launches and run the reference */
    double trial_seconds; /* that the last one took */
    bool is_quiet;
    void (*on_progress)(struct search *s);

    /* The leader's speed over each, in each fresh process so far. */
    double over_default[CONFIRMATIONS], over_driver[CONFIRMATIONS];
    size_t confirmations;
    evidence evidence;
} search;

/* search.c. Compiles the default candidate. False, with `why`, where there can be no search. */
bool search_prepare(search *s, clp_buf *why);
/* Measures the reference and the default, once the subject is fitted. It fails likewise. */
bool search_begin(search *s, clp_buf *why);
/* Tries all facts at once, since some help only together. */
void search_try_facts(search *s);
/* Goes on until it is complete, or until `deadline` on clp_os_seconds. */
void search_run(search *s, double deadline);
bool search_is_complete(const search *s);
/* Drops each fact that gains nothing, and the copy too if the driver's code does as well. */
void search_simplify(search *s, double deadline);
/* Times the leader's choices with all facts, compiled as under a tolerance. Gives the speed over
 * `rival`, or 1 if it is not faster, and sets the largest difference of a float. */
double search_try_tolerance(search *s, candidate *rival, double *difference);
void search_free(search *s);

/* confirm.c. Times the leader once more. Stop the worker first, so that it is a fresh process.
 * False when the leader fails or does not beat `rival`, which may be NULL. */
bool confirm_once(search *s, const candidate *rival);
/* Puts all times on the scale of the confirmations. Gives the speed over the driver's build. */
double confirm_settle(search *s);
/* What CONFIRMATIONS of them would take. */
double confirm_cost(const search *s);

#endif
