#include "tune/search/find_facts.h"

#include <math.h>
#include <string.h>

static bool has_effect(const subject *s, const char *effect)
{
    return clp_has_word(s->signature->effects, effect);
}

static bool requires_group_size(const subject *s)
{
    return *s->signature->group_size != '\0';
}

/* The CLP_STEADY_ bits of the sizes that were the same in all launches. Each process of the
 * application marks what was steady among its own, so the samples are also held against each other.
 */
static unsigned steady_sizes(const subject *s)
{
    const clp_recorded *kernel = &s->work.kernel;
    unsigned steady = CLP_STEADY_RANGE;
    for (size_t i = 0; i < kernel->count; i++) {
        const clp_launch *launch = &kernel->samples[i].launch;
        steady &= launch->steady;
        steady &= clp_range_agreement(&launch->range, &subject_first_launch(s)->range);
    }
    return steady;
}

bool needs_given_group(const subject *s)
{
    return has_effect(s, CLP_SEES_GROUPS) && !requires_group_size(s);
}

bool allows_other_groups(const subject *s)
{
    return (steady_sizes(s) & CLP_STEADY_LOCAL) && !has_effect(s, CLP_SEES_GROUPS);
}

static bool any_launch_leaves_group_open(const clp_recorded *kernel)
{
    for (size_t i = 0; i < kernel->count; i++)
        if (clp_range_leaves_group_open(&kernel->samples[i].launch.range))
            return true;
    return false;
}

const char *why_no_copy(const subject *s)
{
    const clp_launch *launch = subject_first_launch(s);
    if (!has_effect(s, CLP_KNOWN) || has_effect(s, CLP_HAS_STATE))
        return "it uses its program's variables or enqueues kernels, which a copy could not share";
    if (!clp_range_divides(&launch->range, launch->range.local))
        return "its last group is not whole";
    if (needs_given_group(s) && any_launch_leaves_group_open(&s->work.kernel))
        return "it sees its group and leaves the size to the driver, which may give a copy "
               "another";
    for (size_t i = 0; i < launch->count; i++)
        if (launch->arguments[i].is_output)
            return NULL;
    return "it writes no memory, so nothing could tell a wrong build";
}

static void find_distinct(const subject *s, fact_list *facts)
{
    for (size_t i = 0; i < s->work.kernel.count; i++)
        if (clp_launch_overlaps(&s->work.kernel.samples[i].launch))
            return;
    for (size_t i = 0; i < s->signature->argument_count; i++) {
        if (argument_gains_restrict(s->signature, i)) {
            fact_list_add(facts, (fact){.kind = FACT_DISTINCT, .kernel = s->signature});
            return;
        }
    }
}

/* Whether the argument is a number or a vector that is the same in all launches. */
static bool is_steady_number(const subject *s, size_t index)
{
    const clp_launch_argument *first = &subject_first_launch(s)->arguments[index];
    bool is_by_value = clp_equal(s->signature->arguments[index].space, "private");
    if (!is_by_value || !first->type.scalar ||
        first->value.size != clp_value_type_size(first->type))
        return false;
    for (size_t i = 0; i < s->work.kernel.count; i++) {
        const clp_launch_argument *a = &s->work.kernel.samples[i].launch.arguments[index];
        if (!a->shape.is_steady ||
            !clp_span_equal(clp_buf_span(&a->value), clp_buf_span(&first->value)))
            return false;
    }
    return true;
}

/* A NaN has many spellings in bits, of which a flag could give only one. A device may take a
 * subnormal float for zero, where the compiler that folds it would not. */
static bool can_be_constant(const clp_launch_argument *a)
{
    const clp_scalar_type *type = a->type.scalar;
    if (type->kind != 'f')
        return true;
    for (size_t i = 0; i < a->type.lanes; i++) {
        const char *lane = a->value.data + i * type->size;
        double value = clp_scalar_to_double(type, lane);
        bool is_subnormal = value != 0 && isfinite(value) && !clp_scalar_is_normal(type, lane);
        if (isnan(value) || is_subnormal)
            return false;
    }
    return true;
}

static void find_values(const subject *s, fact_list *integers, fact_list *floats)
{
    const clp_launch *launch = subject_first_launch(s);
    for (size_t i = 0; i < launch->count; i++) {
        const clp_launch_argument *a = &launch->arguments[i];
        if (!is_steady_number(s, i) || !can_be_constant(a))
            continue;
        fact value = {.kind = FACT_VALUE,
                      .kernel = s->signature,
                      .argument = i,
                      .type = a->type,
                      .value = clp_buf_span(&a->value)};
        fact_list_add(a->type.scalar->kind == 'f' ? floats : integers, value);
    }
}

static fact size_fact(const subject *s, fact_kind kind, const size_t sizes[3], unsigned dimensions)
{
    fact made = {.kind = kind, .kernel = s->signature, .dimensions = dimensions};
    memcpy(made.sizes, sizes, sizeof made.sizes);
    return made;
}

/* --assume takes no size that needs more than 32 bits. */
static bool is_too_large_to_assume(const clp_range *range)
{
    for (size_t d = 0; d < 3; d++)
        if (range->global[d] > UINT32_MAX || range->offset[d] > UINT32_MAX)
            return true;
    return false;
}

static void find_range(const subject *s, fact_list *facts)
{
    const clp_range *range = &subject_first_launch(s)->range;
    if (is_too_large_to_assume(range))
        return;
    if (steady_sizes(s) & CLP_STEADY_GLOBAL)
        fact_list_add(facts, size_fact(s, FACT_GLOBAL_SIZE, range->global, range->dimensions));
    if (steady_sizes(s) & CLP_STEADY_OFFSET)
        fact_list_add(facts, size_fact(s, FACT_OFFSET, range->offset, range->dimensions));
}

/* Its sizes are zeros if the application leaves the choice to the driver. The fact is then of use
 * only to a candidate that chooses a size itself: see space_candidate. */
static void find_group_size(const subject *s, fact_list *facts)
{
    if ((steady_sizes(s) & CLP_STEADY_LOCAL) && !requires_group_size(s))
        fact_list_add(facts,
                      size_fact(s, FACT_GROUP_SIZE, subject_first_launch(s)->range.local, 3));
}

static void find_alignment(const subject *s, fact_list *facts)
{
    /* The fact's flag would give the value of an argument of its name. */
    for (size_t i = 0; i < s->signature->argument_count; i++)
        if (clp_equal(s->signature->arguments[i].name, "aligned"))
            return;
    for (size_t i = 0; i < s->work.kernel.count; i++)
        if (s->work.kernel.samples[i].launch.alignment < FACT_ALIGNMENT)
            return;
    fact_list_add(facts, (fact){.kind = FACT_ALIGNED, .kernel = s->signature});
}

void find_facts(const subject *s, fact_list sets[FACT_SET_COUNT])
{
    CLP_ASSERT(s->signature->argument_count == subject_first_launch(s)->count);
    find_distinct(s, &sets[SET_DISTINCT]);
    find_values(s, &sets[SET_INTEGERS], &sets[SET_FLOATS]);
    find_range(s, &sets[SET_RANGE]);
    find_group_size(s, &sets[SET_GROUP_SIZE]);
    find_alignment(s, &sets[SET_ALIGNMENT]);
}
