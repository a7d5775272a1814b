/* "Did you mean": the known word nearest to a mistyped one. */
#ifndef CLP_SUGGEST_H
#define CLP_SUGGEST_H

#include <stddef.h>

typedef struct {
    const char *typed;
    const char *best; /* NULL until a word is near enough */
    size_t distance;
} clp_suggestion;

/* Offers one known word, which must outlive the use of `best`. */
void clp_suggest(clp_suggestion *suggestion, const char *known);

#endif
