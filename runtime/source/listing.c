#include "source/listing.h"

#include "base/strings.h"
#include "source/units.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_LINES = 1 << 20 };

typedef struct {
    clp_buf *lines;
    size_t count, capacity;
    bool failed;
} listing;

/* Adds `text`, which is line `number` of `file`, to the listing's line of that number. */
static void quote(listing *list, size_t number, clp_span file, clp_span text)
{
    if (!number || number > MOST_LINES || !text.size)
        return;
    list->failed |= !clp_reserve(&list->lines, &list->capacity, number, sizeof *list->lines);
    if (list->failed)
        return;
    if (number > list->count)
        list->count = number;
    size_t indent = strspn(text.data, " \t");
    if (indent > text.size)
        indent = text.size;
    clp_buf *line = &list->lines[number - 1];
    clp_buf_printf(line, "%s// %.*s: %.*s", line->size ? "  " : "", (int)file.size, file.data,
                   (int)(text.size - indent), text.data + indent);
}

static void list_unit(clp_span unit, listing *list)
{
    clp_span file = clp_span_of("input");
    size_t number = 1;
    for (const char *at = unit.data, *end = at + unit.size; at < end; at++) {
        const char *stop = memchr(at, '\n', (size_t)(end - at));
        clp_span line = {at, (size_t)((stop ? stop : end) - at)};
        at += line.size;
        if (!stop || !clp_span_starts(line, "#line ")) {
            quote(list, number, file, line);
            number++;
            continue;
        }
        number = strtoul(line.data + strlen("#line "), NULL, 10);
        const char *name = memchr(line.data, '"', line.size);
        if (name)
            file = (clp_span){name + 1, strcspn(name + 1, "\"\n")};
    }
}

static void put_listing(clp_span unit, clp_buf *out)
{
    listing list = {0};
    list_unit(unit, &list);
    for (size_t i = 0; i < list.count; i++) {
        clp_buf_printf(out, "%s\n", clp_buf_str(&list.lines[i]));
        list.failed |= list.lines[i].failed;
        clp_buf_free(&list.lines[i]);
    }
    if (list.count) /* the empty line is for a last comment that ends in a backslash */
        clp_buf_puts(out, "\n#line 1\n");
    out->failed |= list.failed;
    free(list.lines);
}

void clp_add_listing(clp_span units, clp_buf *out)
{
    for (size_t offset = 0; offset < units.size;) {
        clp_span unit = clp_unit_at(units, offset);
        if (offset)
            clp_buf_putc(out, '\0');
        if (clp_span_find(unit, "#line "))
            put_listing(unit, out);
        clp_buf_add(out, unit.data, unit.size);
        offset += unit.size + 1;
    }
}
