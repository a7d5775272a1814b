/* Strings that are numbered from 0 as they come, and found in constant time. */
#ifndef CLP_INDEX_H
#define CLP_INDEX_H

#include "base/buffer.h"

#include <stdint.h>

#define CLP_NOT_FOUND SIZE_MAX

/* The zero value is empty. */
typedef struct {
    clp_list keys;
    size_t *slots; /* a key's number and 1, or 0 */
    size_t slot_count;
} clp_index;

size_t clp_index_find(const clp_index *index, const char *key);
/* The key's number, old or new. CLP_NOT_FOUND when memory ran out. */
size_t clp_index_add(clp_index *index, const char *key);
size_t clp_index_find_span(const clp_index *index, clp_span key);
size_t clp_index_add_span(clp_index *index, clp_span key);
void clp_index_free(clp_index *index);

#endif
