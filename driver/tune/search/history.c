#include "tune/search/history.h"

#include <stdlib.h>

history_entry *history_find(const history *h, const candidate *c)
{
    for (size_t i = 0; i < h->count; i++)
        if (candidate_is_same(&h->entries[i].candidate, c))
            return &h->entries[i];
    return NULL;
}

void history_note(history *h, const candidate *c, bool is_kept)
{
    history_entry *entry = history_find(h, c);
    if (entry) {
        candidate_free(&entry->candidate);
    } else {
        clp_reserve(&h->entries, &h->capacity, h->count + 1, sizeof *h->entries);
        entry = &h->entries[h->count++];
    }
    *entry = (history_entry){candidate_without_code(c), is_kept};
}

void history_free(history *h)
{
    for (size_t i = 0; i < h->count; i++)
        candidate_free(&h->entries[i].candidate);
    free(h->entries);
    *h = (history){0};
}
