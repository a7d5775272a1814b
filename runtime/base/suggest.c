#include "base/suggest.h"

#include "base/assert.h"

#include <stdbool.h>
#include <string.h>

enum { LONGEST_KNOWN = 63 }; /* a longer word is never suggested */

static size_t least(size_t a, size_t b)
{
    return a < b ? a : b;
}

/* Levenshtein's distance: how many characters must be inserted, deleted or replaced to turn `typed`
 * into `known`. It keeps one row of the usual table, in which row[j] is the distance from the part
 * of `typed` that has been read to the first j characters of `known`. */
static size_t edit_distance(const char *typed, const char *known, size_t known_length)
{
    CLP_ASSERT(known_length <= LONGEST_KNOWN);
    size_t row[LONGEST_KNOWN + 1];
    for (size_t j = 0; j <= LONGEST_KNOWN; j++)
        row[j] = j;
    for (; *typed; typed++) {
        size_t diagonal = row[0]; /* what row[j - 1] was before this character */
        row[0]++;
        for (size_t j = 1; j <= known_length; j++) {
            size_t by_replacing = *typed == known[j - 1] ? diagonal : diagonal + 1;
            size_t by_deleting = row[j] + 1;
            size_t by_inserting = row[j - 1] + 1;
            diagonal = row[j];
            row[j] = least(by_replacing, least(by_deleting, by_inserting));
        }
    }
    return row[known_length];
}

void clp_suggest(clp_suggestion *suggestion, const char *known)
{
    size_t length = strlen(known);
    if (length > LONGEST_KNOWN)
        return;
    size_t distance = edit_distance(suggestion->typed, known, length);
    bool is_near = distance <= (length + 2) / 3; /* a third of the word, rounded up */
    bool is_nearest = !suggestion->best || distance < suggestion->distance;
    if (is_near && is_nearest) {
        suggestion->best = known;
        suggestion->distance = distance;
    }
}
