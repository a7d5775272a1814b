#include "format/entry.h"

#include "base/strings.h"
#include "format/records.h"

#include <string.h>

static const clp_container ENTRY = {"\211CLC\r\n\032\n", 1, "cache entry"};

static const struct field {
    const char *tag;
    size_t offset;
    bool is_number; /* a uint64_t; the others are strings */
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
    {"late", offsetof(clp_entry, holds_launches), true}, /* saved late; no late constant */
};

static clp_span value_of(const clp_entry *entry, const struct field *field)
{
    const void *member = (const char *)entry + field->offset;
    if (field->is_number)
        return (clp_span){member, sizeof(uint64_t)};
    const char *text = *(const char *const *)member;
    return clp_span_of(text ? text : "");
}

void clp_entry_write(const clp_entry *entry, clp_buf *out)
{
    clp_records_begin(out, &ENTRY);
    for (size_t i = 0; i < CLP_COUNT(FIELDS); i++)
        clp_records_add(out, FIELDS[i].tag, value_of(entry, &FIELDS[i]));
    clp_records_add(out, "data", entry->data);
    clp_records_end(out);
}

/* Takes the next record, which must be that field's. */
static bool read_field(clp_span *records, const struct field *field, clp_entry *entry)
{
    clp_record record;
    if (!clp_records_next(records, &record) || !clp_equal(record.tag, field->tag))
        return false;
    void *member = (char *)entry + field->offset;
    if (!field->is_number) {
        *(const char **)member = record.value.data;
        return true;
    }
    if (record.value.size != sizeof(uint64_t))
        return false;
    memcpy(member, record.value.data, sizeof(uint64_t));
    return true;
}

bool clp_entry_read(clp_span bytes, clp_entry *entry, clp_buf *error)
{
    clp_span records;
    *entry = (clp_entry){0};
    if (!clp_records_open(bytes, &ENTRY, &records, error))
        return false;
    for (size_t i = 0; i < CLP_COUNT(FIELDS); i++)
        if (!read_field(&records, &FIELDS[i], entry))
            return clp_fail(error, "the cache entry has no %s", FIELDS[i].tag);
    clp_record data;
    if (!clp_records_next(&records, &data) || !data.value.size)
        return clp_fail(error, "the cache entry has no data");
    entry->data = data.value;
    return true;
}
