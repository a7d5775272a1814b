#include "base/index.h"

#include "base/hash.h"
#include "base/strings.h"

#include <stdlib.h>

/* The slot that has the key, or the free one where it belongs. */
static size_t *slot_of(const clp_index *index, clp_span key)
{
    size_t at = (size_t)(clp_checksum(key) % index->slot_count);
    while (index->slots[at] && !clp_span_is(key, index->keys.items[index->slots[at] - 1]))
        at = (at + 1) % index->slot_count;
    return &index->slots[at];
}

size_t clp_index_find_span(const clp_index *index, clp_span key)
{
    size_t slot = index->slot_count ? *slot_of(index, key) : 0;
    return slot ? slot - 1 : CLP_NOT_FOUND;
}

static bool grow(clp_index *index)
{
    size_t count = 4 * index->keys.count + 16, *slots = clp_zalloc(count, sizeof *slots);
    index->keys.failed |= !slots;
    if (!slots)
        return false;
    free(index->slots);
    index->slots = slots;
    index->slot_count = count;
    for (size_t i = 0; i < index->keys.count; i++)
        *slot_of(index, clp_span_of(index->keys.items[i])) = i + 1;
    return true;
}

size_t clp_index_add_span(clp_index *index, clp_span key)
{
    if (2 * index->keys.count >= index->slot_count && !grow(index))
        return CLP_NOT_FOUND;
    size_t *slot = slot_of(index, key);
    if (!*slot) {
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
