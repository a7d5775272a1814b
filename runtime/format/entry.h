/* A cache entry: one binary, and what a later load must report of the build that made it. Its file
 * is a container of records (records.h), with one for each field in a fixed order, and then the
 * data.
 */
#ifndef CLP_ENTRY_H
#define CLP_ENTRY_H

#include "base/buffer.h"

#include <stdint.h>

/* All borrowed. No string is NULL after reading; a NULL one is written as empty. */
typedef struct {
    const char *key;
    const char *label, *device; /* for people to read */
    const char *form;           /* of the image that was built */
    const char *options;        /* to build the binary with */
    const char *log;
    const char *kernels; /* signatures, where the layer wrote the entry */
    uint64_t image;
    uint64_t microseconds;   /* that the build took */
    uint64_t holds_launches; /* not 0 if it was saved after the launches, or on request */
    clp_span data;
} clp_entry;

/* Writes the file's bytes into an empty `out`. */
void clp_entry_write(const clp_entry *entry, clp_buf *out);
/* The result borrows from `bytes`. */
bool clp_entry_read(clp_span bytes, clp_entry *entry, clp_buf *error);

#endif
