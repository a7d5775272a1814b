#include "format/tuned.h"

static const clp_container TUNED = {"\x89"
                                    "CLT\r\n\x1a\n",
                                    1, "tuning result"};

bool clp_tuned_has_gain(const clp_tuned *t)
{
    return t->bundle.size || t->group[0];
}

void clp_tuned_write(const clp_tuned *t, clp_buf *out)
{
    clp_records_begin(out, &TUNED);
    clp_records_add(out, "kernel", t->kernel);
    if (clp_tuned_has_gain(t)) {
        clp_numbers_write(
            out, "copy", (uint64_t[]){t->needs_distinct, t->group[0], t->group[1], t->group[2]}, 4);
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
        uint64_t n[4];
        clp_numbers_read(record.value, n, CLP_COUNT(n));
        if (clp_equal(record.tag, "kernel"))
            t->kernel = record.value;
        if (clp_equal(record.tag, "bundle"))
            t->bundle = record.value;
        for (size_t d = 0; clp_equal(record.tag, "copy") && d < 3; d++) {
            t->needs_distinct = n[0];
            t->group[d] = (size_t)n[1 + d];
        }
        clp_launch_read(&record, &t->guard);
    }
    return !clp_tuned_has_gain(t) || clp_launch_is_sound(&t->guard) ||
           clp_fail(error, "the tuning result is damaged: its guard makes no sense");
}
