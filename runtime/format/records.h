/* The container that bundles, cache entries and recordings share: a list of tagged records, with a
 * checksum by which a damaged file is found before a driver gets any of it.
 *
 *     header:  magic, version, size of the file, checksum of all records    8 bytes each
 *     record:  tag (8 bytes), size of the value (8 bytes), the value, 1 to 8 NULs
 *
 * Numbers are little-endian. docs/bundle-format.md has more. */
#ifndef CLP_RECORDS_H
#define CLP_RECORDS_H

#include "base/strings.h"

enum { CLP_MAGIC_SIZE = 8, CLP_TAG_SIZE = 8, CLP_HEADER_SIZE = 32, CLP_RECORD_HEADER_SIZE = 16 };

typedef struct {
    char magic[CLP_MAGIC_SIZE + 1];
    uint32_t version;
    const char *name; /* for messages */
} clp_container;

typedef struct {
    char tag[CLP_TAG_SIZE + 1];
    clp_span value; /* followed by a NUL, and 8-byte aligned if the container is */
} clp_record;

/* Writing: begin on an empty buffer, add, end. */
void clp_records_begin(clp_buf *out, const clp_container *kind);
void clp_records_add(clp_buf *out, const char *tag, clp_span value);
void clp_records_end(clp_buf *out);

bool clp_records_is(clp_span data, const clp_container *kind);
/* The version that the header names, or 0 if the data is too short to have one. */
uint64_t clp_records_version(clp_span data);
/* Checks the version and the size, by the first bytes of a file of `file_size`. */
bool clp_records_check_header(clp_span start, uint64_t file_size, const clp_container *kind,
                              clp_buf *error);
/* Checks the version, the size, the checksum and every record's bounds. */
bool clp_records_open(clp_span data, const clp_container *kind, clp_span *records, clp_buf *error);
/* Takes the next record from what clp_records_open gave. False at the end. */
bool clp_records_next(clp_span *records, clp_record *record);

#endif
