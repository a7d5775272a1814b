#include "format/entry.h"

#include "base/strings.h"
#include "format/records.h"

#include <string.h>

static const clp_container ENTRY = {"\211CLC\r\n\032\n", 1, "cache entry"};

static const struct field {
    const char *tag;
    size_t offset;
    bool is_number;
} FIELDS[] = {
    {"key", offsetof(clp_entry, key), false},
    {"label", offsetof(clp_entry, label), false},
    {"device", offsetof(clp_entry, device), false},
    {"form", offsetof(clp_entry, form), false},
    {"options", offsetof(clp_entry, options), false},
    {"log", offsetof(clp_entry, log), false},
    {"kernels", offsetof(clp_entry, kernels), false},
    {"image", offsetof(clp_entry, image), true},
    {"time", offsetof(clp_entry, microseconds), true},
    {"late", offsetof(clp_entry, holds_launches), true},
};

void clp_entry_write(const clp_entry *entry, clp_buf *out)
{
    clp_records_begin(out, &ENTRY);
    for (const struct field *f = FIELDS; f < FIELDS + CLP_COUNT(FIELDS); f++) {
        const void *at = (const char *)entry + f->offset;
        const char *text = f->is_number ? NULL : *(const char *const *)at;
        clp_records_add(out, f->tag,
                        f->is_number ? (clp_span){at, sizeof(uint64_t)}
                                     : clp_span_of(text ? text : ""));
    }
    clp_records_add(out, "data", entry->data);
    clp_records_end(out);
}

bool clp_entry_read(clp_span bytes, clp_entry *entry, clp_buf *error)
{
    clp_span records;
    clp_record record;
    *entry = (clp_entry){0};
    if (!clp_records_open(bytes, &ENTRY, &records, error))
        return false;
    for (const struct field *f = FIELDS; f < FIELDS + CLP_COUNT(FIELDS); f++) {
        if (!clp_records_next(&records, &record) || !clp_equal(record.tag, f->tag) ||
            (f->is_number && record.value.size != sizeof(uint64_t)))
            return clp_fail(error, "the cache entry has no %s", f->tag);
        if (f->is_number)
            memcpy((char *)entry + f->offset, record.value.data, sizeof(uint64_t));
        else
            *(const char **)(void *)((char *)entry + f->offset) = record.value.data;
    }
    if (!clp_records_next(&records, &record) || !record.value.size)
        return clp_fail(error, "the cache entry has no data");
    entry->data = record.value;
    return true;
}
