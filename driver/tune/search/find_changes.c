#include "tune/search/find_changes.h"

#include "tune/candidates/change.h"
#include "tune/search/find_facts.h"

#include <string.h>

/* The likeliest first. A launch of one dimension takes the product of a group's two sizes. */
/* clang-format off */
typedef struct { size_t x, y; } group_shape;
static const group_shape CPU_GROUPS[] = {
    {1024, 1}, {256, 1}, {64, 4}, {4096, 1}, {32, 1}, {512, 1}, {16, 16},
    {8, 1}, {128, 1}, {32, 32}, {16, 1}, {64, 1}, {8, 32}, {1, 64}, {0}};
static const group_shape GPU_GROUPS[] = {
    {32, 8}, {32, 1}, {8, 1}, {128, 1}, {8, 16}, {16, 4}, {256, 1}, {32, 16}, {16, 16}, {4, 32},
    {32, 32}, {32, 4}, {16, 1}, {8, 32}, {8, 8}, {32, 2}, {512, 1}, {1, 64}, {0}};
static const size_t FACTORS[][3] = {
    {4, 4, 1}, {2, 8, 1}, {4, 8, 1}, {2, 4, 1}, {2, 2, 1}, {4, 2, 1}, {8, 8, 1}, {8, 4, 1},
    {4, 1, 1}, {1, 4, 1}, {1, 8, 1}, {1, 16, 1}, {8, 1, 1}, {16, 1, 1}, {1, 2, 1}, {2, 1, 1},
    {1, 2, 4}, {1, 1, 4}, {4, 1, 4}, {1, 2, 2}, {1, 1, 2}};
/* clang-format on */

/* Work-items for each compute unit. A GPU needs many, to hide the time that loads take. With fewer
 * than `ample`, coarsening mostly loses, and with fewer than `least` it is not tried. */
typedef struct {
    size_t ample, least;
} item_need;
static const item_need GPU_NEED = {256, 64}, CPU_NEED = {64, 16};
/* Copies that share no load gain only from vectors and from fewer work-items to start. */
enum { MOST_COPIES_APART = 4 };
/* A CPU's driver takes seconds to build several copies of a kernel of more bytes than this. */
enum { LARGE_CPU_CODE = 16 << 10 };

static void add_change(change_list *list, clp_launch_change change)
{
    clp_reserve(&list->items, &list->capacity, list->count + 1, sizeof change);
    list->items[list->count++] = change;
}

static size_t product_of(const size_t sizes[3])
{
    return sizes[0] * sizes[1] * sizes[2];
}

/* Whether the global size varied, and there may have been more sizes than launches were kept. */
static bool has_unseen_sizes(const subject *s)
{
    const clp_recorded *kernel = &s->work.kernel;
    return kernel->count >= CLP_MOST_SAMPLES &&
           !(subject_first_launch(s)->steady & CLP_STEADY_GLOBAL);
}

bool change_fits(const subject *s, const clp_launch_change *change)
{
    if (!clp_changes_launch(change))
        return true;
    for (size_t i = 0; i < s->work.kernel.count; i++)
        if (!clp_launch_change_fits(change, s->work.kernel.samples[i].launch.range))
            return false;
    /* Every launch is made of whole groups, so what fits a single group fits the unseen too. */
    clp_range single = subject_first_launch(s)->range;
    if (!clp_divides_launch(change) || !has_unseen_sizes(s) || !single.local[0])
        return true;
    memcpy(single.global, single.local, sizeof single.global);
    return clp_launch_change_fits(change, single);
}

/* Half of the compute units will do, since smaller groups have their own cost. */
bool change_fills_device(const device_traits *device, const subject *s,
                         const clp_launch_change *change)
{
    clp_range range = subject_first_launch(s)->range;
    clp_launch_change_apply(change, &range);
    if (!range.local[0])
        return true;
    return 2 * (product_of(range.global) / product_of(range.local)) >= device->compute_units;
}

/* A user who types a launch with no --local leaves the size to the search. */
static bool may_choose_group(const subject *s)
{
    if (*s->signature->group_size)
        return false;
    if (s->work.folder)
        return allows_other_groups(s);
    return subject_first_launch(s)->range.local[0] == 0;
}

/* Whether the size is neither a launch's own, nor in the list. */
static bool is_new_group(const size_t group[3], const change_list *list, const subject *s)
{
    size_t size = 3 * sizeof *group;
    for (size_t i = 0; i < s->work.kernel.count; i++)
        if (memcmp(s->work.kernel.samples[i].launch.range.local, group, size) == 0)
            return false;
    for (size_t i = 0; i < list->count; i++)
        if (memcmp(list->items[i].group, group, size) == 0)
            return false;
    return true;
}

/* A GPU runs its work-items in warps. A smaller group wastes part of one, which pays only where
 * there are too few work-items anyway. A larger group must not leave compute units idle. */
