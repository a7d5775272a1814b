/* A hash table of strings. It numbers its keys from 0 in the order in which they are added, so a
 * caller keeps the values in an array of its own. map.h has the table for pointers. */
#ifndef CLP_INDEX_H
#define CLP_INDEX_H

#include "base/buffer.h"

#include <stdint.h>

#define CLP_NOT_FOUND SIZE_MAX

/* The zero value is empty. */
typedef struct {
    clp_list keys; /* by their numbers. Its `failed` tells that memory has run out */
    size_t *slots; /* each holds a key's number plus 1, or 0 if it is free */
    size_t slot_count;
} clp_index;

/* The key's number, or CLP_NOT_FOUND. */
size_t clp_index_find(const clp_index *index, const char *key);
/* Adds a copy of the key if it is new, and gives its number. CLP_NOT_FOUND when memory runs out. */
size_t clp_index_add(clp_index *index, const char *key);
/* The same two, for a key that has no NUL after it. */
size_t clp_index_find_span(const clp_index *index, clp_span key);
size_t clp_index_add_span(clp_index *index, clp_span key);
void clp_index_free(clp_index *index);

/* Which of some items was the first to have each key. The zero value is empty. */
typedef struct {
    clp_index keys;
    size_t *items, capacity;
} clp_firsts;

/* The first item that had the key. That is `item` if the key is new, or if memory runs out. */
size_t clp_first_with(clp_firsts *seen, const char *key, size_t item);
void clp_firsts_free(clp_firsts *seen);

#endif
