/* What `clpipe tune` tries. */
#include "tune/search.h"

#include <stdlib.h>
#include <string.h>

/* Each string is an axis, with '|' between its choices. */
static const char UNROLLING[] = "--unroll-threshold=1000|--unroll-threshold=8000|-fno-unroll-loops|"
                                "--unroll-threshold=100|-mllvm=-unroll-count=4|"
                                "-mllvm=-unroll-runtime -mllvm=-unroll-allow-partial";
static const char *const PIPELINE_AXES[] = {
    UNROLLING,
    "-O3|-O1|-Os|-O0|--passes=default<O3>,function(scalarizer,instcombine)",
    "--inline-threshold=0|--inline-threshold=50|--inline-threshold=2000",
    "--disable-pass=licm",
    "--disable-pass=gvn",
    "--disable-pass=instcombine",
    "--disable-pass=simplifycfg",
    "--disable-pass=indvars",
    "--disable-pass=loop-rotate",
    "--disable-pass=reassociate",
    "--disable-pass=loop-idiom",
    "--disable-pass=simple-loop-unswitch",
    "--disable-pass=jump-threading",
};
static const char LOOSE_MATHS[] =
    "-cl-fast-relaxed-math|-cl-unsafe-math-optimizations|-cl-mad-enable";

static axis *add_axis(space *s)
{
    clp_reserve(&s->axes, &s->capacity, s->count + 1, sizeof(axis));
    return &s->axes[s->count++];
}

static void add_choices(space *s, const char *choices)
{
    axis *a = add_axis(s);
    clp_list_add(&a->choices, "");
    clp_list_split(&a->choices, choices, "|");
}

exit_status space_add_defines(space *s, const options *o)
{
    for (size_t i = 0; i < o->vary.count; i++) {
        const char *text = o->vary.items[i];
        int length = 0;
        while (clp_is_identifier_char(text[length]))
            length++;
        if (!length || text[length] != '=' || !text[length + 1 + strspn(text + length + 1, ",")])
            return fail(STATUS_BAD_USAGE, "--vary=%s: expected NAME=VALUE,VALUE...", text);
        clp_list values = {0};
        clp_list_split(&values, text + length + 1, ",");
        axis *a = add_axis(s);
        for (size_t k = 0; k < values.count; k++) {
            clp_list word = {0};
            clp_buf quoted = {0};
            clp_list_addf(&word, "-D%.*s=%s", length, text, values.items[k]);
            clp_join_words(&word, &quoted);
            clp_list_add(&a->choices, quoted.data);
            clp_list_free(&word);
            clp_buf_free(&quoted);
        }
        clp_list_free(&values);
    }
    return STATUS_DONE;
}

static void add_group_sizes(space *s, const experiment *e)
{
    const size_t *global = e->range.global;
    axis *a = add_axis(s);
    a->is_local = true;
    clp_list_add(&a->choices, "0 0 0");
    for (size_t x = 8; x <= 1024; x *= e->range.dimensions == 1 ? 2 : 4)
        for (size_t y = 1; y <= (e->range.dimensions == 1 ? 1 : 16); y *= 4)
            if (global[0] % x == 0 && global[1] % y == 0 && x * y <= e->largest_group)
                clp_list_addf(&a->choices, "%zu %zu 1", x, y);
}

void space_add_rest(space *s, const experiment *e)
{
    if (!e->range.local[0] && !e->has_required_group)
        add_group_sizes(s, e);
    if (e->options->loose_maths)
        add_choices(s, LOOSE_MATHS);
    for (size_t i = 0; i < CLP_COUNT(PIPELINE_AXES); i++)
        add_choices(s, PIPELINE_AXES[i]);
}

candidate space_candidate(const space *s, const size_t *point)
{
    candidate c = {0};
    for (size_t i = 0; i < s->count; i++) {
        char *choice = s->axes[i].choices.items[point ? point[i] : 0];
        for (size_t d = 0; s->axes[i].is_local && d < 3; d++)
            c.local[d] = strtoul(choice, &choice, 10);
        clp_split_words(choice, &c.flags);
    }
    return c;
}

void space_free(space *s)
{
    for (size_t i = 0; i < s->count; i++)
        clp_list_free(&s->axes[i].choices);
    free(s->axes);
}
