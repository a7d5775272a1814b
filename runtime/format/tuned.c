#include "format/tuned.h"

#include <string.h>

static const clp_container TUNED = {"\x89"
                                    "CLT\r\n\x1a\n",
                                    1, "tuning result"};

bool clp_tuned_has_gain(const clp_tuned *t)
{
    return t->bundle.size || t->group[0];
}

/* Sizes that a driver might refuse are left to the general kernel, which has the right error. */
bool clp_tuned_fits_range(const clp_tuned *t, const clp_range *range)
{
    unsigned wanted = t->guard.steady;
    if (t->needs_group && clp_range_leaves_group_open(range))
        return false;
    return (clp_range_agreement(range, &t->guard.range) & wanted) == wanted &&
           clp_range_divides(range, range->local) && clp_range_divides(range, t->group);
}

bool clp_tuned_fits_value(const clp_tuned *t, size_t argument, clp_span value)
{
    const clp_launch_argument *wanted = &t->guard.arguments[argument];
    return !wanted->shape.is_steady || clp_span_equal(value, clp_buf_span(&wanted->value));
}

/* The numbers of the record "copy". */
enum { NEEDS_DISTINCT, GROUP, NEEDS_GROUP = GROUP + 3, TOLERANCE, IS_CHECKED, NUMBER_COUNT };

static void write_numbers(const clp_tuned *t, clp_buf *out)
{
    uint64_t n[NUMBER_COUNT] = {[NEEDS_DISTINCT] = t->needs_distinct,
                                [NEEDS_GROUP] = t->needs_group,
                                [IS_CHECKED] = t->is_checked};
    for (size_t d = 0; d < 3; d++)
        n[GROUP + d] = t->group[d];
    memcpy(&n[TOLERANCE], &t->tolerance, sizeof t->tolerance);
    clp_numbers_write(out, "copy", n, NUMBER_COUNT);
}

static void read_numbers(clp_span record, clp_tuned *t)
{
    uint64_t n[NUMBER_COUNT];
    clp_numbers_read(record, n, NUMBER_COUNT);
    t->needs_distinct = n[NEEDS_DISTINCT];
    t->needs_group = n[NEEDS_GROUP];
    t->is_checked = n[IS_CHECKED];
    for (size_t d = 0; d < 3; d++)
        t->group[d] = (size_t)n[GROUP + d];
    memcpy(&t->tolerance, &n[TOLERANCE], sizeof t->tolerance);
}

void clp_tuned_write(const clp_tuned *t, clp_buf *out)
{
    clp_records_begin(out, &TUNED);
    clp_records_add(out, "kernel", t->kernel);
    if (clp_tuned_has_gain(t)) {
        write_numbers(t, out);
        clp_records_add(out, "summary", t->summary);
        clp_launch_write(&t->guard, out);
        clp_records_add(out, "bundle", t->bundle);
    }
    clp_records_end(out);
}

bool clp_tuned_read(clp_span data, clp_tuned *t, clp_buf *error)
{
    clp_span records;
    *t = (clp_tuned){.kernel = clp_span_of("")};
    if (!clp_records_open(data, &TUNED, &records, error))
        return false;
    for (clp_record record; clp_records_next(&records, &record);) {
        if (clp_equal(record.tag, "kernel"))
            t->kernel = record.value;
        if (clp_equal(record.tag, "bundle"))
            t->bundle = record.value;
        if (clp_equal(record.tag, "summary"))
            t->summary = record.value;
        if (clp_equal(record.tag, "copy"))
            read_numbers(record.value, t);
        clp_launch_read(&record, &t->guard);
    }
    return !clp_tuned_has_gain(t) || clp_launch_is_sound(&t->guard) ||
           clp_fail(error, "the tuning result is damaged: its guard makes no sense");
}
