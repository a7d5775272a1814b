#include "tune/facts.h"

#include "launch/sizes.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define DISTINCT_FACT "--assume=noalias"
#define GLOBAL_FACT "--assume=global="
#define OFFSET_FACT "--assume=global-offset="

static const clp_launch *first_launch(const subject *s)
{
    return &s->work.kernel.samples[0].launch;
}

/* Each run of the application knows only of its own launches. */
static unsigned steady_sizes(const subject *s)
{
    const clp_recorded *k = &s->work.kernel;
    unsigned steady = CLP_STEADY_RANGE;
    for (size_t i = 0; i < k->count; i++)
        steady &= k->samples[i].launch.steady &
                  clp_range_agreement(&k->samples[i].launch.range, &first_launch(s)->range);
    return steady;
}

static bool is_steady_number(const subject *s, size_t index)
{
    const clp_launch_argument *first = &first_launch(s)->arguments[index];
    bool is_steady = clp_equal(s->signature->arguments[index].space, "private") &&
                     first->type.scalar && first->value.size == clp_value_type_size(first->type);
    for (size_t i = 0; is_steady && i < s->work.kernel.count; i++) {
        const clp_launch_argument *a = &s->work.kernel.samples[i].launch.arguments[index];
        is_steady = a->shape.is_steady && a->value.size == first->value.size &&
                    memcmp(a->value.data, first->value.data, a->value.size) == 0;
    }
    return is_steady;
}

static bool sees_groups(const subject *s)
{
    return clp_has_word(s->signature->effects, CLP_SEES_GROUPS);
}

/* A driver that has the choice may give a copy other groups than it gives its own build. */
static bool needs_given_group(const subject *s)
{
    return sees_groups(s) && !*s->signature->group_size;
}

const char *facts_why_no_copy(const subject *s)
{
    const clp_range *range = &first_launch(s)->range;
    bool writes = false;
    for (size_t i = 0; i < first_launch(s)->count; i++)
        writes |= first_launch(s)->arguments[i].is_output;
    if (!clp_has_word(s->signature->effects, CLP_KNOWN) ||
        clp_has_word(s->signature->effects, CLP_HAS_STATE))
        return "it uses its program's variables or enqueues kernels, which a copy could not share";
    if (!clp_range_divides(range, range->local))
        return "its last group is not whole";
    for (size_t i = 0; needs_given_group(s) && i < s->work.kernel.count; i++)
        if (clp_range_leaves_group_open(&s->work.kernel.samples[i].launch.range))
            return "it sees its group and leaves the size to the driver, which may give a copy "
                   "another";
    return writes ? NULL : "it writes no memory, so nothing could tell a wrong build";
}

/* One with no name goes by its place, in a spelling that no other argument's name can have. */
static void put_name(const subject *s, size_t index, clp_buf *out)
{
    const char *name = s->signature->arguments[index].name;
    if (*name)
        clp_buf_puts(out, name);
    else
        clp_buf_printf(out, "argument-%zu", index + 1);
}

/* A device may take it for zero, where the compiler would not. */
static bool has_subnormal(const clp_launch_argument *a)
{
    const clp_scalar_type *type = a->type.scalar;
    for (size_t i = 0; type->kind == 'f' && i < a->type.lanes; i++) {
        const char *lane = a->value.data + i * type->size;
        double value = clp_scalar_to_double(type, lane);
        if (value != 0 && isfinite(value) && !clp_scalar_is_normal(type, lane))
            return true;
    }
    return false;
}

static void add_numbers(const subject *s, bool are_floats, clp_list *facts)
{
    clp_buf words = {0};
    for (size_t i = 0; i < first_launch(s)->count; i++) {
        const clp_launch_argument *a = &first_launch(s)->arguments[i];
        size_t start = words.size;
        if (!is_steady_number(s, i) || (a->type.scalar->kind == 'f') != are_floats ||
            has_subnormal(a))
            continue;
        clp_buf_puts(&words, " --assume=");
        put_name(s, i, &words);
        clp_buf_putc(&words, '=');
        if (!clp_value_format(a->type, a->value.data, &words))
            clp_buf_truncate(&words, start);
    }
    if (words.size)
        clp_list_add(facts, words.data);
    clp_buf_free(&words);
}

static void add_sizes(const subject *s, clp_list *facts)
{
    const clp_range *r = &first_launch(s)->range;
    unsigned steady = steady_sizes(s);
    clp_buf words = {0};
    for (size_t d = 0; d < 3; d++)
        steady &= r->global[d] > UINT32_MAX || r->offset[d] > UINT32_MAX ? CLP_STEADY_LOCAL : ~0U;
    if (steady & CLP_STEADY_GLOBAL) {
        clp_buf_puts(&words, GLOBAL_FACT);
        sizes_format(r->global, r->dimensions, &words);
    }
    if (steady & CLP_STEADY_OFFSET) {
        clp_buf_puts(&words, " " OFFSET_FACT);
        sizes_format(r->offset, r->dimensions, &words);
    }
    if (words.size)
        clp_list_add(facts, words.data);
    if (steady & CLP_STEADY_LOCAL && !*s->signature->group_size)
        clp_list_add(facts, LOCAL_FACT);
    clp_buf_free(&words);
}

