/* Open addressing: a key's number is in the first free slot from the place of its hash on. At most
 * half of the slots are in use. */
#include "base/index.h"

#include "base/hash.h"
#include "base/strings.h"

#include <stdlib.h>

enum { FIRST_SLOT_COUNT = 16, SLOTS_FOR_EACH_KEY = 4 }; /* right after growing */

/* The slot that has the key, or else the free one where it belongs. */
static size_t *slot_of(const clp_index *index, clp_span key)
{
    CLP_ASSERT(index->keys.count < index->slot_count);
    size_t place = (size_t)(clp_checksum(key) % index->slot_count);
    for (;;) {
        size_t *slot = &index->slots[place];
        if (*slot == 0 || clp_span_is(key, index->keys.items[*slot - 1]))
            return slot;
        place = (place + 1) % index->slot_count;
    }
}

size_t clp_index_find_span(const clp_index *index, clp_span key)
{
    if (index->slot_count == 0)
        return CLP_NOT_FOUND;
    size_t slot = *slot_of(index, key);
    return slot ? slot - 1 : CLP_NOT_FOUND;
}

static bool grow(clp_index *index)
{
    size_t count = SLOTS_FOR_EACH_KEY * index->keys.count + FIRST_SLOT_COUNT;
    size_t *slots = clp_zalloc(count, sizeof *slots);
    if (!slots) {
        index->keys.failed = true;
        return false;
    }
    free(index->slots);
    index->slots = slots;
    index->slot_count = count;
    for (size_t i = 0; i < index->keys.count; i++)
        *slot_of(index, clp_span_of(index->keys.items[i])) = i + 1;
    return true;
}

size_t clp_index_add_span(clp_index *index, clp_span key)
{
    bool is_half_full = 2 * index->keys.count >= index->slot_count;
    if (is_half_full && !grow(index))
        return CLP_NOT_FOUND;
    size_t *slot = slot_of(index, key);
    if (*slot == 0) {
        clp_list_add_span(&index->keys, key);
        if (index->keys.failed)
            return CLP_NOT_FOUND;
        *slot = index->keys.count;
    }
    return *slot - 1;
}

size_t clp_index_find(const clp_index *index, const char *key)
{
    return clp_index_find_span(index, clp_span_of(key));
}

size_t clp_index_add(clp_index *index, const char *key)
{
    return clp_index_add_span(index, clp_span_of(key));
}

void clp_index_free(clp_index *index)
{
    clp_list_free(&index->keys);
    free(index->slots);
    *index = (clp_index){0};
}

size_t clp_first_with(clp_firsts *seen, const char *key, size_t item)
{
    size_t count = seen->keys.keys.count;
    if (!clp_reserve(&seen->items, &seen->capacity, count + 1, sizeof *seen->items))
        return item;
    size_t number = clp_index_add(&seen->keys, key);
    if (number == CLP_NOT_FOUND)
        return item;
    if (number == count)
        seen->items[number] = item;
    return seen->items[number];
}

void clp_firsts_free(clp_firsts *seen)
{
    clp_index_free(&seen->keys);
    free(seen->items);
    *seen = (clp_firsts){0};
}
