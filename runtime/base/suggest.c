#include "base/suggest.h"

#include <string.h>

enum { LONGEST = 63 };

static size_t edit_distance(const char *a, const char *b, size_t b_length)
{
    size_t row[LONGEST + 1];
    for (size_t j = 0; j <= LONGEST; j++)
        row[j] = j;
    for (; *a; a++) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j <= b_length; j++) {
            size_t changed = diagonal + (*a != b[j - 1]);
            size_t moved = (row[j] < row[j - 1] ? row[j] : row[j - 1]) + 1;
            diagonal = row[j];
            row[j] = changed < moved ? changed : moved;
        }
    }
    return row[b_length];
}

void clp_suggest(clp_suggestion *suggestion, const char *known)
{
    size_t length = strlen(known);
    if (length > LONGEST)
        return;
    size_t distance = edit_distance(suggestion->typed, known, length);
    if (distance <= (length + 2) / 3 && (!suggestion->best || distance < suggestion->distance)) {
        suggestion->best = known;
        suggestion->distance = distance;
    }
}
