/* Finds the known word that is nearest to a mistyped one, for a message's "did you mean". The
 * caller sets `typed` in a zeroed clp_suggestion, offers each known word, and then reads `best`. */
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
