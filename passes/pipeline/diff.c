/* The common start and end of the two texts are cut off first. What is between is compared by the
 * textbook table for the longest common subsequence, which takes a cell for each pair of lines. */
#include "pipeline/diff.h"

#include "base/strings.h"

#include <stdlib.h>

/* Past this many pairs of lines, the changed part is shown as replaced whole. */
enum { MOST_PAIRS = 4000000 };
/* How many unchanged lines are shown on either side of a change. */
enum { CONTEXT = 2 };

/* Some consecutive lines of a text. */
typedef struct {
    char *const *lines;
    size_t count;
} part;

/* Cell [i * width + k] is the most lines that `old` from line i and `new` from line k have in
 * common, in order. `cells` is NULL for parts that are too long to compare. */
typedef struct {
    unsigned *cells;
    size_t width;
} common_table;

static size_t smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

static unsigned common_from(common_table table, size_t i, size_t k)
{
    CLP_ASSERT(k < table.width);
    return table.cells[i * table.width + k];
}

static common_table compare_parts(part old, part new)
{
    common_table table = {.width = new.count + 1};
    size_t cell_count = (old.count + 1) * table.width;
    if (cell_count > MOST_PAIRS)
        return table;
    /* The last row and column stay zero, and each other cell follows from those after it. */
    table.cells = clp_zalloc(cell_count, sizeof *table.cells);
    for (size_t rows_left = old.count; rows_left > 0; rows_left--)
        for (size_t columns_left = new.count; columns_left > 0; columns_left--) {
            size_t i = rows_left - 1, k = columns_left - 1;
            unsigned if_removed = common_from(table, i + 1, k);
            unsigned if_added = common_from(table, i, k + 1);
            unsigned most = if_added > if_removed ? if_added : if_removed;
            if (clp_equal(old.lines[i], new.lines[k]))
                most = common_from(table, i + 1, k + 1) + 1;
            table.cells[i * table.width + k] = most;
        }
    return table;
}

/* Where line i of the old part differs from line k of the new: whether to show the old as removed,
 * and not the new as added. */
static bool prefers_removal(common_table table, size_t i, size_t k)
{
    return !table.cells || common_from(table, i + 1, k) >= common_from(table, i, k + 1);
}

/* Adds each line of both parts to `marked`, after its mark, keeping as many unchanged as it can. */
static void mark_lines(part old, part new, clp_list *marked)
{
    common_table table = compare_parts(old, new);
    size_t i = 0, k = 0;
    while (i < old.count && k < new.count) {
        if (clp_equal(old.lines[i], new.lines[k])) {
            clp_list_addf(marked, " %s", old.lines[i]);
            i++;
            k++;
        } else if (prefers_removal(table, i, k)) {
            clp_list_addf(marked, "-%s", old.lines[i]);
            i++;
        } else {
            clp_list_addf(marked, "+%s", new.lines[k]);
            k++;
        }
    }
    for (; i < old.count; i++)
        clp_list_addf(marked, "-%s", old.lines[i]);
    for (; k < new.count; k++)
        clp_list_addf(marked, "+%s", new.lines[k]);
    free(table.cells);
}

static bool is_near_change(const clp_list *marked, size_t index)
{
    size_t first = index - smaller(index, CONTEXT);
    size_t end = smaller(index + CONTEXT + 1, marked->count);
    for (size_t i = first; i < end; i++)
        if (marked->items[i][0] != ' ')
            return true;
    return false;
}

static void write_changes(const clp_list *marked, clp_buf *out)
{
    for (size_t i = 0; i < marked->count; i++) {
        if (!is_near_change(marked, i))
            continue;
        if (i > 0 && !is_near_change(marked, i - 1))
            clp_buf_puts(out, "...\n");
        clp_buf_printf(out, "%s\n", marked->items[i]);
    }
}

void diff_lines(const char *before, const char *after, clp_buf *out)
{
    clp_list old = {0}, new = {0}, marked = {0};
    clp_list_split(&old, before, "\n");
    clp_list_split(&new, after, "\n");

    /* The common lines at either end are left out, but for those that are shown as context. */
    size_t shorter = smaller(old.count, new.count);
    size_t head = 0, tail = 0;
    while (head < shorter && clp_equal(old.items[head], new.items[head]))
        head++;
    while (head + tail < shorter &&
           clp_equal(old.items[old.count - 1 - tail], new.items[new.count - 1 - tail]))
        tail++;
    head -= smaller(head, CONTEXT);
    tail -= smaller(tail, CONTEXT);

    mark_lines((part){old.items + head, old.count - head - tail},
               (part){new.items + head, new.count - head - tail}, &marked);
    write_changes(&marked, out);
    clp_list_free(&old);
    clp_list_free(&new);
    clp_list_free(&marked);
}
