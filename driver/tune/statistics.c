#include "tune/statistics.h"

#include "launch/launcher.h"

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

static bool is_long(const timings *t)
{
    return fmax(t->seconds[0][0], t->seconds[1][0]) >= LONG_LAUNCH;
}

static size_t fewest_rounds(const timings *t)
{
    return is_long(t) ? 1 : t->seconds[1][0] >= LONG_LAUNCH / 20 ? 3 : 7;
}

/* A wide gap in every round needs few rounds. */
static bool is_far_ahead(const timings *t, size_t entrant, size_t other)
{
    double gap = is_long(t) && t->rounds >= 3 ? 1.1 : 1.25;
    bool is_ahead = t->rounds >= fewest_rounds(t);
    for (size_t i = 0; i < t->rounds; i++)
        is_ahead &= t->seconds[entrant][i] * gap < t->seconds[other][i];
    return is_ahead;
}

/* A sign test: among equals, the wins are 2.5 standard deviations above half once in 160 times. */
static bool is_no_luck(double wins, double rounds)
{
    return wins >= rounds / 2 + 1.25 * sqrt(rounds);
}

static double wins_of(const timings *t, size_t entrant, size_t other)
{
    double wins = 0;
    for (size_t i = 0; i < t->rounds; i++)
        wins += t->seconds[entrant][i] < t->seconds[other][i];
    return wins;
}

bool timings_beats(const timings *t, size_t entrant, size_t other)
{
    return is_far_ahead(t, entrant, other) ||
           (is_no_luck(wins_of(t, entrant, other), (double)t->rounds) &&
            timings_ratio(t, other, entrant) >= SMALLEST_GAIN);
}

bool evidence_add(evidence *e, const timings *t)
{
    e->wins += wins_of(t, 0, 1);
    e->rounds += (double)t->rounds;
    e->has_doubt |= !timings_beats(t, 0, 1);
    return timings_ratio(t, 1, 0) >= SMALLEST_GAIN;
}

bool evidence_suffices(const evidence *e)
{
    return !e->has_doubt || is_no_luck(e->wins, e->rounds);
}

bool timings_are_enough(const timings *t, bool is_race, bool has_time_left)
{
    if (t->rounds == MOST_ROUNDS)
        return true;
    if (t->rounds < fewest_rounds(t) || (has_time_left && !is_race))
        return false;
    return is_far_ahead(t, 0, 1) || is_far_ahead(t, 1, 0) ||
           (is_race && timings_ratio(t, 1, 0) < 1) ||
           (!has_time_left && t->rounds >= (is_long(t) ? 3 : 9));
}
