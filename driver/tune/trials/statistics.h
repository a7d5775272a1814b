/* Decides from noisy times whether one candidate is faster than another.
 *
 * A trial launches its candidates in turn, round after round. A machine's speed drifts, so times
 * are compared only within a round, and the rounds then vote. Candidates are numbered as in the
 * trial. */
#ifndef TUNE_STATISTICS_H
#define TUNE_STATISTICS_H

#include <stdbool.h>
#include <stddef.h>

enum { MOST_ROUNDS = 101, MOST_COMPARED = 17 };
/* A launch of this many seconds evens out noise by itself, and is repeated less. */
#define LONG_LAUNCH 0.2

typedef struct {
    size_t rounds;
    double seconds[MOST_COMPARED][MOST_ROUNDS]; /* by candidate, and then by round */
} timings;

typedef struct {
    double median; /* in seconds; never 0 */
    double spread; /* the interquartile range over the median */
} timing_summary;

/* These three need at least one round. */
timing_summary timings_summarise(const timings *t, size_t one);
/* The median over the rounds of one candidate's time divided by the other's. */
double timings_ratio(const timings *t, size_t one, size_t other);
/* Whether `one` is faster than `other` by more than noise explains. */
bool timings_beats(const timings *t, size_t one, size_t other);

/* Whether the trial may stop, judged by candidates 0 and 1. A race asks only whether 0 beats 1, and
 * stops as soon as that is clear. Any other trial uses all its time, to get exact figures. */
bool timings_are_enough(const timings *t, bool is_race, bool has_time_left);

/* What several trials together say for candidate 0 beating candidate 1. It starts as zeros. */
typedef struct {
    double wins, rounds;
    bool has_doubt; /* one of the trials does not show it by itself */
} evidence;

/* False when candidate 0 was not ahead in this trial. */
bool evidence_add(evidence *e, const timings *t);
bool evidence_suffices(const evidence *e);

#endif
