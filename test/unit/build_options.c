#include "source/build_options.h"
#include "unit.h"

static bool serves(const char *built, const char *wanted)
{
    clp_list have = {0}, want = {0};
    clp_buf error = {0};
    assert_true(clp_options_parse(built, &have, &error) &&
                clp_options_parse(wanted, &want, &error));
    clp_list unmet = {0};
    clp_options_unmet(&want, &have, &unmet);
    bool result = !unmet.count;
    clp_list_free(&unmet);
    clp_list_free(&have);
    clp_list_free(&want);
    return result;
}

TEST(spelling_and_order_do_not_matter)
{
    assert_true(serves("-DA=1 -DB=2", "  -D B=2\t-DA"));
    assert_true(serves("-DA=2", "-DA=1 -DA=2"));
    assert_true(serves("-DA=1", NULL));
}

TEST(warnings_folders_and_permissions_do_not_matter)
{
    assert_true(serves("", "-w -Werror -I \"a b\" -cl-mad-enable -cl-fast-relaxed-math"));
}

TEST(anything_else_must_match)
{
    assert_false(serves("-DA=1", "-DA=2"));
    assert_false(serves("-DA=1", "-UA"));
    assert_false(serves("-DAB=1", "-DA"));
    assert_false(serves("-cl-std=CL1.2", "-cl-std=CL2.0"));
    assert_false(serves("", "-cl-single-precision-constant"));
    assert_false(serves("", "-a-vendors-flag"));
}

TEST(quotes_survive_a_round_trip)
{
    const char *text = "-DA=\"1 + 2\" -DB=\\\"s\\\" -I \"a b\" -w";
    clp_list options = {0};
    clp_buf again = {0};
    assert_true(clp_options_parse(text, &options, &again));
    assert_string_equal(options.items[0], "-DA=1 + 2");
    assert_string_equal(options.items[1], "-DB=\"s\"");
    clp_options_format(&options, &again);
    assert_string_equal(again.data, text);
    clp_list_free(&options);
    clp_buf_free(&again);
}

static void assert_reads(clp_quoting quoting, const char *text, const char *option)
{
    clp_list options = {0};
    clp_buf error = {0};
    assert_true(clp_options_parse_as(quoting, text, &options, &error));
    assert_int_equal(options.count, 1);
    assert_string_equal(options.items[0], option);
    clp_list_free(&options);
}

TEST(drivers_differ_in_escapes)
{
    assert_reads(CLP_QUOTES_USUAL, "-DS='\\\\'", "-DS='\\\\'");
    assert_reads(CLP_QUOTES_FULL_ESCAPES, "-DS='\\\\'", "-DS='\\'");
    assert_reads(CLP_QUOTES_FULL_ESCAPES, "-DS=\"a b", "-DS=a b");
    assert_reads(CLP_QUOTES_NO_ESCAPES, "-DS=\\\"a\\\"", "-DS=\\a\\");
    assert_reads(CLP_QUOTES_USUAL, "-x  spir", "-x spir");
}

TEST(no_row_hides_another)
{
    for (size_t i = 0; i < CLP_BUILD_OPTION_COUNT; i++)
        assert_ptr_equal(clp_option_find(CLP_BUILD_OPTIONS[i].name), &CLP_BUILD_OPTIONS[i]);
    assert_true(clp_option_find("-Wp,-include,a.h")->may_read_files);
    assert_false(clp_option_find("-Werror")->may_read_files);
    assert_int_equal(clp_option_find("-cl-mad-enabled")->use, CLP_IS_REFUSED);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_row_hides_another),
        cmocka_unit_test(drivers_differ_in_escapes),
        cmocka_unit_test(spelling_and_order_do_not_matter),
        cmocka_unit_test(warnings_folders_and_permissions_do_not_matter),
        cmocka_unit_test(anything_else_must_match),
        cmocka_unit_test(quotes_survive_a_round_trip)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
