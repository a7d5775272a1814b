#include "source/flatten.h"
#include "base/strings.h"
#include "os/os.h"
#include "source/build_options.h"
#include "unit.h"

#include <stdlib.h>
#include <unistd.h>

static clp_buf out, reason;
static clp_flattening how;

static void put(const char *path, const char *text)
{
    assert_int_equal(clp_os_write(path, clp_span_of(text), CLP_WRITE_OUTPUT), 0);
}

static bool flatten(const char *text, const char *options)
{
    clp_list list = {0};
    clp_buf_free(&out);
    clp_buf_free(&reason);
    assert_true(clp_options_parse(options, &list, &reason));
    how = (clp_flattening){.options = &list};
    bool ok = clp_flatten(&how, NULL, clp_span_of(text), &out, &reason);
    clp_list_free(&list);
    return ok;
}

TEST(nested_headers_come_in)
{
    put("inc/a.h", "#include \"b.h\"\nfrom_a\n");
    put("inc/b.h", "from_b");
    assert_true(flatten("# /* */ include <a.h>\n// #include \"no.h\"\n", "-I inc"));
    assert_has(out.data, "from_a");
    assert_has(out.data, "from_b");
    assert_false(how.is_open || how.is_ambiguous);
}

TEST(a_macro_names_a_header_only_when_that_is_certain)
{
    put("m.h", "from_m\n");
    assert_true(flatten("#include NAME\n", "-DNAME=\\\"m.h\\\""));
    assert_has(out.data, "from_m");
    assert_true(flatten("#include S(AT/m.h)\n", "-DAT=. -DQ(x)=#x -DS(x)=Q(x)"));
    assert_has(out.data, "from_m");
    static const char *const unsure[] = {
        "#define NAME(x, y) #x\n#include NAME(m.h, 1)\n",
        "#if A\n#define N \"m.h\"\n#else\n#define N \"n.h\"\n#endif\n#include N\n",
        "#if A\n#define m n\n#endif\n#define N <m.h>\n#include N\n",
        "#undef AT\n#define N <AT/m.h>\n#include N\n"};
    for (size_t i = 0; i < CLP_COUNT(unsure); i++)
        assert_true(flatten(unsure[i], "-DAT=.") && how.is_open);
}

TEST(a_name_in_two_folders_is_ambiguous)
{
    put("twice.h", "1\n");
    put("inc/twice.h", "2\n");
    assert_true(flatten("#include \"twice.h\"\n", "-Iinc"));
    assert_true(how.is_ambiguous);
}

TEST(a_missing_header_is_a_doubt_unless_it_may_be_skipped)
{
    assert_true(flatten("#ifdef HOST\n#include <missing.h>\n#endif\n", ""));
    assert_false(how.is_open);
    assert_true(flatten("#include <missing.h>\n", ""));
    assert_true(how.is_open);
}

TEST(a_guard_that_is_defined_already_hides_what_it_includes)
{
    put("outer.h", "#ifndef OUTER\n#define OUTER\n#include \"inner.h\"\n#endif\n");
    put("inner.h", "#ifndef INNER\n#define INNER\n#endif\n");
    assert_true(flatten("#include \"outer.h\"\n#include \"inner.h\"\n", "-DOUTER"));
    assert_null(strstr(out.data, "#error"));
}

TEST(comments_end_where_the_compiler_ends_them)
{
    static const char *const hidden[] = {"/*/\n#include <no.h>\n*/", "// \\\n#include <no.h>\n",
                                         "/* * /\n#include <no.h>\n*/"};
    static const char *const seen[] = {"/**/\n#include <no.h>\n", "/* *\\\n/\n#include <no.h>\n",
                                       "\"/*\"\n#include <no.h>\n"};
    for (size_t i = 0; i < CLP_COUNT(hidden); i++) {
        assert_true(flatten(hidden[i], "") && !how.has_include);
        assert_true(flatten(seen[i], "") && how.has_include);
    }
    assert_false(flatten("?\?=include <no.h>", ""));
    assert_has(reason.data, "trigraph");
}

TEST(cycles_end)
{
    put("guarded.h", "#ifndef G\n#define G\n#include \"guarded.h\"\n#endif\n");
    assert_true(flatten("#include \"guarded.h\"\n", ""));
    put("cycle.h", "#include \"cycle.h\"\n");
    assert_false(flatten("#include \"cycle.h\"\n", ""));
    assert_has(reason.data, "nest more than");
}

int main(void)
{
    if (clp_os_make_folders("flatten_files/inc", false) || chdir("flatten_files"))
        return 1;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nested_headers_come_in),
        cmocka_unit_test(a_macro_names_a_header_only_when_that_is_certain),
        cmocka_unit_test(a_name_in_two_folders_is_ambiguous),
        cmocka_unit_test(a_missing_header_is_a_doubt_unless_it_may_be_skipped),
        cmocka_unit_test(a_guard_that_is_defined_already_hides_what_it_includes),
        cmocka_unit_test(comments_end_where_the_compiler_ends_them),
        cmocka_unit_test(cycles_end)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
