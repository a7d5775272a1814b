#include "format/late.h"

#include "format/literal.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static bool set_value(clp_late *late, clp_span text, clp_buf *error)
{
    return clp_literal_parse(late->type, text, &late->bits) ||
           clp_fail(error, "the late constant %.*s is of type %s, and '%.*s' is no such number",
                    (int)late->name.size, late->name.data, late->type->name, (int)text.size,
                    text.data);
}

bool clp_late_declare(clp_late_set *set, clp_span text, clp_buf *error)
{
    clp_late late = {.name = {text.data, 0}};
    while (late.name.size < text.size && clp_is_identifier_char(text.data[late.name.size]))
        late.name.size++;
    const char *colon = text.data + late.name.size, *end = text.data + text.size;
    const char *equals = memchr(text.data, '=', text.size);
    clp_value_type type;
    if (!late.name.size || (*text.data >= '0' && *text.data <= '9') || colon == end ||
        *colon != ':' ||
        !clp_value_type_parse((clp_span){colon + 1, (size_t)((equals ? equals : end) - colon - 1)},
                              &type) ||
        type.lanes != 1)
        return clp_fail(
            error,
            "expected NAME:TYPE[=DEFAULT], with a type from char to ulong, half, float or double");
    for (size_t i = 0; i < set->count; i++)
        if (set->items[i].name.size == late.name.size &&
            memcmp(set->items[i].name.data, text.data, late.name.size) == 0)
            return clp_fail(error, "that macro is late already");
    if (set->count == CLP_MOST_LATE)
        return clp_fail(error, "a program has at most %d late constants", CLP_MOST_LATE);
    late.type = type.scalar;
    late.has_default = equals != NULL;
    if (equals && !set_value(&late, (clp_span){equals + 1, (size_t)(end - equals - 1)}, error))
        return false;
    set->items[set->count++] = late;
    return true;
}

bool clp_late_read(clp_late_set *set, const char *lines, clp_buf *error)
{
    bool ok = true;
    for (size_t length; ok && *lines; lines += length + (lines[length] != '\0'))
        ok = clp_late_declare(set, (clp_span){lines, length = strcspn(lines, "\n")}, error);
    return ok;
}

bool clp_late_is_set_by(const clp_late *late, const char *option)
{
    return (clp_starts_with(option, "-D") || clp_starts_with(option, "-U")) &&
           strncmp(option + 2, late->name.data, late->name.size) == 0 &&
           !clp_is_identifier_char(option[2 + late->name.size]);
}

/* The last option on a macro counts. */
static bool take_one(clp_late *late, clp_list *options, bool *is_given, clp_buf *error)
{
    bool ok = true, is_settled = false;
    for (size_t i = options->count; i-- > 0;) {
        const char *option = options->items[i];
        if (!clp_late_is_set_by(late, option))
            continue;
        const char *rest = option + 2 + late->name.size;
        if (!is_settled && (*is_given = option[1] == 'D'))
            ok = set_value(late, clp_span_of(rest + (*rest == '=')), error);
        is_settled = true;
        clp_list_remove(options, i);
    }
    return ok;
}

bool clp_late_take(clp_late_set *set, clp_list *options, clp_buf *error)
{
    for (clp_late *late = set->items; late < set->items + set->count; late++) {
        uint64_t before = late->bits;
        bool is_given = false;
        int length = (int)late->name.size;
        if (!take_one(late, options, &is_given, error))
            return false;
        if (!is_given && !late->has_default)
            return clp_fail(error,
                            "the late constant %.*s has no default; give -D%.*s=VALUE, of type %s",
                            length, late->name.data, length, late->name.data, late->type->name);
        set->differs |= !late->has_default || late->bits != before;
    }
    return true;
}

void clp_late_spell(const clp_late *late, const char *bits, clp_buf *out)
{
    static const char *const unsigned_types[] = {
        [1] = "uchar", [2] = "ushort", [4] = "uint", [8] = "ulong"};
    clp_buf_printf(out, "(as_%s((%s)%s))", late->type->name, unsigned_types[late->type->size],
                   bits);
}

void clp_late_add_options(const clp_late_set *set, clp_list *options)
{
    for (const clp_late *late = set->items; late < set->items + set->count; late++) {
        char bits[sizeof "0x1234567812345678u"];
        clp_buf value = {0};
        (void)snprintf(bits, sizeof bits, "0x%" PRIx64 "u", late->bits);
        clp_late_spell(late, bits, &value);
        clp_list_addf(options, "-D%.*s=%s", (int)late->name.size, late->name.data,
                      clp_buf_str(&value));
        options->failed |= value.failed;
        clp_buf_free(&value);
    }
}
