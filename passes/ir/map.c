#include "ir/map.h"

#include "base/buffer.h"

#include <stdint.h>
#include <stdlib.h>

struct map_slot {
    const void *key;
    size_t value;
};

static struct map_slot *find_slot(const pointer_map *map, const void *key)
{
    size_t at = (size_t)((uint64_t)(uintptr_t)key * 0x9e3779b97f4a7c15ULL >> 32);
    for (;; at++) {
        struct map_slot *slot = &map->slots[at & (map->capacity - 1)];
        if (!slot->key || slot->key == key)
            return slot;
    }
}

void map_put(pointer_map *map, const void *key, size_t value)
{
    if (map->count * 2 >= map->capacity) {
        pointer_map old = *map;
        map->capacity = old.capacity ? old.capacity * 2 : 64;
        map->slots = clp_zalloc(map->capacity, sizeof *map->slots);
        for (size_t i = 0; i < old.capacity; i++)
            if (old.slots[i].key)
                *find_slot(map, old.slots[i].key) = old.slots[i];
        map_free(&old);
    }
    struct map_slot *slot = find_slot(map, key);
    map->count += !slot->key;
    *slot = (struct map_slot){key, value};
}

bool map_get(const pointer_map *map, const void *key, size_t *value)
{
    const struct map_slot *slot = map->count ? find_slot(map, key) : NULL;
    if (slot && slot->key && value)
        *value = slot->value;
    return slot && slot->key;
}

void map_free(pointer_map *map)
{
    free(map->slots);
    *map = (pointer_map){0};
}
