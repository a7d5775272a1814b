#include "format/records.h"

#include "base/hash.h"

#include <inttypes.h>
#include <string.h>

enum { VERSION_AT = 8, SIZE_AT = 16, CHECKSUM_AT = 24 };

/* Never 0, so that every value is followed by a NUL. */
static size_t padding_after(uint64_t size)
{
    return 8 - (size_t)(size % 8);
}

static uint64_t checksum_of(clp_span data)
{
    return clp_checksum((clp_span){data.data + CLP_HEADER_SIZE, data.size - CLP_HEADER_SIZE});
}

void clp_records_begin(clp_buf *out, const clp_container *kind)
{
    CLP_ASSERT(out->size == 0);
    clp_buf_add(out, kind->magic, CLP_MAGIC_SIZE);
    clp_put_le(out, kind->version, 8);
    clp_put_le(out, 0, CLP_HEADER_SIZE - SIZE_AT); /* for clp_records_end to fill in */
}

void clp_records_add(clp_buf *out, const char *tag, clp_span value)
{
    CLP_ASSERT(strlen(tag) <= CLP_TAG_SIZE);
    clp_buf_puts(out, tag);
    clp_put_le(out, 0, CLP_TAG_SIZE - strlen(tag));
    clp_put_le(out, value.size, 8);
    clp_buf_add(out, value.data, value.size);
    clp_put_le(out, 0, padding_after(value.size));
}

static void set_number(char *bytes, uint64_t value)
{
    for (unsigned i = 0; i < sizeof value; i++)
        bytes[i] = (char)((value >> (8 * i)) & 0xff);
}

void clp_records_end(clp_buf *out)
{
    if (out->failed)
        return;
    CLP_ASSERT(out->size >= CLP_HEADER_SIZE);
    set_number(out->data + SIZE_AT, out->size);
    set_number(out->data + CHECKSUM_AT, checksum_of(clp_buf_span(out)));
}

bool clp_records_is(clp_span data, const clp_container *kind)
{
    return data.size >= CLP_MAGIC_SIZE && memcmp(data.data, kind->magic, CLP_MAGIC_SIZE) == 0;
}

uint64_t clp_records_version(clp_span data)
{
    return data.size < CLP_HEADER_SIZE ? 0 : clp_get_le(data.data + VERSION_AT, 8);
}

/* Spelled out, since compilers make one load of this and not of clp_get_le's loop. A load walks
 * over ten thousand records in a bundle with many variants. */
static uint64_t size_in_header(const char *header)
{
    const unsigned char *b = (const unsigned char *)header + CLP_TAG_SIZE;
    return (uint64_t)b[0] | (uint64_t)b[1] << 8 | (uint64_t)b[2] << 16 | (uint64_t)b[3] << 24 |
           (uint64_t)b[4] << 32 | (uint64_t)b[5] << 40 | (uint64_t)b[6] << 48 |
           (uint64_t)b[7] << 56;
}

bool clp_records_next(clp_span *records, clp_record *record)
{
    if (records->size < CLP_RECORD_HEADER_SIZE)
        return false;
    const char *value = records->data + CLP_RECORD_HEADER_SIZE;
    size_t left = records->size - CLP_RECORD_HEADER_SIZE;
    uint64_t size = size_in_header(records->data);
    if (size >= left || padding_after(size) > left - size || value[size] != '\0')
        return false;
    *record = (clp_record){.value = {value, (size_t)size}};
    memcpy(record->tag, records->data, CLP_TAG_SIZE);
    size += padding_after(size);
    *records = (clp_span){value + size, left - (size_t)size};
    return true;
}

/* Whether whole records fill the bytes, with none left over. */
static bool are_whole_records(clp_span rest)
{
    clp_record record;
    while (rest.size)
        if (!clp_records_next(&rest, &record))
            return false;
    return true;
}

bool clp_records_check_header(clp_span start, uint64_t file_size, const clp_container *kind,
                              clp_buf *error)
{
    if (!clp_records_is(start, kind))
        return clp_fail(error, "not a %s", kind->name);
    if (start.size < CLP_HEADER_SIZE)
        return clp_fail(error, "the %s is cut short", kind->name);
    uint64_t version = clp_records_version(start);
    if (version != kind->version)
        return clp_fail(error, "the %s has format version %" PRIu64 ", and this clpipe reads %u",
                        kind->name, version, (unsigned)kind->version);
    uint64_t size = clp_get_le(start.data + SIZE_AT, 8);
    if (size != file_size)
        return clp_fail(error, "the %s is %s: it has %" PRIu64 " bytes of %" PRIu64, kind->name,
                        size > file_size ? "cut short" : "damaged", file_size, size);
    return true;
}

bool clp_records_open(clp_span data, const clp_container *kind, clp_span *records, clp_buf *error)
{
    if (!clp_records_check_header(data, data.size, kind, error))
        return false;
    if (clp_get_le(data.data + CHECKSUM_AT, 8) != checksum_of(data))
        return clp_fail(error, "the %s is damaged: its checksum is wrong", kind->name);
    *records = (clp_span){data.data + CLP_HEADER_SIZE, data.size - CLP_HEADER_SIZE};
    if (!are_whole_records(*records))
        return clp_fail(error, "the %s is damaged: a record overruns it", kind->name);
    return true;
}