static bool suits_gpu(const device_traits *device, const subject *s,
                      const clp_launch_change *change)
{
    enum { WARP = 32 };
    size_t items = product_of(change->group);
    if (items > WARP)
        return change_fills_device(device, s, change);
    size_t all_items = product_of(subject_first_launch(s)->range.global);
    return items == WARP || all_items < GPU_NEED.ample * device->compute_units;
}

change_list find_groups(const device_traits *device, const subject *s)
{
    change_list list = {0};
    if (!may_choose_group(s))
        return list;
    bool is_flat = subject_first_launch(s)->range.global[1] == 1;
    for (const group_shape *next = device->is_gpu ? GPU_GROUPS : CPU_GROUPS; next->x; next++) {
        size_t items = next->x * next->y;
        group_shape shape = is_flat ? (group_shape){items, 1} : *next;
        clp_launch_change change = {.group = {shape.x, shape.y, 1}};
        if (items > device->largest_group || !change_fits(s, &change))
            continue;
        if (is_new_group(change.group, &list, s) &&
            (!device->is_gpu || suits_gpu(device, s, &change)))
            add_change(&list, change);
    }
    return list;
}

/* A typed launch is divided only on request, since no layer will divide it. And no launch can be
 * divided if a group size that matters is left to the driver. */
static bool may_coarsen(const subject *s)
{
    size_t users_factors[3];
    if (!clp_has_word(s->signature->effects, CLP_MAY_COARSEN) ||
        clp_kernel_coarsening(s->signature, users_factors))
        return false;
    if (!s->work.folder && !s->may_divide)
        return false;
    return !clp_kernel_may_tell_group(s->signature) || subject_first_launch(s)->range.local[0];
}

/* These two give a bit for each dimension. */
static unsigned coarsened_dimensions(const size_t factors[3])
{
    unsigned bits = 0;
    for (unsigned d = 0; d < 3; d++)
        if (factors[d] > 1)
            bits |= 1U << d;
    return bits;
}

/* In dimension 0, copies are neighbours only if they are aligned. So a stencil is coarsened there
 * first only if it has no other dimension. */
static unsigned sharing_dimensions(const subject *s)
{
    unsigned shared = 0, overlapping = 0;
    for (unsigned d = 0; d < 3; d++) {
        if (clp_kernel_has_effect(s->signature, CLP_SHARES_LOADS, d))
            shared |= 1U << d;
        if (clp_kernel_has_effect(s->signature, CLP_OVERLAPS_LOADS, d))
            overlapping |= 1U << d;
    }
    if (overlapping > 1)
        overlapping &= ~1U;
    return shared | overlapping;
}

/* Only a recorded kernel is compiled without the others of its program. */
bool is_large_for_cpu(const device_traits *device, const subject *s)
{
    return !device->is_gpu && s->work.folder && s->code_size > LARGE_CPU_CODE;
}

bool coarsening_is_suggested(const device_traits *device, const subject *s,
                             const clp_launch_change *change)
{
    if (is_large_for_cpu(device, s))
        return false;
    return (coarsened_dimensions(change->coarsening) & sharing_dimensions(s)) != 0;
}

typedef enum { LIKELY, POSSIBLE, UNLIKELY, HOPELESS } prospect;

static prospect prospect_of(const device_traits *device, const subject *s,
                            const clp_launch_change *change)
{
    item_need need = device->is_gpu ? GPU_NEED : CPU_NEED;
    size_t copies = change_copies(change);
    size_t items = product_of(subject_first_launch(s)->range.global) / copies;
    bool is_ample = items >= need.ample * device->compute_units;
    if (items < need.least * device->compute_units)
        return HOPELESS;
    if (!coarsening_is_suggested(device, s, change))
        return is_ample && copies <= MOST_COPIES_APART ? UNLIKELY : HOPELESS;
    if (is_ample && coarsened_dimensions(change->coarsening) == sharing_dimensions(s))
        return LIKELY;
    return POSSIBLE;
}

static bool divides_all(const subject *s, const clp_launch_change *change)
{
    for (size_t i = 0; i < s->work.kernel.count; i++)
        if (!clp_launch_change_divides(change, &s->work.kernel.samples[i].launch.range))
            return false;
    return true;
}

change_list find_coarsenings(const device_traits *device, const subject *s)
{
    change_list list = {0};
    if (!may_coarsen(s))
        return list;
    for (prospect wanted = LIKELY; wanted < HOPELESS; wanted++) {
        for (size_t i = 0; i < CLP_COUNT(FACTORS); i++) {
            clp_launch_change change = {0};
            memcpy(change.coarsening, FACTORS[i], sizeof change.coarsening);
            if (divides_all(s, &change) && prospect_of(device, s, &change) == wanted)
                add_change(&list, change);
        }
    }
    return list;
}
