#include "tune/search/space.h"

#include "forms/forms.h"
#include "options/vary.h"
#include "tune/search/find_changes.h"
#include "tune/search/find_facts.h"

#include <stdlib.h>
#include <string.h>

/* Macros come first, and then what the kernel's effects suggest. */
enum { MACROS_RANK = 0, SUGGESTED_RANK = 0, GROUPS_RANK = 2, SHARING_RANK = 2, VENDORS_RANK = 2 };
enum { UNSUGGESTED_RANK = 3, LAST_RANK = 1000 };
/* Of leaving out facts. A constant may turn a CPU's driver from vectorising, but seldom hurts a
 * GPU. */
enum { CPU_FACTS_RANK = 1, GPU_FACTS_RANK = 5 };
enum { MOST_CHOICES = 7 };
/* So many of the likeliest coarsenings get a leap. */
enum { LEAPING_COARSENINGS = 3 };

/* An axis whose default adds nothing. Each other choice is options, with spaces between. */
typedef struct {
    unsigned rank, step;
    const char *choices[MOST_CHOICES];
} pipeline_axis;

/* clang-format off */
static const pipeline_axis CPU_UNROLLING_AXIS =
    {3, 1, {"--unroll-threshold=1000", "-mllvm=-unroll-runtime -mllvm=-unroll-allow-partial",
            "-fno-unroll-loops", "--unroll-threshold=8000", "-mllvm=-unroll-count=4",
            "-mllvm=-unroll-count=16", "--unroll-threshold=100"}};
/* A large kernel is often an unrolled loop, which a CPU's driver vectorises better as a loop. */
static const pipeline_axis LARGE_UNROLLING_AXIS =
    {0, 4, {"-fno-unroll-loops", "--unroll-threshold=1000", "--unroll-threshold=8000",
            "-mllvm=-unroll-count=4", "--unroll-threshold=100"}};
/* A GPU with few work-items hides the time of its loads only by having many under way. */
static const pipeline_axis GPU_UNROLLING_AXIS =
    {3, 1, {"-mllvm=-unroll-count=4", "-mllvm=-unroll-count=8", "--unroll-threshold=8000",
            "-mllvm=-unroll-runtime -mllvm=-unroll-allow-partial", "--unroll-threshold=1000",
            "-fno-unroll-loops", "--unroll-threshold=100"}};
