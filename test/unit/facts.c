/* A fact's flag, guard and advice must all say the same. */
#include "tune/candidates/candidate.h"
#include "unit.h"

static const clp_argument ARGUMENTS[] = {
    {.name = "out", .qualifiers = ""},
    {.name = "in", .qualifiers = "const restrict"},
    {.name = "", .qualifiers = ""},
};
static const clp_kernel KERNEL = {.name = "k",
                                  .arguments = ARGUMENTS,
                                  .argument_count = 3,
                                  .effects = "known writes:0 restrict:0 restrict:1"};
static const int32_t SEVEN = 7, EIGHT = 8;

static clp_span bytes_of(const int32_t *value)
{
    return (clp_span){(const char *)value, sizeof *value};
}

static fact fact_of(fact_kind kind)
{
    fact f = {.kind = kind, .kernel = &KERNEL, .argument = 2, .value = bytes_of(&SEVEN)};
    assert_true(clp_value_type_parse(clp_span_of("int"), &f.type));
    f.sizes[0] =
        (size_t[]){[FACT_GLOBAL_SIZE] = 64, [FACT_OFFSET] = 0, [FACT_GROUP_SIZE] = 8}[kind];
    f.dimensions = 1;
    return f;
}

/* A launch in which every fact holds but `broken`, which may be -1. */
static clp_launch launch_without(int broken)
{
    clp_launch launch = {.range = {.dimensions = 1, .global = {64, 1, 1}, .local = {8, 1, 1}}};
    launch.alignment = broken == FACT_ALIGNED ? 8 : 16;
    if (broken == FACT_GLOBAL_SIZE)
        launch.range.global[0] = 128;
    if (broken == FACT_OFFSET)
        launch.range.offset[0] = 8;
    if (broken == FACT_GROUP_SIZE)
        launch.range.local[0] = 16;
    clp_shape out = {.passing = CLP_BUFFER, .size = 16, .is_written = true};
    clp_shape in = {.passing = CLP_BUFFER, .size = 16, .offset = broken == FACT_DISTINCT ? 8 : 16};
    clp_launch_add(&launch, out, (clp_span){0});
    clp_launch_add(&launch, in, (clp_span){0});
    clp_launch_add(&launch, (clp_shape){.passing = CLP_VALUE},
                   bytes_of(broken == FACT_VALUE ? &EIGHT : &SEVEN));
    return launch;
}

TEST(a_guard_refuses_just_the_launches_that_break_its_fact)
{
    for (int kind = FACT_DISTINCT; kind <= FACT_GROUP_SIZE; kind++) {
        clp_copy copy = {.guard.launch = launch_without(-1)};
        clp_buf_free(&copy.guard.launch.arguments[2].value);
        fact f = fact_of((fact_kind)kind);
        fact_guard(&f, &copy.guard);
        for (int broken = -1; broken <= FACT_GROUP_SIZE; broken++) {
            clp_launch launch = launch_without(broken);
            assert_int_equal(clp_copy_fits_launch(&copy, &launch), broken != kind);
            clp_launch_free(&launch);
        }
        clp_launch_free(&copy.guard.launch);
    }
}

static void assert_joins_to(clp_list *items, const char *separator, const char *wanted)
{
    clp_buf text = {0};
    clp_list_join(items, separator, &text);
    assert_string_equal(clp_buf_str(&text), wanted);
    clp_buf_free(&text);
    clp_list_free(items);
}

TEST(a_candidate_spells_its_facts_as_flags_and_as_advice)
{
    candidate c = {.change.group = {8, 1, 1}};
    for (int kind = FACT_DISTINCT; kind <= FACT_GROUP_SIZE; kind++)
        fact_list_add(&c.facts, fact_of((fact_kind)kind));
    clp_list_add(&c.pipeline, "-O3");
    clp_list items = {0};
    candidate_add_flags(&c, true, &items);
    assert_joins_to(&items, " ",
                    "--assume=k:noalias --assume=k:argument-3=7 --assume=k:aligned=16 "
                    "--assume=k:global=64 --assume=k:global-offset=0 -O3 --assume=k:local=8");
    candidate_advise(&c, 1, &items);
    assert_joins_to(&items, "\n",
                    "write restrict on out\n"
                    "make constants of argument-3 = 7\n"
                    "write __attribute__((reqd_work_group_size(8)))\n"
                    "launch it with a local size of 8\n"
                    "compile it with clpipe --assume=aligned=16 --assume=global=64 "
                    "--assume=global-offset=0 -O3");
    candidate_free(&c);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_guard_refuses_just_the_launches_that_break_its_fact),
        cmocka_unit_test(a_candidate_spells_its_facts_as_flags_and_as_advice),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
