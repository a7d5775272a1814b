#include "format/tuned.h"

#include <stdlib.h>
#include <string.h>

/* A reader of version 1 skips the numbers that it does not know, and so would launch a coarsened
 * copy undivided, or an aligned one on any buffer. Only a file with such a copy has version 2. */
#define MAGIC "\211CLT\r\n\032\n"
static const clp_container VERSION_1 = {MAGIC, 1, "tuning result"};
static const clp_container VERSION_2 = {MAGIC, 2, "tuning result"};

clp_launch_change clp_launch_change_for(const clp_kernel *signature, const size_t group[3])
{
    clp_launch_change change = {.group = {group[0], group[1], group[2]}};
    size_t factors[3];
    if (signature && clp_kernel_coarsening(signature, factors))
        memcpy(change.coarsening, factors, sizeof factors);
    return change;
}

bool clp_kernel_may_tell_group(const clp_kernel *signature)
{
    const char *effects = signature->effects ? signature->effects : "";
    return *signature->group_size || !clp_has_word(effects, CLP_KNOWN) ||
           clp_has_word(effects, CLP_SEES_GROUPS);
}

bool clp_changes_launch(const clp_launch_change *change)
{
    return change->group[0] || clp_divides_launch(change);
}

bool clp_divides_launch(const clp_launch_change *change)
{
    return change->coarsening[0] != 0;
}

bool clp_launch_change_divides(const clp_launch_change *change, const clp_range *range)
{
    return clp_range_divides(range, change->coarsening);
}

void clp_launch_change_apply(const clp_launch_change *change, clp_range *range)
{
    CLP_ASSERT(clp_launch_change_divides(change, range));
    for (size_t d = 0; clp_divides_launch(change) && d < 3; d++)
        range->global[d] /= change->coarsening[d];
    if (change->group[0])
        memcpy(range->local, change->group, sizeof range->local);
}

bool clp_launch_change_fits(const clp_launch_change *change, clp_range range)
{
    if (!clp_launch_change_divides(change, &range))
        return false;
    clp_launch_change_apply(change, &range);
    return clp_range_divides(&range, range.local);
}

bool clp_copy_fits_range(const clp_copy *copy, const clp_range *range)
{
    const clp_launch *wanted = &copy->guard.launch;
    if (copy->guard.needs_group && clp_range_leaves_group_open(range))
        return false;
    unsigned alike = clp_range_agreement(range, &wanted->range);
    if ((alike & wanted->steady) != wanted->steady)
        return false;
    /* A driver may refuse groups that are not whole, and the kernel itself has the right error. */
    return clp_range_divides(range, range->local) && clp_launch_change_fits(&copy->change, *range);
}

bool clp_copy_fits_alignment(const clp_copy *copy, size_t alignment)
{
    return alignment >= copy->guard.alignment;
}

bool clp_copy_fits_value(const clp_copy *copy, size_t argument, clp_span value)
{
    CLP_ASSERT(argument < copy->guard.launch.count);
    const clp_launch_argument *wanted = &copy->guard.launch.arguments[argument];
    return !wanted->shape.is_steady || clp_span_equal(value, clp_buf_span(&wanted->value));
}

bool clp_copy_fits_launch(const clp_copy *copy, const clp_launch *launch)
{
    if (copy->guard.launch.count != launch->count || !clp_copy_fits_range(copy, &launch->range))
        return false;
    if (!clp_copy_fits_alignment(copy, launch->alignment))
        return false;
    for (size_t i = 0; i < launch->count; i++)
        if (!clp_copy_fits_value(copy, i, clp_buf_span(&launch->arguments[i].value)))
            return false;
    return !copy->guard.needs_distinct || !clp_launch_overlaps(launch);
}

clp_copy *clp_tuned_add(clp_tuned *tuned)
{
    if (!clp_reserve(&tuned->copies, &tuned->capacity, tuned->count + 1, sizeof *tuned->copies))
        return NULL;
    clp_copy *copy = &tuned->copies[tuned->count++];
    *copy = (clp_copy){0};
    return copy;
}

void clp_tuned_remove(clp_tuned *tuned, size_t index)
{
    CLP_ASSERT(index < tuned->count);
    clp_copy *copy = &tuned->copies[index];
    clp_launch_free(&copy->guard.launch);
    tuned->count--;
    memmove(copy, copy + 1, (tuned->count - index) * sizeof *copy);
}

void clp_tuned_free(clp_tuned *tuned)
{
    for (size_t i = 0; i < tuned->count; i++)
        clp_launch_free(&tuned->copies[i].guard.launch);
    free(tuned->copies);
    *tuned = (clp_tuned){0};
}

