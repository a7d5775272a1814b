#include "format/late.h"

#include "format/literal.h"

#include <string.h>

bool clp_late_parse_value(clp_late *late, clp_span text, clp_buf *error)
{
    if (clp_literal_parse(late->type, text, &late->bits))
        return true;
    return clp_fail(error, "the late constant %.*s is of type %s, and '%.*s' is no such number",
                    (int)late->name.size, late->name.data, late->type->name, (int)text.size,
                    text.data);
}

/* Sets the name and the type from NAME:TYPE. */
static bool parse_name_and_type(clp_span text, clp_late *late)
{
    size_t length = 0;
    while (length < text.size && clp_is_identifier_char(text.data[length]))
        length++;
    if (!length || length == text.size || text.data[length] != ':')
        return false;
    if (*text.data >= '0' && *text.data <= '9')
        return false;
    clp_span type_name = {text.data + length + 1, text.size - length - 1};
    clp_value_type type;
    if (!clp_value_type_parse(type_name, &type) || type.lanes != 1)
        return false;
    late->name = (clp_span){text.data, length};
    late->type = type.scalar;
    return true;
}

bool clp_late_declare(clp_late_set *set, clp_span text, clp_buf *error)
{
    const char *equals = memchr(text.data, '=', text.size);
    clp_span head = {text.data, equals ? (size_t)(equals - text.data) : text.size};
    clp_late late = {.has_default = equals != NULL};
    if (!parse_name_and_type(head, &late))
        return clp_fail(
            error,
            "expected NAME:TYPE[=DEFAULT], with a type from char to ulong, half, float or double");
    for (size_t i = 0; i < set->count; i++)
        if (clp_span_equal(set->items[i].name, late.name))
            return clp_fail(error, "that macro is late already");
    if (set->count == CLP_MOST_LATE)
        return clp_fail(error, "a program has at most %d late constants", CLP_MOST_LATE);
    if (equals) {
        clp_span value = {equals + 1, text.size - head.size - 1};
        if (!clp_late_parse_value(&late, value, error))
            return false;
    }
    set->items[set->count++] = late;
    return true;
}

bool clp_late_is_set_by(const clp_late *late, const char *option)
{
    if (!clp_starts_with(option, "-D") && !clp_starts_with(option, "-U"))
        return false;
    const char *name = option + strlen("-D");
    return strncmp(name, late->name.data, late->name.size) == 0 &&
           !clp_is_identifier_char(name[late->name.size]);
}

void clp_late_spell(const clp_late *late, const char *bits, clp_buf *out)
{
    static const char *const unsigned_types[] = {
        [1] = "uchar", [2] = "ushort", [4] = "uint", [8] = "ulong"};
    clp_buf_printf(out, "(as_%s((%s)%s))", late->type->name, unsigned_types[late->type->size],
                   bits);
}
