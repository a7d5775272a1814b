/* The candidates that a search has judged, in their order. The report lists them, and a search that
 * was cut short resumes from them. */
#ifndef TUNE_HISTORY_H
#define TUNE_HISTORY_H

#include "tune/candidates/candidate.h"

typedef struct {
    candidate candidate; /* with no bundle */
    bool is_kept;        /* it became the leader, if only for a while */
} history_entry;

/* The zero value is empty. */
typedef struct {
    history_entry *entries;
    size_t count, capacity;
} history;

/* The entry with the candidate's identity, or NULL. */
history_entry *history_find(const history *h, const candidate *c);
/* Adds the candidate as it is now, or replaces the entry with its identity. */
void history_note(history *h, const candidate *c, bool is_kept);
void history_free(history *h);

#endif
