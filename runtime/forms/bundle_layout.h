/* How a bundle lies in its container, for the files that read and write one. docs/bundle-format.md
 * has the same for other tools.
 *
 *     the head    the container's header, and the record "index": the table's offset and checksum
 *     the codes   each distinct code once, as the "data" of an image of the form "code"
 *     the table   the record "codes", with the offset, size and checksum of each code, and then the
 *                 real images, whose "same" names a code
 *
 * So a load reads the head, the table and one code, and can check each. A reader that knows no
 * index, as that of release 0.2.0, skips the unknown records and forms and finds the same images.
 * Older bundles have no index, and have each "data" in its real image. */
#ifndef CLP_BUNDLE_LAYOUT_H
#define CLP_BUNDLE_LAYOUT_H

#include "format/records.h"
#include "forms/bundle_parts.h"

extern const clp_container CLP_BUNDLE;

enum {
    CLP_NUMBER_SIZE = 8,
    CLP_INDEX_SIZE = 2 * CLP_NUMBER_SIZE,
    CLP_INDEX_AT = CLP_HEADER_SIZE + CLP_RECORD_HEADER_SIZE,
    CLP_HEAD_SIZE = CLP_INDEX_AT + CLP_INDEX_SIZE + CLP_NUMBER_SIZE, /* with the padding */
    CLP_PLACE_SIZE = 3 * CLP_NUMBER_SIZE,
};

/* Where a code or the table is in the file. */
typedef struct {
    uint64_t offset, size, checksum;
} clp_place;

/* What has been read of a bundle that is read in parts. */
struct clp_parts {
    clp_origin origin;
    clp_buf head, table;
    clp_span codes;   /* the value of that record, in the table */
    clp_buf *fetched; /* for each code; empty until it is */
};

/* A record that holds one of an image's texts. */
typedef struct {
    char tag[CLP_TAG_SIZE + 1];
    /* Whether "=N" may stand for the text of image N, and "=" for that of the image before. Release
     * 0.2.0 knows neither, so this is false for all by which it chooses an image. */
    bool can_refer;
    size_t offset;
} clp_text_row;

enum { CLP_TEXT_COUNT = 14 };
extern const clp_text_row CLP_TEXTS[CLP_TEXT_COUNT];

static inline const char **clp_text_of(clp_image *image, size_t row)
{
    return (const char **)(void *)((char *)image + CLP_TEXTS[row].offset);
}

/* bundle_read.c */

/* Whether the file that starts with these bytes has an index. */
bool clp_bundle_has_index(clp_span start);
/* The table's place, by the head of a file of that size. False if it lies outside the file. */
bool clp_bundle_find_table(clp_span head, uint64_t file_size, clp_place *place, clp_buf *error);
/* Checks the table, and adds its images with no code. Sets `codes` to the value of that record. */
bool clp_bundle_read_table(clp_span table, clp_place place, clp_bundle *bundle, clp_span *codes,
                           clp_buf *error);
/* The place of code `number`. False unless the file has room for it, and for a NUL after it. */
bool clp_bundle_find_code(clp_span codes, size_t number, uint64_t file_size, clp_place *place,
                          clp_buf *error);
/* `bytes` is what the file has at that place, with the byte after it. */
bool clp_bundle_check_code(const char *bytes, clp_place place, clp_buf *error);

#endif
