#include "pipeline/diff.h"

#include "base/strings.h"

#include <stdlib.h>

/* Past this many pairs of lines, the changed part is shown as replaced whole. */
enum { MOST_PAIRS = 4000000, CONTEXT = 2 };

typedef struct {
    char *const *lines;
    size_t count;
} part;

/* Adds each line with its mark, keeping the longest run of common lines. */
static void mark_lines(part a, part b, clp_list *marked)
{
    bool is_small = (a.count + 1) * (b.count + 1) <= MOST_PAIRS;
    size_t width = b.count + 1;
    unsigned *common = clp_zalloc(is_small ? (a.count + 1) * width : 1, sizeof *common);
    for (size_t i = a.count; is_small && i-- > 0;)
        for (size_t k = b.count; k-- > 0;) {
            unsigned *at = &common[i * width + k], most = at[1] > at[width] ? at[1] : at[width];
            *at = clp_equal(a.lines[i], b.lines[k]) ? at[width + 1] + 1 : most;
        }
    for (size_t i = 0, k = 0; i < a.count || k < b.count;) {
        if (i < a.count && k < b.count && clp_equal(a.lines[i], b.lines[k])) {
            clp_list_addf(marked, " %s", a.lines[i++]);
            k++;
        } else if (k == b.count || (i < a.count && (!is_small || common[(i + 1) * width + k] >=
                                                                     common[i * width + k + 1]))) {
            clp_list_addf(marked, "-%s", a.lines[i++]);
        } else {
            clp_list_addf(marked, "+%s", b.lines[k++]);
        }
    }
    free(common);
}

static bool is_near_change(const clp_list *marked, size_t index)
{
    for (size_t i = index > CONTEXT ? index - CONTEXT : 0;
         i < marked->count && i <= index + CONTEXT; i++)
        if (marked->items[i][0] != ' ')
            return true;
    return false;
}

void diff_lines(const char *before, const char *after, clp_buf *out)
{
    clp_list old = {0}, new = {0}, marked = {0};
    clp_list_split(&old, before, "\n");
    clp_list_split(&new, after, "\n");
    size_t head = 0, tail = 0, shorter = old.count < new.count ? old.count : new.count;
    while (head < shorter && clp_equal(old.items[head], new.items[head]))
        head++;
    while (head + tail < shorter &&
           clp_equal(old.items[old.count - 1 - tail], new.items[new.count - 1 - tail]))
        tail++;
    head -= head > CONTEXT ? CONTEXT : head;
    tail -= tail > CONTEXT ? CONTEXT : tail;
    mark_lines((part){old.items + head, old.count - head - tail},
               (part){new.items + head, new.count - head - tail}, &marked);
    for (size_t i = 0; i < marked.count; i++)
        if (is_near_change(&marked, i))
            clp_buf_printf(out, "%s%s\n", i && !is_near_change(&marked, i - 1) ? "...\n" : "",
                           marked.items[i]);
    clp_list_free(&old);
    clp_list_free(&new);
    clp_list_free(&marked);
}
