/* A hash table from pointers to numbers. index.h has the one for strings. */
#ifndef CLP_MAP_H
#define CLP_MAP_H

#include "base/buffer.h"

/* The zero value is empty. */
typedef struct {
    struct clp_map_slot *slots;
    size_t count, capacity;
} clp_map;

/* Adds the key, which is not NULL, or replaces its value. False when memory runs out, which leaves
 * the map as it was. */
bool clp_map_put(clp_map *map, const void *key, size_t value);
/* Whether the map has the key. If so, and `value` is not NULL, that gets the key's value. */
bool clp_map_get(const clp_map *map, const void *key, size_t *value);
void clp_map_remove(clp_map *map, const void *key);
void clp_map_free(clp_map *map);

#endif
