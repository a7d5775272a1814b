/* How a bundle lies in its container, for the files that read and write one. docs/bundle-format.md
 * has the same for other tools.
 *
 * A small bundle is just its images, each with its code. It is read and checked whole, which costs
 * little. A large one has an index, and four parts with a checksum each:
 *
 * 1. The head: the container's header, and the record "index", which places parts 2 and 4.
 * 2. The record "late", with the program's late constants.
 * 3. Each distinct code once, as the "data" of an image of the form "code".
 * 4. The table: the record "codes", which places each code, and the real images, whose "same" names
 *    a code.
 *
 * So a cache hit reads the first two, and a miss also the table and one code. A reader that knows
 * no index skips the unknown records and forms, and finds the same images. */
#ifndef CLP_BUNDLE_LAYOUT_H
#define CLP_BUNDLE_LAYOUT_H

#include "format/records.h"
#include "forms/bundle_parts.h"

extern const clp_container CLP_BUNDLE;

enum {
    CLP_NUMBER_SIZE = 8,
    CLP_PLACE_SIZE = 3 * CLP_NUMBER_SIZE,
    CLP_INDEX_SIZE = 2 * CLP_PLACE_SIZE,
    CLP_INDEX_AT = CLP_HEADER_SIZE + CLP_RECORD_HEADER_SIZE,
    CLP_HEAD_SIZE = CLP_INDEX_AT + CLP_INDEX_SIZE + CLP_NUMBER_SIZE, /* with the padding */
};

/* A bundle gets an index if it has more images than this, or more bytes of code. */
enum { CLP_MOST_PLAIN_IMAGES = 64, CLP_MOST_PLAIN_BYTES = 1 << 20 };

/* The positions of the places in the index. */
enum { CLP_PLACE_OF_LATE, CLP_PLACE_OF_TABLE };

/* Where a part is in the file. */
typedef struct {
    uint64_t offset, size, checksum;
} clp_place;

/* What has been read of a bundle that is read in parts. */
struct clp_parts {
    clp_origin origin;
    clp_buf head, late, table;
    clp_span codes;   /* the value of that record, in the table */
    clp_buf *fetched; /* for each code, empty until it is; NULL until the table is read */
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
/* The value of the record "index", in bytes that have one. */
clp_span clp_bundle_index(clp_span start);
/* The place at that position in `places`, which is the index or the value of the record "codes".
 * False unless the file has room for the part, and for a NUL after it. */
bool clp_bundle_find_part(clp_span places, size_t position, uint64_t file_size, clp_place *place,
                          clp_buf *error);
/* `bytes` is what the file has at that place, with the byte after it. */
bool clp_bundle_check_part(const char *bytes, clp_place place, clp_buf *error);
/* Adds the table's images, with no code. Sets `codes` to the value of that record. */
bool clp_bundle_parse_table(clp_span table, clp_bundle *bundle, clp_span *codes, clp_buf *error);

#endif
