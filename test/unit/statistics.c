#include "tune/trials/statistics.h"
#include "common/quantile.h"
#include "unit.h"

#include <math.h>

#define SHORT 1e-4 /* seconds of a launch */
#define assert_near(got, wanted) assert_true(fabs((got) - (wanted)) <= 1e-9 * fabs(wanted))

static void add_rounds(timings *t, size_t count, double first, double second)
{
    for (size_t i = 0; i < count; i++, t->rounds++) {
        t->seconds[0][t->rounds] = first;
        t->seconds[1][t->rounds] = second;
    }
}

static timings steady(size_t rounds, double first, double second)
{
    timings t = {0};
    add_rounds(&t, rounds, first, second);
    return t;
}

/* The first candidate is 10% faster in its wins, and 10% slower in its losses. */
static timings close_run(size_t wins, size_t losses)
{
    timings t = steady(wins, SHORT, 1.1 * SHORT);
    add_rounds(&t, losses, 1.1 * SHORT, SHORT);
    return t;
}

TEST(quantiles_are_values_of_the_sample)
{
    double values[] = {50, 10, 40, 20, 30};
    assert_near(quantile(values, 5, 0), 10.0);
    assert_near(quantile(values, 5, 0.25), 20.0);
    assert_near(quantile(values, 5, 0.5), 30.0);
    assert_near(quantile(values, 5, 1), 50.0);
    assert_near(quantile(values, 1, 0.5), 10.0);
}

TEST(a_summary_ignores_an_outlier)
{
    timings t = {.rounds = 5, .seconds = {{4, 1000, 2, 3, 5}}};
    timing_summary summary = timings_summarise(&t, 0);
    assert_near(summary.median, 4.0);
    assert_near(summary.spread, (5.0 - 3) / 4);
    assert_near(t.seconds[0][1], 1000.0); /* the rounds keep their order */
}

TEST(a_ratio_pairs_the_rounds_of_a_drifting_machine)
{
    timings t = {.rounds = 3, .seconds = {{1, 10, 50}, {2, 5, 100}}};
    assert_near(timings_ratio(&t, 0, 1), 0.5); /* where the medians' ratio is 2 */
    assert_near(timings_ratio(&t, 1, 0), 2.0);
}

TEST(times_of_zero_give_numbers)
{
    timings t = steady(9, 0, 0);
    assert_true(timings_summarise(&t, 0).median > 0);
    assert_near(timings_ratio(&t, 0, 1), 1.0);
    assert_false(timings_beats(&t, 0, 1));
}

TEST(a_wide_gap_needs_fewer_rounds_the_longer_a_launch_is)
{
    const struct {
        double seconds;
        size_t rounds;
    } cases[] = {{SHORT, 7}, {0.02, 3}, {LONG_LAUNCH, 1}};
    for (size_t i = 0; i < 3; i++) {
        timings t = steady(cases[i].rounds - 1, cases[i].seconds / 2, cases[i].seconds);
        assert_false(timings_are_enough(&t, true, true));
        add_rounds(&t, 1, cases[i].seconds / 2, cases[i].seconds);
        assert_true(timings_are_enough(&t, true, true));
        assert_true(timings_beats(&t, 0, 1));
        assert_false(timings_beats(&t, 1, 0));
    }
}

/* Of 100 tosses, 63 heads lie 2.6 standard deviations above half, and 62 lie 2.4 above. */
TEST(a_narrow_gap_must_pass_the_sign_test)
{
    timings enough = close_run(63, 37), too_few = close_run(62, 38);
    assert_true(timings_beats(&enough, 0, 1));
    assert_false(timings_beats(&too_few, 0, 1));
}

TEST(a_gain_that_memory_layout_could_explain_does_not_count)
{
    timings slight = steady(MOST_ROUNDS, SHORT, 1.02 * SHORT);
    timings real = steady(MOST_ROUNDS, SHORT, 1.04 * SHORT);
    assert_false(timings_beats(&slight, 0, 1));
    assert_true(timings_beats(&real, 0, 1));
}

static double noisy(double seconds, uint64_t *random)
{
    *random = *random * 6364136223846793005U + 1442695040888963407U;
    return seconds * (1 + 0.3 * (double)(*random >> 40) / (1 << 24));
}

/* How many of 1,000 races the first candidate wins, when each time is off by up to 30%. */
static int races_won(double speed)
{
    uint64_t random = 1;
    int won = 0;
    for (int race = 0; race < 1000; race++) {
        timings t = {0};
        while (!timings_are_enough(&t, true, true)) {
            double first = noisy(SHORT / speed, &random);
            add_rounds(&t, 1, first, noisy(SHORT, &random));
        }
        if (timings_beats(&t, 0, 1))
            won++;
    }
    return won;
}

TEST(races_seldom_crown_an_equal_and_seldom_miss_a_gain)
{
    assert_in_range(races_won(1), 0, 10);
    assert_in_range(races_won(1.2), 980, 1000);
    assert_int_equal(races_won(0.9), 0);
}

TEST(only_a_race_stops_while_there_is_time)
{
    timings losing = close_run(0, 7);
    assert_true(timings_are_enough(&losing, true, true));
    assert_false(timings_are_enough(&losing, false, true));
    timings full = close_run(MOST_ROUNDS, 0);
    assert_true(timings_are_enough(&full, false, true));
}

TEST(a_close_call_gets_nine_rounds_even_past_its_time)
{
    timings eight = close_run(8, 0), nine = close_run(9, 0);
    assert_false(timings_are_enough(&eight, true, false));
    assert_true(timings_are_enough(&nine, true, false));
    assert_false(timings_are_enough(&nine, true, true));
}

TEST(doubtful_trials_add_up)
{
    evidence e = {0};
    timings doubtful = close_run(7, 2);
    assert_false(timings_beats(&doubtful, 0, 1));
    assert_true(evidence_add(&e, &doubtful));
    assert_false(evidence_suffices(&e));
    assert_true(evidence_add(&e, &doubtful));
    assert_true(evidence_add(&e, &doubtful));
    assert_true(evidence_suffices(&e));
}

TEST(clear_trials_suffice_and_a_lost_one_refutes)
{
    evidence e = {0};
    timings clear = steady(1, LONG_LAUNCH, 2 * LONG_LAUNCH), lost = close_run(4, 5);
    assert_true(evidence_add(&e, &clear));
    assert_true(evidence_suffices(&e));
    assert_false(evidence_add(&e, &lost));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(quantiles_are_values_of_the_sample),
        cmocka_unit_test(a_summary_ignores_an_outlier),
        cmocka_unit_test(a_ratio_pairs_the_rounds_of_a_drifting_machine),
        cmocka_unit_test(times_of_zero_give_numbers),
        cmocka_unit_test(a_wide_gap_needs_fewer_rounds_the_longer_a_launch_is),
        cmocka_unit_test(a_narrow_gap_must_pass_the_sign_test),
        cmocka_unit_test(a_gain_that_memory_layout_could_explain_does_not_count),
        cmocka_unit_test(races_seldom_crown_an_equal_and_seldom_miss_a_gain),
        cmocka_unit_test(only_a_race_stops_while_there_is_time),
        cmocka_unit_test(a_close_call_gets_nine_rounds_even_past_its_time),
        cmocka_unit_test(doubtful_trials_add_up),
        cmocka_unit_test(clear_trials_suffice_and_a_lost_one_refutes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
