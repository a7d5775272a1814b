#include "tune/search/space.h"

#include "options/vary.h"
#include "tune/search/find_facts.h"

#include <stdlib.h>
#include <string.h>

enum { MACROS_RANK = 0, FACTS_RANK = 1, GROUPS_RANK = 2, LAST_RANK = 1000 };
enum { MOST_CHOICES = 7, GROUP_SHAPES = 14 };

/* An axis whose default adds nothing. Each other choice is options, with spaces between. */
typedef struct {
    unsigned rank, step;
    const char *choices[MOST_CHOICES];
} pipeline_axis;

/* clang-format off */
static const pipeline_axis PIPELINE_AXES[] = {
    {3, 1, {"--unroll-threshold=1000", "-mllvm=-unroll-runtime -mllvm=-unroll-allow-partial",
            "-fno-unroll-loops", "--unroll-threshold=8000", "-mllvm=-unroll-count=4",
            "-mllvm=-unroll-count=16", "--unroll-threshold=100"}},
    {5, 3, {"-O3", "-O1", "-O0", "-Os", "--passes=default<O3>,function(scalarizer,instcombine)"}},
    {9, 5, {"--inline-threshold=2000", "--inline-threshold=0", "--inline-threshold=50"}},
    {6, 0, {"--disable-pass=licm"}},
    {10, 0, {"--disable-pass=gvn"}},
    {10, 0, {"--disable-pass=instcombine"}},
    {12, 0, {"--disable-pass=simplifycfg"}},
    {12, 0, {"--disable-pass=indvars"}},
    {14, 0, {"--disable-pass=loop-rotate"}},
    {14, 0, {"--disable-pass=reassociate"}},
    {16, 0, {"--disable-pass=loop-idiom"}},
    {16, 0, {"--disable-pass=simple-loop-unswitch"}},
    {16, 0, {"--disable-pass=jump-threading"}},
};
/* A driver may compile OpenCL C in another way than IL, and for a GPU it has its own back end. */
static const pipeline_axis OPENCL_C_AXIS = {4, 0, {"--emit=opencl-c"}};
static const pipeline_axis LOOSE_MATHS_AXIS =
    {2, 6, {"-cl-fast-relaxed-math", "-cl-unsafe-math-optimizations", "-cl-mad-enable"}};

/* The likeliest first. A launch of one dimension takes the product of the two sizes. */
typedef struct { size_t x, y; } group_shape;
static const group_shape CPU_GROUPS[GROUP_SHAPES] = {
    {1024, 1}, {256, 1}, {64, 4}, {4096, 1}, {32, 1}, {512, 1}, {16, 16},
    {8, 1}, {128, 1}, {32, 32}, {16, 1}, {64, 1}, {8, 32}, {1, 64}};
static const group_shape GPU_GROUPS[GROUP_SHAPES] = {
    {32, 8}, {32, 1}, {128, 1}, {16, 4}, {256, 1}, {32, 16}, {16, 16},
    {8, 1}, {32, 32}, {32, 4}, {16, 1}, {8, 32}, {512, 1}, {1, 64}};
/* clang-format on */

/* What these two return is valid until they are called again. */
static axis *add_axis(space *s, unsigned rank, unsigned step)
{
    clp_reserve(&s->axes, &s->capacity, s->count + 1, sizeof(axis));
    s->axes[s->count] = (axis){.rank = rank, .step = step};
    return &s->axes[s->count++];
}

static choice *add_choice(axis *a)
{
    clp_reserve(&a->choices, &a->capacity, a->count + 1, sizeof(choice));
    a->choices[a->count] = (choice){0};
    return &a->choices[a->count++];
}

static exit_status add_macro_axis(space *s, const char *text)
{
    varied_macro macro;
    exit_status status = vary_parse(text, &macro);
    axis *a = status ? NULL : add_axis(s, MACROS_RANK, 0);
    for (size_t i = 0; a && i < macro.options.count; i++) {
        choice *value = add_choice(a);
        if (*macro.options.items[i])
            clp_list_add(&value->pipeline, macro.options.items[i]);
    }
    clp_list_free(&macro.options);
    return status;
}

exit_status space_add_macros(space *s, const clp_list *vary)
{
    exit_status status = STATUS_DONE;
    for (size_t i = 0; !status && i < vary->count; i++)
        status = add_macro_axis(s, vary->items[i]);
    return status;
}

static void add_fact_axes(space *s, const subject *kernel)
{
    fact_list sets[FACT_SET_COUNT] = {0};
    find_facts(kernel, sets);
    for (size_t i = 0; i < FACT_SET_COUNT; i++) {
        if (!sets[i].count)
            continue;
        axis *a = add_axis(s, FACTS_RANK, 0);
        a->is_of_facts = true;
        add_choice(a);
        add_choice(a)->facts = sets[i];
    }
}

static bool is_same_group(const size_t a[3], const size_t b[3])
{
    return memcmp(a, b, 3 * sizeof *a) == 0;
}

/* Whether the size divides every launch, and is new: neither a launch's own nor on the axis. */
static bool is_worth_trying(const size_t group[3], const axis *a, const clp_recorded *kernel)
{
    for (size_t i = 0; i < kernel->count; i++) {
        const clp_range *range = &kernel->samples[i].launch.range;
        if (!clp_range_divides(range, group) || is_same_group(range->local, group))
            return false;
    }
    for (size_t i = 0; i < a->count; i++)
        if (is_same_group(a->choices[i].change.group, group))
            return false;
    return true;
}

