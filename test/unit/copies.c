/* The launches that a coarsened or aligned copy takes, and how a file stores such a copy. */
#include "format/tuned.h"
#include "unit.h"

static clp_range range_of(size_t x, size_t y, size_t group_x)
{
    clp_range range;
    const size_t *local = group_x ? (size_t[]){group_x, 1} : NULL;
    assert_true(clp_range_of(2, (size_t[]){5, 7}, (size_t[]){x, y}, local, &range));
    return range;
}

static bool fits(const clp_copy *copy, clp_range range)
{
    return clp_copy_fits_range(copy, &range);
}

TEST(a_coarsened_copy_takes_only_launches_that_it_divides_into_whole_groups)
{
    clp_copy copy = {.change.coarsening = {4, 3, 1}};
    assert_true(fits(&copy, range_of(64, 9, 16)));
    assert_true(fits(&copy, range_of(4, 3, 0)));
    assert_false(fits(&copy, range_of(66, 9, 0)));
    assert_false(fits(&copy, range_of(64, 8, 0)));
    assert_false(fits(&copy, range_of(64, 9, 32)));

    copy.change = (clp_launch_change){.coarsening = {4, 3, 1}, .group = {8, 3, 1}};
    assert_true(fits(&copy, range_of(64, 9, 32)));
    assert_false(fits(&copy, range_of(64, 6, 32)));

    copy.change = (clp_launch_change){.coarsening = {1, 1, 2}};
    assert_false(fits(&copy, range_of(64, 9, 0)));
}

TEST(coarsening_divides_the_global_size_and_nothing_else)
{
    clp_range range = range_of(64, 9, 16), wanted = range_of(16, 3, 16);
    clp_launch_change_apply(&(clp_launch_change){.coarsening = {4, 3, 1}}, &range);
    assert_int_equal(clp_range_agreement(&range, &wanted), CLP_STEADY_RANGE);
}

TEST(a_group_shrinks_to_the_next_size_that_fills_the_range)
{
    clp_range range = range_of(24, 1, 16);
    clp_range_shrink_group(&range);
    assert_int_equal(range.local[0], 12);
    range = range_of(7, 1, 64);
    clp_range_shrink_group(&range);
    assert_int_equal(range.local[0], 7);
}

TEST(an_aligned_copy_takes_no_launch_of_less_or_unknown_alignment)
{
    clp_copy copy = {.guard.alignment = 16};
    clp_launch launch = {.range = range_of(8, 8, 0)};
    assert_false(clp_copy_fits_launch(&copy, &launch));
    for (launch.alignment = 1; launch.alignment <= 128; launch.alignment *= 2)
        assert_int_equal(clp_copy_fits_launch(&copy, &launch), launch.alignment >= 16);
}

/* Writes and reads the copy, and returns the version of its file. */
static uint64_t version_that_keeps(clp_copy copy)
{
    copy.bundle = clp_span_of("code");
    copy.guard.launch.range = range_of(8, 8, 0);
    clp_tuned written = {.kernel = clp_span_of("k"), .copies = &copy, .count = 1}, read;
    clp_buf file = {0}, error = {0};
    clp_tuned_write(&written, &file);
    assert_true(clp_tuned_read(clp_buf_span(&file), &read, &error));
    assert_memory_equal(&read.copies[0].change, &copy.change, sizeof copy.change);
    assert_int_equal(read.copies[0].guard.alignment, copy.guard.alignment);
    uint64_t version = clp_records_version(clp_buf_span(&file));
    clp_tuned_free(&read);
    clp_buf_free(&file);
    return version;
}

TEST(only_a_file_that_an_old_reader_would_misread_has_version_2)
{
    assert_int_equal(version_that_keeps((clp_copy){.change.group = {4, 2, 1}}), 1);
    assert_int_equal(version_that_keeps((clp_copy){.change.coarsening = {4, 2, 1}}), 2);
    assert_int_equal(version_that_keeps((clp_copy){.guard.alignment = 16}), 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_coarsened_copy_takes_only_launches_that_it_divides_into_whole_groups),
        cmocka_unit_test(coarsening_divides_the_global_size_and_nothing_else),
        cmocka_unit_test(a_group_shrinks_to_the_next_size_that_fills_the_range),
        cmocka_unit_test(an_aligned_copy_takes_no_launch_of_less_or_unknown_alignment),
        cmocka_unit_test(only_a_file_that_an_old_reader_would_misread_has_version_2),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
