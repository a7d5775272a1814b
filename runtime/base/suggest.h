/* Finds the known word that is nearest to a mistyped one, for a message's "did you mean". The
 * caller sets `typed` in a zeroed clp_suggestion, offers each known word, and then reads `best`.
 *
 * That may be the typed word itself, if it was offered. A caller that knows a better answer may set
 * `best` before any offer, and it then stays, since its `distance` is 0. */
#ifndef CLP_SUGGEST_H
#define CLP_SUGGEST_H

#include <stddef.h>

typedef struct {
    const char *typed;
    const char *best; /* NULL until a word is near enough */
    size_t distance;  /* the edits that turn `typed` into `best` */
} clp_suggestion;

/* Offers one known word, which must outlive the use of `best`. */
void clp_suggest(clp_suggestion *suggestion, const char *known);

#endif
