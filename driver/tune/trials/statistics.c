#include "tune/trials/statistics.h"

#include "base/assert.h"
#include "common/quantile.h"

#include <math.h>
#include <string.h>

/* Two builds of the same code differ by this much, just from where they lie in memory. */
#define SMALLEST_GAIN 1.03
/* A device's clock may give a short launch no time at all, and nothing can be divided by that. */
#define SHORTEST_TIME 1e-9
/* A gain so large in every round is no noise. Several long launches show a smaller one as surely.
 */
#define WIDE_GAP 1.25
#define WIDE_GAP_OF_LONG_LAUNCHES 1.1
#define MIDDLING_LAUNCH (LONG_LAUNCH / 20)

timing_summary timings_summarise(const timings *t, size_t one)
{
    CLP_ASSERT(one < MOST_COMPARED);
    double sorted[MOST_ROUNDS];
    memcpy(sorted, t->seconds[one], sizeof sorted);
    double median = fmax(quantile(sorted, t->rounds, 0.5), SHORTEST_TIME);
    double range = quantile(sorted, t->rounds, 0.75) - quantile(sorted, t->rounds, 0.25);
    return (timing_summary){median, range / median};
}

double timings_ratio(const timings *t, size_t one, size_t other)
{
    CLP_ASSERT(one < MOST_COMPARED && other < MOST_COMPARED && t->rounds <= MOST_ROUNDS);
    double ratios[MOST_ROUNDS];
    for (size_t i = 0; i < t->rounds; i++)
        ratios[i] =
            fmax(t->seconds[one][i], SHORTEST_TIME) / fmax(t->seconds[other][i], SHORTEST_TIME);
    return quantile(ratios, t->rounds, 0.5);
}

static bool has_long_launches(const timings *t)
{
    return fmax(t->seconds[0][0], t->seconds[1][0]) >= LONG_LAUNCH;
}

/* The shorter a launch is, the noisier its time, and the cheaper another round. */
static size_t fewest_rounds(const timings *t)
{
    if (has_long_launches(t))
        return 1;
    return t->seconds[1][0] >= MIDDLING_LAUNCH ? 3 : 7;
}

/* Whether `one` wins every round by a wide gap, which needs few rounds to be believed. */
static bool is_far_ahead(const timings *t, size_t one, size_t other)
{
    if (t->rounds < fewest_rounds(t))
        return false;
    double gap = has_long_launches(t) && t->rounds >= 3 ? WIDE_GAP_OF_LONG_LAUNCHES : WIDE_GAP;
    for (size_t i = 0; i < t->rounds; i++)
        if (t->seconds[one][i] * gap >= t->seconds[other][i])
            return false;
    return true;
}

/* A sign test. Between equals, each round is the toss of a coin, so the wins have a standard
 * deviation of sqrt(rounds) / 2. They lie 2.5 of those above half in one trial of 160. */
static bool is_no_luck(double wins, double rounds)
{
    return wins >= rounds / 2 + 2.5 * (sqrt(rounds) / 2);
}

static double wins_of(const timings *t, size_t one, size_t other)
{
    double wins = 0;
    for (size_t i = 0; i < t->rounds; i++)
        if (t->seconds[one][i] < t->seconds[other][i])
            wins++;
    return wins;
}

bool timings_beats(const timings *t, size_t one, size_t other)
{
    if (is_far_ahead(t, one, other))
        return true;
    return is_no_luck(wins_of(t, one, other), (double)t->rounds) &&
           timings_ratio(t, other, one) >= SMALLEST_GAIN;
}

bool timings_are_enough(const timings *t, bool is_race, bool has_time_left)
{
    if (t->rounds == MOST_ROUNDS)
        return true;
    if (t->rounds < fewest_rounds(t) || (has_time_left && !is_race))
        return false;
    if (is_far_ahead(t, 0, 1) || is_far_ahead(t, 1, 0))
        return true;
    bool has_lost_race = is_race && timings_ratio(t, 1, 0) < 1;
    size_t rounds_for_close_call = has_long_launches(t) ? 3 : 9;
    return has_lost_race || (!has_time_left && t->rounds >= rounds_for_close_call);
}

bool evidence_add(evidence *e, const timings *t)
{
    e->wins += wins_of(t, 0, 1);
    e->rounds += (double)t->rounds;
    if (!timings_beats(t, 0, 1))
        e->has_doubt = true;
    return timings_ratio(t, 1, 0) >= SMALLEST_GAIN;
}

bool evidence_suffices(const evidence *e)
{
    return !e->has_doubt || is_no_luck(e->wins, e->rounds);
}
