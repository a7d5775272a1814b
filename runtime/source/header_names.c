#include "source/header_names.h"

#include "base/strings.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_STEPS = 16, MOST_BYTES = 4096 };

typedef struct clp_macro {
    clp_span parameters; /* with the brackets; empty for a macro that has none */
    const char *body;    /* NULL until it is defined */
    bool has_several;    /* different definitions */
    bool may_be_unset;   /* a directive defines it, or something undefines it */
} macro;

static clp_span word_at(const char *text)
{
    size_t size = 0;
    while (clp_is_identifier_char(text[size]))
        size++;
    return (clp_span){text, size};
}

static const char *skip_blanks(const char *text)
{
    return text + strspn(text, " \t");
}

static macro *add(clp_macros *all, clp_span name)
{
    all->names.keys.failed |=
        !clp_reserve(&all->items, &all->capacity, all->names.keys.count + 1, sizeof(macro));
    size_t number = clp_index_add_span(&all->names, name);
    return number == CLP_NOT_FOUND ? NULL : &all->items[number];
}

static const macro *find(const clp_macros *all, clp_span name)
{
    size_t number = clp_index_find_span(&all->names, name);
    return number == CLP_NOT_FOUND || !all->items[number].body ? NULL : &all->items[number];
}

void clp_macros_define(clp_macros *macros, const char *text, bool is_option)
{
    clp_span name = word_at(text), parameters = {text + name.size, 0};
    macro *definition = add(macros, name);
    if (!definition)
        return;
    if (*parameters.data == '(' && strchr(text, ')'))
        parameters.size = strcspn(parameters.data, ")") + 1;
    const char *body = parameters.data + parameters.size;
    if (is_option && *body == '=')
        body++;
    body = skip_blanks(body);
    if (definition->body &&
        (!clp_equal(definition->body, body) || !clp_span_equal(definition->parameters, parameters)))
        definition->has_several = true;
    definition->may_be_unset |= !is_option;
    definition->parameters = parameters;
    definition->body = body;
}

void clp_macros_undefine(clp_macros *macros, const char *name)
{
    macro *definition = add(macros, word_at(name));
    if (definition)
        definition->may_be_unset = true;
}

void clp_macros_free(clp_macros *macros)
{
    clp_index_free(&macros->names);
    free(macros->items);
    *macros = (clp_macros){0};
}

/* Compilers define such names themselves. */
static bool is_reserved(clp_span word)
{
    return clp_span_starts(word, "__") || clp_span_starts(word, "CL_") ||
           clp_span_starts(word, "CLK_") || clp_span_starts(word, "cl_khr_");
}

/* Whether the macro is sure to be one plain text wherever it is used. */
static bool is_certain_text(const macro *definition)
{
    return !definition->has_several && !definition->may_be_unset && !definition->parameters.size &&
           *definition->body;
}

/* Appends a path with the macros in it replaced. False unless the result is certain. */
static bool put_path(const clp_macros *all, clp_span path, unsigned depth, clp_buf *out)
{
    bool in_number = false; /* a number runs on over dots and letters, as one token */
    const char *at = path.data;
    while (at < path.data + path.size) {
        clp_span word = word_at(at);
        if (depth > MOST_STEPS || out->size > MOST_BYTES || is_reserved(word))
            return false;
        if (*at >= '0' && *at <= '9')
            in_number = true;
        else if (*at == '/')
            in_number = false;
        if (!word.size) {
            if (!strchr("/.-+", *at))
                return false;
            clp_buf_putc(out, *at);
            at++;
            continue;
        }
        const macro *definition = find(all, word);
        if (definition && (in_number || !is_certain_text(definition)))
            return false;
        if (!definition)
            clp_buf_add(out, word.data, word.size);
        else if (!put_path(all, clp_span_of(definition->body), depth + 1, out))
            return false;
        at += word.size;
    }
    return true;
}

/* Whether the whole text is in the two brackets of `pair`. If so, sets `inside`. */
static bool is_bracketed(const char *text, const char *pair, clp_span *inside)
{
    if (*text != pair[0])
        return false;
    const char *end = strchr(text + 1, pair[1]);
    if (!end || *skip_blanks(end + 1))
        return false;
    *inside = (clp_span){text + 1, (size_t)(end - text - 1)};
    return true;
}

/* Appends what a macro makes of its one argument, if it passes that on, as `#define A(x) B(x)`
 * does, until one quotes it, as `#define B(x) #x` does. */
static bool put_quoted(const clp_macros *all, const macro *definition, clp_span argument,
                       clp_buf *name)
{
    static const clp_macros none;
    for (unsigned step = 0; step < MOST_STEPS; step++) {
        if (!definition || definition->has_several || !definition->parameters.size)
            return false;
        clp_span parameter = {definition->parameters.data + 1, definition->parameters.size - 2};
        if (*definition->body == '#' && clp_span_is(parameter, skip_blanks(definition->body + 1))) {
            /* The macros in an argument are replaced only if it has been passed on. */
            const clp_macros *replaced = step ? all : &none;
            clp_buf_putc(name, '"');
            bool ok = put_path(replaced, argument, 0, name);
            clp_buf_putc(name, '"');
            return ok;
        }
        clp_span next = word_at(definition->body), passed;
        if (!is_bracketed(skip_blanks(next.data + next.size), "()", &passed) ||
            !clp_span_equal(passed, parameter))
            return false;
        definition = find(all, next);
    }
    return false;
}

bool clp_header_name(const clp_macros *macros, const char *operand, clp_buf *name)
{
    for (unsigned step = 0; step < MOST_STEPS; step++) {
        clp_span inside, word = word_at(operand);
        /* A <name> that a macro gave is tokens, and may have more macros in it. */
        if (*operand == '"' || (*operand == '<' && step == 0)) {
            clp_buf_puts(name, operand);
            return true;
        }
        if (is_bracketed(operand, "<>", &inside)) {
            clp_buf_putc(name, '<');
            bool ok = put_path(macros, inside, 0, name);
            clp_buf_putc(name, '>');
            return ok;
        }
        const macro *definition = find(macros, word);
        const char *rest = skip_blanks(operand + word.size);
        if (is_bracketed(rest, "()", &inside))
            return put_quoted(macros, definition, inside, name);
        if (!definition || definition->has_several || definition->parameters.size || *rest)
            return false;
        operand = definition->body;
    }
    return false;
}
