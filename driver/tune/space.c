#include "tune/space.h"

#include "tune/facts.h"

#include <stdlib.h>
#include <string.h>

enum { LAST_RANK = 1000 };

/* The choices have '|' between them. */
static const struct {
    const char *choices;
    unsigned rank, step;
} PIPELINE_AXES[] = {
    {"--unroll-threshold=1000|-mllvm=-unroll-runtime "
     "-mllvm=-unroll-allow-partial|-fno-unroll-loops|"
     "--unroll-threshold=8000|-mllvm=-unroll-count=4|-mllvm=-unroll-count=16|--unroll-threshold="
     "100",
     3, 1},
    {"-O3|-O1|-O0|-Os|--passes=default<O3>,function(scalarizer,instcombine)", 5, 3},
    {"--inline-threshold=2000|--inline-threshold=0|--inline-threshold=50", 9, 5},
    {"--disable-pass=licm", 6, 0},
    {"--disable-pass=gvn", 10, 0},
    {"--disable-pass=instcombine", 10, 0},
    {"--disable-pass=simplifycfg", 12, 0},
    {"--disable-pass=indvars", 12, 0},
    {"--disable-pass=loop-rotate", 14, 0},
    {"--disable-pass=reassociate", 14, 0},
    {"--disable-pass=loop-idiom", 16, 0},
    {"--disable-pass=simple-loop-unswitch", 16, 0},
    {"--disable-pass=jump-threading", 16, 0},
};
static const char LOOSE_MATHS[] =
    "-cl-fast-relaxed-math|-cl-unsafe-math-optimizations|-cl-mad-enable";

/* The likeliest first: for a CPU, and for a GPU. A launch of one dimension takes each one's
 * product. */
static const size_t GROUPS[2][14][2] = {{{1024, 1},
                                         {256, 1},
                                         {64, 4},
                                         {4096, 1},
                                         {32, 1},
                                         {512, 1},
                                         {16, 16},
                                         {8, 1},
                                         {128, 1},
                                         {32, 32},
                                         {16, 1},
                                         {64, 1},
                                         {8, 32},
                                         {1, 64}},
                                        {{32, 8},
                                         {32, 1},
                                         {128, 1},
                                         {16, 4},
                                         {256, 1},
                                         {32, 16},
                                         {16, 16},
                                         {8, 1},
                                         {32, 32},
                                         {32, 4},
                                         {16, 1},
                                         {8, 32},
                                         {512, 1},
                                         {1, 64}}};

static axis *add_axis(space *s, axis_kind kind, unsigned rank, unsigned step)
{
    clp_reserve(&s->axes, &s->capacity, s->count + 1, sizeof(axis));
    s->axes[s->count] = (axis){.kind = kind, .rank = rank, .step = step};
    return &s->axes[s->count++];
}

static void add_choices(space *s, const char *choices, unsigned rank, unsigned step)
{
    axis *a = add_axis(s, AXIS_FLAGS, rank, step);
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
        axis *a = add_axis(s, AXIS_FLAGS, 0, 0);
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

static bool suits_all(const clp_recorded *k, const size_t local[3])
{
    bool suits = true;
    for (size_t i = 0; i < k->count; i++)
        suits &= clp_range_divides(&k->samples[i].launch.range, local) &&
                 memcmp(k->samples[i].launch.range.local, local, 3 * sizeof *local) != 0;
    return suits;
}

static void add_group_sizes(space *s, const experiment *e, const clp_recorded *k)
{
    const size_t *global = k->samples[0].launch.range.global;
    bool is_flat = global[1] == 1;
    axis *a = add_axis(s, AXIS_GROUP, 2, 1);
    clp_list_add(&a->choices, "0 0 0");
    for (size_t i = 0; i < CLP_COUNT(GROUPS[0]); i++) {
        const size_t *group = GROUPS[e->device.is_gpu][i], items = group[0] * group[1];
        size_t local[3] = {is_flat ? items : group[0], is_flat ? 1 : group[1], 1};
        clp_buf text = {0};
        clp_buf_printf(&text, "%zu %zu 1", local[0], local[1]);
        if (items <= e->device.largest_group && suits_all(k, local))
            clp_list_add_once(&a->choices, text.data);
        clp_buf_free(&text);
    }
}

static int by_rank(const void *left, const void *right)
{
    const move *a = left, *b = right;
    size_t keys[][2] = {{a->rank, b->rank}, {a->axis, b->axis}, {a->choice, b->choice}};
    for (size_t i = 0; i < CLP_COUNT(keys); i++)
        if (keys[i][0] != keys[i][1])
            return keys[i][0] < keys[i][1] ? -1 : 1;
    return 0;
}

/* Going back to a default is worth a try only after other choices have changed. The search begins
 * with the facts, though, so for them it is the first thing to try. */
static void list_moves(space *s)
{
    size_t capacity = 0;
    for (const axis *a = s->axes; a < s->axes + s->count; a++)
        for (size_t k = 0; k < a->choices.count; k++) {
            size_t rank = k                      ? a->rank + (k - 1) * a->step
                          : a->kind == AXIS_FACT ? a->rank
                                                 : LAST_RANK;
            clp_reserve(&s->moves, &capacity, s->move_count + 1, sizeof(move));
            s->moves[s->move_count++] = (move){(size_t)(a - s->axes), k, rank};
        }
    qsort(s->moves, s->move_count, sizeof(move), by_rank);
}

void space_add_rest(space *s, const experiment *e, const subject *kernel)
{
    const clp_recorded *k = &kernel->work.kernel;
    memcpy(s->own_local, k->samples[0].launch.range.local, sizeof s->own_local);
    clp_list facts = {0};
    if (kernel->work.folder)
        facts_find(kernel, &facts);
    for (size_t i = 0; i < facts.count; i++) {
        axis *a = add_axis(s, AXIS_FACT, 1, 0);
        clp_list_add(&a->choices, "");
        clp_list_add(&a->choices, facts.items[i]);
    }
    clp_list_free(&facts);
    if (!*kernel->signature->group_size &&
        (kernel->work.folder ? facts_allow_other_groups(kernel) : !s->own_local[0]))
        add_group_sizes(s, e, k);
    if (e->options->loose_maths && !e->is_exact)
        add_choices(s, LOOSE_MATHS, 2, 6);
    for (size_t i = 0; i < CLP_COUNT(PIPELINE_AXES); i++)
        add_choices(s, PIPELINE_AXES[i].choices, PIPELINE_AXES[i].rank, PIPELINE_AXES[i].step);
    list_moves(s);
}

candidate space_candidate(const space *s, const size_t *point)
{
    candidate c = {0};
    bool knows_local = false;
    for (size_t i = 0; i < s->count; i++) {
        char *choice = s->axes[i].choices.items[point ? point[i] : 0];
        for (size_t d = 0; s->axes[i].kind == AXIS_GROUP && d < 3; d++)
            c.local[d] = strtoul(choice, &choice, 10);
        if (clp_equal(choice, LOCAL_FACT))
            knows_local = true;
        else
            clp_split_words(choice, &c.flags);
    }
    const size_t *local = c.local[0] ? c.local : s->own_local;
    if (knows_local && local[0])
        clp_list_addf(&c.flags, LOCAL_FACT "%zu,%zu,%zu", local[0], local[1], local[2]);
    return c;
}

void space_free(space *s)
{
    for (size_t i = 0; i < s->count; i++)
        clp_list_free(&s->axes[i].choices);
    free(s->axes);
    free(s->moves);
}
