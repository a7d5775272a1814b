/* Open addressing: a key is in the first free slot from its home on. At most half of the slots are
 * in use, and their number is a power of two. */
#include "base/map.h"

#include <stdint.h>
#include <stdlib.h>

enum { FIRST_CAPACITY = 64 };

typedef struct clp_map_slot {
    const void *key; /* NULL in a free slot */
    size_t value;
} slot;

/* Multiplying by the golden ratio spreads pointers, whose low bits are all alike. */
static size_t home_of(const clp_map *map, const void *key)
{
    uint64_t mixed = (uint64_t)(uintptr_t)key * 0x9e3779b97f4a7c15ULL;
    return (size_t)(mixed >> 32) & (map->capacity - 1);
}

static size_t next_place(const clp_map *map, size_t place)
{
    return (place + 1) & (map->capacity - 1);
}

/* The slot that has the key, or else the free one where it belongs. */
static slot *find_slot(const clp_map *map, const void *key)
{
    CLP_ASSERT(map->count < map->capacity);
    size_t place = home_of(map, key);
    while (map->slots[place].key && map->slots[place].key != key)
        place = next_place(map, place);
    return &map->slots[place];
}

static bool grow(clp_map *map)
{
    clp_map larger = {.count = map->count};
    larger.capacity = map->capacity ? map->capacity * 2 : FIRST_CAPACITY;
    larger.slots = clp_zalloc(larger.capacity, sizeof *larger.slots);
    if (!larger.slots)
        return false;
    for (size_t i = 0; i < map->capacity; i++)
        if (map->slots[i].key)
            *find_slot(&larger, map->slots[i].key) = map->slots[i];
    free(map->slots);
    *map = larger;
    return true;
}

bool clp_map_put(clp_map *map, const void *key, size_t value)
{
    CLP_ASSERT(key);
    if (map->count * 2 >= map->capacity && !grow(map))
        return false;
    slot *found = find_slot(map, key);
    if (!found->key)
        map->count++;
    *found = (slot){key, value};
    return true;
}

bool clp_map_get(const clp_map *map, const void *key, size_t *value)
{
    if (map->count == 0)
        return false;
    const slot *found = find_slot(map, key);
    if (found->key && value)
        *value = found->value;
    return found->key != NULL;
}

void clp_map_remove(clp_map *map, const void *key)
{
    if (!clp_map_get(map, key, NULL))
        return;
    slot *found = find_slot(map, key);
    found->key = NULL;
    map->count--;
    /* A search stops at a free slot, so the keys that follow this one are placed again. */
    size_t place = next_place(map, (size_t)(found - map->slots));
    for (; map->slots[place].key; place = next_place(map, place)) {
        slot moved = map->slots[place];
        map->slots[place].key = NULL;
        *find_slot(map, moved.key) = moved;
    }
}

void clp_map_free(clp_map *map)
{
    free(map->slots);
    *map = (clp_map){0};
}
