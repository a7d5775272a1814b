/* A *fingerprint* tells whether two images are of one program, with no need of its source. It is an
 * image's record `program`: a digest of the inputs, and then a word NAME:TEXT for each header that
 * was read, with digests of the header's name, less its folders, and of its text.
 *
 * Variants may read different headers, so only the headers that both have read are compared.
 * Comments and spacing do not count, and no path does. */
#ifndef DRIVER_FINGERPRINT_H
#define DRIVER_FINGERPRINT_H

#include "base/buffer.h"

/* The zero value has no file. */
typedef struct {
    clp_buf inputs;
    clp_list headers;
} fingerprint;

/* `content` is text as clp_clean_text gives it, unless the input is IR. */
void fingerprint_add_input(fingerprint *f, clp_span content, bool is_source);
void fingerprint_add_header(fingerprint *f, const char *path, clp_span text);
/* Appends the record, and frees the fingerprint. */
void fingerprint_finish(fingerprint *f, clp_buf *record);

typedef enum { SAME_PROGRAM, OTHER_INPUTS, OTHER_HEADER } program_match;
program_match fingerprint_compare(const char *record, const char *other);

#endif
