/* A hash table from pointers to indexes. The zero value is empty. */
#ifndef PASSES_MAP_H
#define PASSES_MAP_H

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    struct map_slot *slots;
    size_t count, capacity;
} pointer_map;

void map_put(pointer_map *map, const void *key, size_t value);
/* `value` may be NULL. */
bool map_get(const pointer_map *map, const void *key, size_t *value);
void map_free(pointer_map *map);

#endif
