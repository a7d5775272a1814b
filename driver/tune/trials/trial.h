/* A trial builds some candidates, checks their results against the reference's, and times them in
 * turns. This is the side that asks for one. The runner does the work: see runner.h. */
#ifndef TUNE_TRIAL_H
#define TUNE_TRIAL_H

#include "tune/trials/experiment.h"
#include "tune/trials/statistics.h"

typedef struct {
    /* The first is the one on trial. The others are known to be right, and are its rivals. */
    candidate *const *candidates;
    size_t count;
    double seconds; /* to time them for */
    bool is_race;   /* as for timings_are_enough */
} trial;

/* Gives the first candidate its outcome, its note and its build time. Returns whether the
 * candidates were timed, which they also are when the first is INEXACT. */
bool trial_run(experiment *e, subject *s, trial request, timings *t);
/* The same for one candidate alone, which is checked and not timed. */
bool trial_check(experiment *e, subject *s, candidate *c);
/* Sets the candidate's time and spread from those of number `index` in the trial. */
void trial_take_times(const timings *t, size_t index, candidate *c);

/* Starts the runner unless it runs. The first one tells the experiment of its device. */
bool runner_start(experiment *e, clp_buf *why);
/* Starts the spares that the confirmations lack, without waiting for them. runner_start takes a
 * spare if there is one. */
void runner_add_spares(experiment *e);
void runner_drop_spares(experiment *e);
/* How many seconds the confirmations would have to wait for their runners. */
double runner_spares_delay(const experiment *e);
/* The next trial then has a fresh process. */
void runner_stop(experiment *e);

#endif
