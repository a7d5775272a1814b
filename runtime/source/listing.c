#include "source/listing.h"

#include "base/strings.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_LINES = 1 << 20 };

typedef struct {
    clp_buf *lines;
    size_t count, capacity;
    bool failed;
} listing;

static void quote(listing *l, size_t number, clp_span file, clp_span text)
{
    if (!number || number > MOST_LINES || !text.size)
        return;
    l->failed |= !clp_reserve(&l->lines, &l->capacity, number, sizeof *l->lines);
    if (l->failed)
        return;
    l->count = number > l->count ? number : l->count;
    size_t indent = strspn(text.data, " \t");
    indent = indent < text.size ? indent : text.size;
    clp_buf *line = &l->lines[number - 1];
    clp_buf_printf(line, "%s// %.*s: %.*s", line->size ? "  " : "", (int)file.size, file.data,
                   (int)(text.size - indent), text.data + indent);
}

static void list_unit(clp_span unit, listing *l)
{
    clp_span file = clp_span_of("input");
    size_t number = 1;
    for (const char *at = unit.data, *end = at + unit.size; at < end; at++) {
        const char *stop = memchr(at, '\n', (size_t)(end - at));
        clp_span line = {at, (size_t)((stop ? stop : end) - at)};
        const char *name = memchr(at, '"', line.size);
        at += line.size;
        if (!stop || !clp_span_starts(line, "#line ")) {
            quote(l, number++, file, line);
            continue;
        }
        number = strtoul(line.data + strlen("#line "), NULL, 10);
        if (name)
            file = (clp_span){name + 1, strcspn(name + 1, "\"\n")};
    }
}

void clp_add_listing(clp_span units, clp_buf *out)
{
    for (size_t at = 0, length; at < units.size; at += length + 1) {
        clp_span unit = {units.data + at, length = strnlen(units.data + at, units.size - at)};
        listing l = {0};
        if (clp_span_find(unit, "#line "))
            list_unit(unit, &l);
        clp_buf_add(out, "", at > 0);
        for (size_t i = 0; i < l.count; i++) {
            clp_buf_printf(out, "%s\n", clp_buf_str(&l.lines[i]));
            l.failed |= l.lines[i].failed;
            clp_buf_free(&l.lines[i]);
        }
        clp_buf_puts(out,
                     l.count ? "\n#line 1\n" : ""); /* after a line that a backslash may take */
        clp_buf_add(out, unit.data, unit.size);
        out->failed |= l.failed;
        free(l.lines);
    }
}
