/* What a trial's times say. Rounds are compared pair by pair, since a machine's speed drifts. */
#ifndef TUNE_STATISTICS_H
#define TUNE_STATISTICS_H

#include "tune/candidate.h"

enum { MOST_ROUNDS = 101, MOST_ENTRANTS = 17 };
/* A launch of this many seconds evens out noise by itself, and is repeated less. */
#define LONG_LAUNCH 0.2

/* Times of each entrant's launches, which were taken in turns. */
typedef struct {
    size_t rounds;
    double seconds[MOST_ENTRANTS][MOST_ROUNDS];
} timings;

void timings_summarise(const timings *t, size_t entrant, candidate *c);
/* The median over the rounds of one entrant's time divided by another's. */
double timings_ratio(const timings *t, size_t entrant, size_t other);
/* Whether it is faster by more than noise explains. */
bool timings_beats(const timings *t, size_t entrant, size_t other);
/* For two entrants or more. A race asks only whether the first beats the second. */
bool timings_are_enough(const timings *t, bool is_race, bool has_time_left);

/* That the first entrant beats the second, from several trials. */
typedef struct {
    double wins, rounds;
    bool has_doubt; /* one of them would not do by itself */
} evidence;

/* False when the first was not ahead in this trial. */
bool evidence_add(evidence *e, const timings *t);
bool evidence_suffices(const evidence *e);

#endif