/* The places of the numbers in the record "copy", which starts each copy. */
enum {
    NEEDS_DISTINCT,
    GROUP,
    NEEDS_GROUP = GROUP + 3,
    TOLERANCE,
    IS_CHECKED,
    COARSENING,
    ALIGNMENT = COARSENING + 3,
    NUMBER_COUNT
};

static void write_numbers(const clp_copy *copy, clp_buf *out)
{
    uint64_t numbers[NUMBER_COUNT] = {[NEEDS_DISTINCT] = copy->guard.needs_distinct,
                                      [NEEDS_GROUP] = copy->guard.needs_group,
                                      [IS_CHECKED] = copy->is_checked,
                                      [ALIGNMENT] = copy->guard.alignment};
    for (size_t d = 0; d < 3; d++) {
        numbers[GROUP + d] = copy->change.group[d];
        numbers[COARSENING + d] = copy->change.coarsening[d];
    }
    memcpy(&numbers[TOLERANCE], &copy->tolerance, sizeof copy->tolerance);
    clp_numbers_write(out, "copy", numbers, NUMBER_COUNT);
}

static void read_numbers(clp_span record, clp_copy *copy)
{
    uint64_t numbers[NUMBER_COUNT];
    clp_numbers_read(record, numbers, NUMBER_COUNT);
    copy->guard.needs_distinct = numbers[NEEDS_DISTINCT];
    copy->guard.needs_group = numbers[NEEDS_GROUP];
    copy->is_checked = numbers[IS_CHECKED];
    copy->guard.alignment = (size_t)numbers[ALIGNMENT];
    for (size_t d = 0; d < 3; d++) {
        copy->change.group[d] = (size_t)numbers[GROUP + d];
        copy->change.coarsening[d] = (size_t)numbers[COARSENING + d];
    }
    memcpy(&copy->tolerance, &numbers[TOLERANCE], sizeof copy->tolerance);
}

static const clp_container *oldest_version_for(const clp_tuned *tuned)
{
    for (size_t i = 0; i < tuned->count; i++)
        if (clp_divides_launch(&tuned->copies[i].change) || tuned->copies[i].guard.alignment)
            return &VERSION_2;
    return &VERSION_1;
}

void clp_tuned_write(const clp_tuned *tuned, clp_buf *out)
{
    clp_records_begin(out, oldest_version_for(tuned));
    clp_records_add(out, "kernel", tuned->kernel);
    for (size_t i = 0; i < tuned->count; i++) {
        const clp_copy *copy = &tuned->copies[i];
        write_numbers(copy, out);
        clp_records_add(out, "summary", copy->summary);
        clp_launch_write(&copy->guard.launch, out);
        clp_records_add(out, "bundle", copy->bundle);
    }
    clp_records_end(out);
}

static void read_into_copy(const clp_record *record, clp_copy *copy)
{
    if (clp_equal(record->tag, "copy"))
        read_numbers(record->value, copy);
    else if (clp_equal(record->tag, "bundle"))
        copy->bundle = record->value;
    else if (clp_equal(record->tag, "summary"))
        copy->summary = record->value;
    else
        clp_launch_read(record, &copy->guard.launch);
}

bool clp_tuned_read(clp_span data, clp_tuned *tuned, clp_buf *error)
{
    clp_span records;
    *tuned = (clp_tuned){.kernel = clp_span_of("")};
    bool is_version_1 = clp_records_version(data) == VERSION_1.version;
    if (!clp_records_open(data, is_version_1 ? &VERSION_1 : &VERSION_2, &records, error))
        return false;
    for (clp_record record; clp_records_next(&records, &record);) {
        if (clp_equal(record.tag, "copy") && !clp_tuned_add(tuned))
            return clp_fail(error, "out of memory");
        if (clp_equal(record.tag, "kernel"))
            tuned->kernel = record.value;
        else if (tuned->count)
            read_into_copy(&record, &tuned->copies[tuned->count - 1]);
    }
    for (size_t i = 0; i < tuned->count; i++) {
        const clp_copy *copy = &tuned->copies[i];
        if (!clp_launch_is_sound(&copy->guard.launch))
            return clp_fail(error, "the tuning result is damaged: its guard makes no sense");
        if (!copy->bundle.size && !clp_changes_launch(&copy->change))
            return clp_fail(error, "the tuning result is damaged: a copy changes nothing");
        if (!copy->bundle.size && clp_divides_launch(&copy->change))
            return clp_fail(error, "the tuning result is damaged: a coarsened copy has no code");
    }
    return true;
}
