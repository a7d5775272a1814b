/* The search for one kernel's fastest candidate.
 *
 * The fastest so far is the leader. The search makes one move of space.h at a time, races that
 * candidate against the leader, and keeps the move if it wins. It goes round the moves until a
 * whole round has brought no gain. A caller goes through search_prepare, experiment_fit,
 * search_begin, search_start and search_run, and then has confirm.h check the leader. */
#ifndef TUNE_SEARCH_H
#define TUNE_SEARCH_H

#include "tune/search/history.h"
#include "tune/search/space.h"

/* How long two candidates are timed for, unless the result is clear sooner. */
#define SEARCH_TRIAL_SECONDS 0.2

typedef struct {
    /* The caller sets these, and may add the axes of --vary to `space`. */
    experiment *e;
    subject *subject;
    bool has_loose_maths; /* --fast-math */
    bool is_quiet;        /* it prints no line for each candidate */
    /* Optional. Called with `user` after each candidate is judged, once `tried` has caught up with
     * `resumed`. */
    void (*on_progress)(void *user);
    void *user;
    history resumed; /* what an earlier run of this search measured, which is not measured again */

    space space;
    candidate plain;   /* the default: no facts, no change, and the user's own options */
    candidate best;    /* the last one that beat a leader */
    candidate *leader; /* one of those two, or the subject's reference */
    size_t *point;     /* the leader's choices; NULL until search_begin has succeeded */
    /* Why no build of clpipe's can be trusted for the driver's own bits, or NULL. With a reason,
     * only the group size is searched. */
    const char *why_drivers_code;

    size_t next_move; /* counts on past the end of the moves, and wraps when it is used */
    size_t moves_without_gain;
    size_t too_many_copies; /* coarsenings with so many or more are not tried; 0 for no limit */
    struct {
        candidate *items;
        size_t count, capacity;
    } compiled;    /* so that no choices are compiled twice */
    history tried; /* all that were judged, but for the default */

    double trial_seconds;         /* for one more candidate, as a running mean */
    double leaders_trial_seconds; /* that the leader's own took, with its build */
} search;

/* Compiles the default candidate. False, with `why`, where there can be no search. */
bool search_prepare(search *s, clp_buf *why);
/* Measures the reference and the default, and lays out the space. It fails likewise. */
bool search_begin(search *s, clp_buf *why);
bool search_has_begun(const search *s);
/* Tries the best that is known without a search: all facts at once, since some help only together,
 * and then the leap that the space suggests. */
void search_start(search *s);
/* Goes on until it is complete, or until `deadline` on clp_os_seconds. */
void search_run(search *s, double deadline);
bool search_is_complete(const search *s);
/* Drops each fact that gains nothing, and clpipe's code too if the driver's does as well. */
void search_simplify(search *s, double deadline);
/* Appends the candidate's flags and group size, for people. */
void search_describe(const search *s, const candidate *c, clp_buf *out);
void search_free(search *s);

#endif