static void add_group_axis(space *s, const device_traits *device, const subject *kernel)
{
    const group_shape *shapes = device->is_gpu ? GPU_GROUPS : CPU_GROUPS;
    bool is_flat = subject_first_launch(kernel)->range.global[1] == 1;
    axis *a = add_axis(s, GROUPS_RANK, 1);
    add_choice(a);
    for (size_t i = 0; i < GROUP_SHAPES; i++) {
        size_t items = shapes[i].x * shapes[i].y;
        group_shape shape = is_flat ? (group_shape){items, 1} : shapes[i];
        clp_launch_change change = {.group = {shape.x, shape.y, 1}};
        if (items <= device->largest_group &&
            is_worth_trying(change.group, a, &kernel->work.kernel))
            add_choice(a)->change = change;
    }
}

/* A user who types a launch with no --local leaves the size to the search. */
static bool may_choose_group(const subject *kernel)
{
    if (*kernel->signature->group_size)
        return false;
    if (kernel->work.folder)
        return allows_other_groups(kernel);
    return subject_first_launch(kernel)->range.local[0] == 0;
}

static void add_pipeline_axis(space *s, const pipeline_axis *row)
{
    axis *a = add_axis(s, row->rank, row->step);
    add_choice(a);
    for (size_t i = 0; i < MOST_CHOICES && row->choices[i]; i++)
        clp_list_split(&add_choice(a)->pipeline, row->choices[i], " ");
}

/* Going back to a default is worth a try only after other choices have changed. The search begins
 * with all facts, though, so leaving some out is among the first things to try. */
static size_t rank_of(const axis *a, size_t index)
{
    if (index != DEFAULT_CHOICE)
        return a->rank + (index - 1) * a->step;
    return a->is_of_facts ? a->rank : LAST_RANK;
}

static int by_rank(const void *left, const void *right)
{
    const move *a = left, *b = right;
    if (a->rank != b->rank)
        return (int)a->rank - (int)b->rank;
    if (a->axis != b->axis)
        return (int)a->axis - (int)b->axis;
    return (int)a->choice - (int)b->choice;
}

static void list_moves(space *s)
{
    size_t capacity = 0;
    for (size_t i = 0; i < s->count; i++) {
        for (size_t k = 0; k < s->axes[i].count; k++) {
            clp_reserve(&s->moves, &capacity, s->move_count + 1, sizeof(move));
            s->moves[s->move_count++] = (move){i, k, rank_of(&s->axes[i], k)};
        }
    }
    qsort(s->moves, s->move_count, sizeof(move), by_rank);
}

static bool may_turn_to_opencl_c(const experiment *e, const subject *kernel)
{
    return e->device.forms & CLP_FORM_BIT(CLP_OPENCL_C) && kernel->form != CLP_OPENCL_C &&
           !experiment_may_round_otherwise(e, kernel, CLP_OPENCL_C);
}

void space_complete(space *s, const experiment *e, const subject *kernel, bool has_loose_maths)
{
    CLP_ASSERT(kernel->signature && !s->move_count);
    /* Only an application's copies have guards, without which no fact may be assumed. */
    if (kernel->work.folder)
        add_fact_axes(s, kernel);
    if (may_choose_group(kernel))
        add_group_axis(s, &e->device, kernel);
    if (has_loose_maths && !e->is_exact)
        add_pipeline_axis(s, &LOOSE_MATHS_AXIS);
    for (size_t i = 0; i < CLP_COUNT(PIPELINE_AXES); i++)
        add_pipeline_axis(s, &PIPELINE_AXES[i]);
    if (may_turn_to_opencl_c(e, kernel))
        add_pipeline_axis(s, &OPENCL_C_AXIS);
    list_moves(s);
}

/* Facts are found in the application's launches, but the compiler must hear of the group size that
 * the candidate runs with. If neither names a size, there is no such fact. */
static void add_fact(candidate *c, fact f)
{
    if (f.kind == FACT_GROUP_SIZE) {
        if (c->change.group[0])
            memcpy(f.sizes, c->change.group, sizeof f.sizes);
        if (!f.sizes[0])
            return;
    }
    fact_list_add(&c->facts, f);
}

static const choice *chosen(const space *s, const size_t *point, size_t index)
{
    size_t number = point ? point[index] : DEFAULT_CHOICE;
    CLP_ASSERT(number < s->axes[index].count);
    return &s->axes[index].choices[number];
}

candidate space_candidate(const space *s, const size_t *point)
{
    candidate c = {0};
    for (size_t i = 0; i < s->count; i++) {
        const choice *one = chosen(s, point, i);
        clp_list_extend(&c.pipeline, &one->pipeline);
        if (clp_changes_launch(&one->change))
            c.change = one->change;
    }
    /* The facts come second, since they depend on the change to the launch. */
    for (size_t i = 0; i < s->count; i++) {
        const fact_list *facts = &chosen(s, point, i)->facts;
        for (size_t k = 0; k < facts->count; k++)
            add_fact(&c, facts->items[k]);
    }
    return c;
}

void space_free(space *s)
{
    for (axis *a = s->axes; a && a < s->axes + s->count; a++) {
        for (size_t i = 0; i < a->count; i++) {
            fact_list_free(&a->choices[i].facts);
            clp_list_free(&a->choices[i].pipeline);
        }
        free(a->choices);
    }
    free(s->axes);
    free(s->moves);
}
