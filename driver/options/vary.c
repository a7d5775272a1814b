#include "options/vary.h"

#include <ctype.h>
#include <string.h>

/* The text up to the next comma. A comma in brackets, as in (int2)(1,2), belongs to the value. */
static clp_span next_value(const char *text)
{
    size_t size = 0, depth = 0;
    for (; text[size] && (depth || text[size] != ','); size++)
        if (strchr("([{", text[size]))
            depth++;
        else if (depth && strchr(")]}", text[size]))
            depth--;
    return (clp_span){text, size};
}

static clp_span without_spaces(clp_span text)
{
    while (text.size && isspace((unsigned char)text.data[text.size - 1]))
        text.size--;
    while (text.size && isspace((unsigned char)*text.data))
        text = (clp_span){text.data + 1, text.size - 1};
    return text;
}

static void add_values(varied_macro *macro, const char *values)
{
    clp_buf option = {0};
    while (values) {
        clp_span typed = next_value(values), value = without_spaces(typed);
        clp_buf_truncate(&option, 0);
        if (value.size)
            clp_buf_printf(&option, "-D%.*s=%.*s", (int)macro->name.size, macro->name.data,
                           (int)value.size, value.data);
        clp_list_add_once(&macro->options, clp_buf_str(&option));
        values = clp_after(values + typed.size, ",");
    }
    clp_buf_free(&option);
}

exit_status vary_parse(const char *text, varied_macro *macro)
{
    *macro = (varied_macro){.name = {text, 0}};
    while (clp_is_identifier_char(text[macro->name.size]))
        macro->name.size++;
    const char *values = clp_after(text + macro->name.size, "=");
    if (values && macro->name.size && !isdigit((unsigned char)*text))
        add_values(macro, values);
    size_t count = macro->options.count;
    if (!count || (count == 1 && !*macro->options.items[0]))
        return fail(STATUS_BAD_USAGE, "--vary=%s: expected NAME=VALUE,VALUE...", text);
    return STATUS_DONE;
}