static const pipeline_axis PIPELINE_AXES[] = {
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
static const pipeline_axis ONE_FORM_AXIS = {0};
static const pipeline_axis LOOSE_MATHS_AXIS =
    {2, 6, {"-cl-fast-relaxed-math", "-cl-unsafe-math-optimizations", "-cl-mad-enable"}};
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

/* Takes what the list owns. With no facts, the axis has only its default. */
static void add_fact_axis(space *s, fact_list facts, unsigned rank)
{
    axis *a = add_axis(s, rank, 0);
    a->is_of_facts = facts.count > 0;
    add_choice(a);
    if (facts.count)
        add_choice(a)->facts = facts;
}

/* Only an application's copies have guards, without which no fact may be assumed. */
static void add_fact_axes(space *s, const device_traits *device)
{
    fact_list sets[FACT_SET_COUNT] = {0};
    if (s->kernel->work.folder)
        find_facts(s->kernel, sets);
    for (size_t i = 0; i < FACT_SET_COUNT; i++) {
        if (i == SET_ALIGNMENT)
            s->leap_axes.alignment = s->count;
        add_fact_axis(s, sets[i], device->is_gpu ? GPU_FACTS_RANK : CPU_FACTS_RANK);
    }
}

/* Frees the list, and returns the index of the axis. */
static size_t add_change_axis(space *s, change_list changes, unsigned rank)
{
    axis *a = add_axis(s, rank, 1);
    add_choice(a);
    for (size_t i = 0; i < changes.count; i++)
        add_choice(a)->change = changes.items[i];
    free(changes.items);
    return s->count - 1;
}

static void add_change_axes(space *s, const device_traits *device)
{
    s->leap_axes.group = add_change_axis(s, find_groups(device, s->kernel), GROUPS_RANK);
    change_list factors = find_coarsenings(device, s->kernel);
    bool shares = factors.count && coarsening_is_suggested(device, s->kernel, &factors.items[0]);
    s->leap_axes.coarsening = add_change_axis(s, factors, shares ? SHARING_RANK : UNSUGGESTED_RANK);
}

static void add_pipeline_axis(space *s, const pipeline_axis *row)
{
    axis *a = add_axis(s, row->rank, row->step);
    add_choice(a);
    for (size_t i = 0; i < MOST_CHOICES && row->choices[i]; i++)
        clp_list_split(&add_choice(a)->pipeline, row->choices[i], " ");
}

static void add_vendors_axis(space *s)
{
    const clp_arches *vendor = CLP_FORMS[s->kernel->form]->arches;
    if (!vendor || !vendor->tuned_options)
        return;
    clp_list options = {0};
    clp_list_split(&options, vendor->tuned_options, " ");
    axis *a = add_axis(s, VENDORS_RANK, 2);
    add_choice(a);
    for (size_t i = 0; i < options.count; i++)
        clp_list_add(&add_choice(a)->pipeline, options.items[i]);
    clp_list_free(&options);
}

/* Going back to a default is worth a try only after other choices have changed. The search begins
 * with all facts, though, so leaving some out is not left to the last. */
static size_t rank_of(const axis *a, size_t index)
{
    if (index != DEFAULT_CHOICE)
        return a->rank + (index - 1) * a->step;
    return a->is_of_facts ? a->rank : LAST_RANK;
}

static void add_move(space *s, move m)
{
    m.number = s->move_count;
    clp_reserve(&s->moves, &s->move_capacity, s->move_count + 1, sizeof m);
    s->moves[s->move_count++] = m;
}

static clp_launch_change change_of(const space *s, size_t coarsening, size_t group)
{
    clp_launch_change change = s->axes[s->leap_axes.coarsening].choices[coarsening].change;
    memcpy(change.group, s->axes[s->leap_axes.group].choices[group].change.group,
           sizeof change.group);
    return change;
}

/* Gives the leap the first group size that fills the device, or else the first that fits its
 * coarsening at all. False if none does. */
static bool choose_group(const space *s, const device_traits *device, leap *l)
{
    bool any_fits = false;
    for (size_t i = 0; i < s->axes[s->leap_axes.group].count; i++) {
        clp_launch_change change = change_of(s, l->coarsening, i);
        if (!change_fits(s->kernel, &change))
            continue;
        bool fills = change_fills_device(device, s->kernel, &change);
        if (fills || !any_fits)
            l->group = i;
        any_fits = true;
        if (fills)
            break;
    }
    return any_fits;
}

/* Adds the leap, unless it would do no more than to take the facts. */
static void add_leap(space *s, leap l, size_t rank)
{
    if (!s->axes[s->leap_axes.alignment].is_of_facts)
        l.alignment = DEFAULT_CHOICE;
    if (l.coarsening || l.alignment || l.group || l.form)
        add_move(s, (move){.is_leap = true, .leap = l, .rank = rank});
}

/* Alignment mostly gains. But it changes which work-items are copies of each other, and a CPU's
 * driver may make better vectors of scalars. So the first coarsening is also tried without it. */
static void add_coarsening_leaps(space *s, const device_traits *device)
{
    const axis *a = &s->axes[s->leap_axes.coarsening];
    size_t added = 0;
    for (size_t i = 1; i < a->count && added < LEAPING_COARSENINGS; i++) {
        leap l = {.coarsening = i, .alignment = WITH_FACTS};
        if (!choose_group(s, device, &l))
            continue;
        bool shares = coarsening_is_suggested(device, s->kernel, &a->choices[i].change);
        size_t rank = shares ? SUGGESTED_RANK : UNSUGGESTED_RANK;
        add_leap(s, l, rank);
        l.alignment = DEFAULT_CHOICE;
        if (added == 0)
            add_leap(s, l, rank);
        added++;
    }
}

static void add_leaps(space *s, const device_traits *device)
{
    /* A CPU's driver may vectorise a text where it gives up on IL, but seldom a coarsened one. */
    enum { AS_OPENCL_C = 1 };
    if (!device->is_gpu && s->axes[s->leap_axes.form].count > AS_OPENCL_C)
        add_leap(s, (leap){.form = AS_OPENCL_C}, SUGGESTED_RANK);
    add_coarsening_leaps(s, device);
    bool walks = clp_has_word(s->kernel->signature->effects, CLP_WALKS_MEMORY);
    leap plain = {.alignment = walks ? WITH_FACTS : DEFAULT_CHOICE};
    choose_group(s, device, &plain);
    add_leap(s, plain, SUGGESTED_RANK);
}

static int by_rank(const void *left, const void *right)
{
    const move *a = left, *b = right;
    if (a->rank != b->rank)
        return (int)a->rank - (int)b->rank;
    return (int)a->number - (int)b->number;
}

static void list_moves(space *s, const device_traits *device)
{
    for (size_t i = 0; i < s->count; i++)
        for (size_t k = 0; s->axes[i].count > 1 && k < s->axes[i].count; k++)
            add_move(s, (move){.axis = i, .choice = k, .rank = rank_of(&s->axes[i], k)});
    add_leaps(s, device);
    qsort(s->moves, s->move_count, sizeof(move), by_rank);
}

static const pipeline_axis *unrolling_axis(const device_traits *device, const subject *kernel)
{
    if (device->is_gpu)
        return &GPU_UNROLLING_AXIS;
    return is_large_for_cpu(device, kernel) ? &LARGE_UNROLLING_AXIS : &CPU_UNROLLING_AXIS;
}

static bool may_turn_to_opencl_c(const experiment *e, const subject *kernel)
{
    return e->device.forms & CLP_FORM_BIT(CLP_OPENCL_C) && kernel->form != CLP_OPENCL_C &&
           !experiment_may_round_otherwise(e, kernel, CLP_OPENCL_C);
}

void space_complete(space *s, const experiment *e, const subject *kernel, bool has_loose_maths)
{
    CLP_ASSERT(kernel->signature && !s->kernel);
    s->kernel = kernel;
    add_fact_axes(s, &e->device);
    add_change_axes(s, &e->device);
    add_vendors_axis(s);
    if (has_loose_maths && !e->is_exact)
        add_pipeline_axis(s, &LOOSE_MATHS_AXIS);
    add_pipeline_axis(s, unrolling_axis(&e->device, kernel));
    for (size_t i = 0; i < CLP_COUNT(PIPELINE_AXES); i++)
        add_pipeline_axis(s, &PIPELINE_AXES[i]);
    s->leap_axes.form = s->count;
    add_pipeline_axis(s, may_turn_to_opencl_c(e, kernel) ? &OPENCL_C_AXIS : &ONE_FORM_AXIS);
    list_moves(s, &e->device);
}

void space_take_facts(const space *s, size_t *point)
{
    for (size_t i = 0; i < s->count; i++)
        if (s->axes[i].is_of_facts && i != s->leap_axes.alignment)
            point[i] = WITH_FACTS;
}

void space_make_move(const space *s, const move *m, size_t *point)
{
    if (!m->is_leap) {
        point[m->axis] = m->choice;
        return;
    }
    space_take_facts(s, point);
    point[s->leap_axes.coarsening] = m->leap.coarsening;
    point[s->leap_axes.alignment] = m->leap.alignment;
    point[s->leap_axes.group] = m->leap.group;
    point[s->leap_axes.form] = m->leap.form;
}

const move *space_suggestion(const space *s)
{
    for (const move *m = s->moves; m < s->moves + s->move_count; m++)
        if (m->is_leap && m->rank == SUGGESTED_RANK && m->leap.form == DEFAULT_CHOICE)
            return m;
    return NULL;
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
    for (size_t i = 0; i < s->count; i++)
        clp_list_extend(&c.pipeline, &chosen(s, point, i)->pipeline);
    if (point) {
        c.change = change_of(s, point[s->leap_axes.coarsening], point[s->leap_axes.group]);
        c.kernel = s->kernel->signature->name;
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