/* Those that would take `restrict`, and lack it. */
static void list_restrictable(const subject *s, clp_list *names)
{
    for (size_t i = 0; i < first_launch(s)->count; i++) {
        if (!clp_kernel_has_effect(s->signature, CLP_MAY_RESTRICT, i) ||
            clp_has_word(s->signature->arguments[i].qualifiers, "restrict"))
            continue;
        clp_buf name = {0};
        put_name(s, i, &name);
        clp_list_add(names, name.data);
        clp_buf_free(&name);
    }
}

void facts_find(const subject *s, clp_list *facts)
{
    clp_list buffers = {0};
    list_restrictable(s, &buffers);
    bool are_distinct = buffers.count;
    for (size_t i = 0; i < s->work.kernel.count; i++)
        are_distinct &= !clp_launch_overlaps(&s->work.kernel.samples[i].launch);
    if (are_distinct)
        clp_list_add(facts, DISTINCT_FACT);
    add_numbers(s, false, facts);
    add_numbers(s, true, facts);
    add_sizes(s, facts);
    clp_list_free(&buffers);
}

bool facts_allow_other_groups(const subject *s)
{
    return steady_sizes(s) & CLP_STEADY_LOCAL && !sees_groups(s);
}

static const char *assumed_value(const subject *s, const candidate *c, size_t index)
{
    clp_buf prefix = {0};
    clp_buf_puts(&prefix, "--assume=");
    put_name(s, index, &prefix);
    clp_buf_putc(&prefix, '=');
    const char *value = clp_list_value(&c->flags, prefix.data);
    clp_buf_free(&prefix);
    return value;
}

void facts_guard(const subject *s, const candidate *c, clp_copy *t)
{
    const clp_launch *launch = first_launch(s);
    bool has_group = c->local[0];
    *t = (clp_copy){.bundle = clp_buf_span(&c->bundle),
                    .guard.launch.range = launch->range,
                    .guard.needs_group = needs_given_group(s),
                    .is_checked = true,
                    .guard.needs_distinct = clp_list_has(&c->flags, DISTINCT_FACT)};
    memcpy(t->change.group, c->local, sizeof t->change.group);
    if (has_group || clp_list_value(&c->flags, LOCAL_FACT))
        t->guard.launch.steady |= CLP_STEADY_LOCAL;
    if (clp_list_value(&c->flags, GLOBAL_FACT))
        t->guard.launch.steady |= CLP_STEADY_GLOBAL;
    if (clp_list_value(&c->flags, OFFSET_FACT))
        t->guard.launch.steady |= CLP_STEADY_OFFSET;
    for (size_t i = 0; i < launch->count; i++) {
        const clp_launch_argument *a = &launch->arguments[i];
        const clp_argument *declared = &s->signature->arguments[i];
        clp_span value = assumed_value(s, c, i) ? clp_buf_span(&a->value) : (clp_span){0};
        /* A buffer that was null in this launch may be one in another. */
        bool is_buffer = a->shape.passing == CLP_VALUE && !clp_equal(declared->space, "private");
        clp_launch_add(
            &t->guard.launch,
            (clp_shape){.passing = is_buffer ? CLP_BUFFER : a->shape.passing,
                        .size = value.size,
                        .is_steady = value.size != 0,
                        .is_written = clp_kernel_has_effect(s->signature, CLP_WRITES, i)},
            value);
    }
}

static void advise_on(clp_list *advice, const char *start, clp_list *items, const char *separator)
{
    clp_buf text = {0};
    clp_list_join(items, separator, &text);
    if (items->count)
        clp_list_addf(advice, "%s %s", start, text.data);
    clp_buf_free(&text);
    clp_list_free(items);
}

static void list_constants(const subject *s, const candidate *c, clp_list *items)
{
    for (size_t i = 0; i < first_launch(s)->count; i++) {
        clp_buf name = {0};
        put_name(s, i, &name);
        if (assumed_value(s, c, i))
            clp_list_addf(items, "%s = %s", name.data, assumed_value(s, c, i));
        clp_buf_free(&name);
    }
}

void facts_advise(const subject *s, const candidate *c, clp_list *advice)
{
    const clp_launch *launch = first_launch(s);
    const char *local = clp_list_value(&c->flags, LOCAL_FACT);
    clp_list items = {0};
    clp_buf group = {0};
    if (clp_list_has(&c->flags, DISTINCT_FACT))
        list_restrictable(s, &items);
    advise_on(advice, "write restrict on", &items, ", ");
    list_constants(s, c, &items);
    advise_on(advice, "make constants of", &items, ", ");
    if (local)
        clp_list_addf(advice, "write __attribute__((reqd_work_group_size(%s)))", local);
    sizes_format(c->local, launch->range.dimensions, &group);
    if (c->local[0])
        clp_list_addf(advice, "launch it with a local size of %s", group.data);
    for (size_t i = 0; i < c->flags.count; i++)
        if (!clp_starts_with(c->flags.items[i], "--assume=") ||
            clp_starts_with(c->flags.items[i], GLOBAL_FACT) ||
            clp_starts_with(c->flags.items[i], OFFSET_FACT))
            clp_list_add(&items, c->flags.items[i]);
    advise_on(advice, "compile it with clpipe", &items, " ");
    clp_buf_free(&group);
}
