/* What a trial's times say. Rounds are compared pair by pair, since a machine's speed drifts. */
#include "tune/experiment.h"

#include <math.h>
#include <string.h>

/* Two builds of the same code differ by this much from where they lie in memory. */
#define SMALLEST_GAIN 1.03

void timings_summarise(const timings *t, size_t entrant, candidate *c)
{
    double sorted[MOST_ROUNDS];
    memcpy(sorted, t->seconds[entrant], sizeof sorted);
    c->seconds = fmax(quantile(sorted, t->rounds, 0.5), 1e-9);
    c->spread =
        (quantile(sorted, t->rounds, 0.75) - quantile(sorted, t->rounds, 0.25)) / c->seconds;
}

double timings_ratio(const timings *t, size_t entrant, size_t other)
{
    double ratios[MOST_ROUNDS];
    for (size_t i = 0; i < t->rounds; i++)
        ratios[i] = fmax(t->seconds[entrant][i], 1e-9) / fmax(t->seconds[other][i], 1e-9);
    return quantile(ratios, t->rounds, 0.5);
}

/* A sign test: among equals, the wins are 2.5 standard deviations above half once in 160 times. */
bool timings_beats(const timings *t, size_t entrant, size_t other)
{
    double wins = 0, rounds = (double)t->rounds;
    for (size_t i = 0; i < t->rounds; i++)
        wins += t->seconds[entrant][i] < t->seconds[other][i];
    return wins >= rounds / 2 + 1.25 * sqrt(rounds) &&
           timings_ratio(t, other, entrant) >= SMALLEST_GAIN;
}
