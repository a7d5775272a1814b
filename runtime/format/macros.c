#include "format/macros.h"

#include "base/hash.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The record "names" is sorted checksums of this many hexadecimal digits, with nothing between. */
enum { DIGITS = 8 };
static const char ANY_NAMES[] = "*";

clp_tested clp_tested_read(char *line)
{
    char *equals = strchr(line, '=');
    if (equals)
        *equals = '\0';
    bool is_defined = *line != '-';
    return (clp_tested){.name = is_defined ? line : line + 1,
                        .is_defined = is_defined,
                        .value = equals ? equals + 1 : NULL};
}

void clp_tested_add(const clp_tested *tested, clp_list *lines)
{
    if (tested->value)
        clp_list_addf(lines, "%s=%s", tested->name, tested->value);
    else
        clp_list_addf(lines, "%s%s", tested->is_defined ? "" : "-", tested->name);
}

typedef struct {
    char hex[DIGITS + 1];
} checksum;

static checksum checksum_of(clp_span name)
{
    checksum sum;
    (void)snprintf(sum.hex, sizeof sum.hex, "%08" PRIx32, (uint32_t)clp_checksum(name));
    return sum;
}

static int compare(const void *a, const void *b)
{
    return memcmp(a, b, DIGITS);
}

void clp_names_write(const clp_index *names, clp_buf *record)
{
    size_t start = record->size;
    if (!names) {
        clp_buf_puts(record, ANY_NAMES);
        return;
    }
    for (size_t i = 0; i < names->keys.count; i++)
        clp_buf_puts(record, checksum_of(clp_span_of(names->keys.items[i])).hex);
    if (record->size > start)
        qsort(record->data + start, (record->size - start) / DIGITS, DIGITS, compare);
}

/* Moves the first checksum of `record` to `out`, unless that is NULL. */
static void take_first(clp_span *record, clp_buf *out)
{
    if (out)
        clp_buf_add(out, record->data, DIGITS);
    *record = (clp_span){record->data + DIGITS, record->size - DIGITS};
}

void clp_names_join(clp_span record, clp_buf *all)
{
    clp_span known = clp_buf_span(all);
    if (!record.size || clp_span_is(known, ANY_NAMES) || clp_span_equal(known, record))
        return;
    clp_buf joined = {.failed = all->failed};
    if (clp_span_is(record, ANY_NAMES))
        known.size = 0;
    while (known.size >= DIGITS && record.size >= DIGITS) {
        int order = compare(known.data, record.data);
        take_first(order <= 0 ? &known : &record, &joined);
        if (order == 0)
            take_first(&record, NULL);
    }
    clp_buf_add(&joined, known.data, known.size);
    clp_buf_add(&joined, record.data, record.size);
    clp_buf_free(all);
    *all = joined;
}

bool clp_names_have(clp_span record, clp_span name)
{
    if (!record.size || clp_span_is(record, ANY_NAMES))
        return true;
    checksum wanted = checksum_of(name);
    return bsearch(wanted.hex, record.data, record.size / DIGITS, DIGITS, compare) != NULL;
}
