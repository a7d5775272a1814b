#include "format/literal.h"
#include "unit.h"

#include <locale.h>

static bool parse(const char *type_name, const char *text, uint64_t *bits)
{
    clp_value_type type;
    assert_true(clp_value_type_parse(clp_span_of(type_name), &type));
    return clp_literal_parse(type.scalar, clp_span_of(text), bits);
}

TEST(numbers_are_read_as_c_reads_them)
{
    static const struct {
        const char *type, *text;
        uint64_t bits;
    } all[] = {{"int", " ( - 5 ) ", 0xfffffffb},
               {"char", "-128", 0x80},
               {"uint", "0XFFu", 255},
               {"uint", "0b101", 5},
               {"long", "017LL", 15},
               {"ulong", "18446744073709551615ul", UINT64_MAX},
               {"long", "-0x80000000", 0x80000000},
               {"long", "-0x7fffffff", 0xffffffff80000001},
               {"long", "-0x80000000L", 0xffffffff80000000},
               {"long", "-2147483648", 0xffffffff80000000},
               {"long", "-020000000000", 0x80000000},
               {"long", "-1u", 0xffffffff},
               {"long", "-0x8000000000000000", 0x8000000000000000},
               {"int", "-0x80000000", 0x80000000},
               {"uint", "-1u", 0xffffffff},
               {"ulong", "-1ul", UINT64_MAX},
               {"float", "-1u", 0x4f800000},
               {"float", "0x1000001000000001", 0x5d800001},
               {"float", "0.1h", 0x3dccc000},
               {"float", "1.5", 0x3fc00000},
               {"float", "15e-1F", 0x3fc00000},
               {"float", "0x.Cp1", 0x3fc00000},
               {"float", "-0", 0},
               {"float", "-0.", 0x80000000},
               {"float", "010", 0x41000000},
               {"float", "010.0", 0x41200000},
               {"half", "1.5h", 0x3e00},
               {"double", "0.1", 0x3fb999999999999a},
               {"double", "0.1f", 0x3fb99999a0000000}};
    for (size_t i = 0; i < CLP_COUNT(all); i++) {
        uint64_t bits;
        assert_true(parse(all[i].type, all[i].text, &bits));
        assert_int_equal(bits, all[i].bits);
    }
}

TEST(other_text_is_refused)
{
    static const char *const integers[] = {"",     "-",    "()",  "(1",      "1 2",
                                           "128",  "-129", "1.0", "1e1",     "0x",
                                           "0x-1", "09",   "1uu", "(1)+(2)", "a"};
    static const char *const reals[] = {".",
                                        "1f",
                                        "1e",
                                        "1e+",
                                        "1,5",
                                        "0x1.8",
                                        "1e39",
                                        "nan",
                                        "inf",
                                        "1.0ff",
                                        "1e99999999999999999999"};
    uint64_t bits;
    for (size_t i = 0; i < CLP_COUNT(integers); i++)
        assert_false(parse("char", integers[i], &bits));
    for (size_t i = 0; i < CLP_COUNT(reals); i++)
        assert_false(parse("float", reals[i], &bits));
}

int main(void)
{
    (void)setlocale(LC_ALL, "German"); /* Windows has it, and its decimal point is a comma */
    const struct CMUnitTest tests[] = {cmocka_unit_test(numbers_are_read_as_c_reads_them),
                                       cmocka_unit_test(other_text_is_refused)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
