#include "source/header_names.h"

#include "base/strings.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_STEPS = 16, MOST_BYTES = 4096 };

typedef struct clp_macro {
    clp_span parameters; /* with the brackets; empty for a macro that has none */
    const char *body;    /* NULL until it is defined */
    bool has_several, may_be_unset;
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

static bool is_same(clp_span a, clp_span b)
{
    return a.size == b.size && !memcmp(a.data, b.data, a.size);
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
    macro *m = add(macros, name);
    if (!m)
        return;
    if (*parameters.data == '(' && strchr(text, ')'))
        parameters.size = strcspn(parameters.data, ")") + 1;
    const char *body = parameters.data + parameters.size;
    body = skip_blanks(body + (is_option && *body == '='));
    m->has_several |= m->body && !(clp_equal(m->body, body) && is_same(m->parameters, parameters));
    m->may_be_unset |= !is_option;
    m->parameters = parameters;
    m->body = body;
}

void clp_macros_undefine(clp_macros *macros, const char *name)
{
    macro *m = add(macros, word_at(name));
    if (m)
        m->may_be_unset = true;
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

/* Appends a path with the macros in it replaced. A number runs on over dots, as one token. */
static bool put_path(const clp_macros *all, clp_span path, unsigned depth, clp_buf *out)
{
    bool in_number = false;
    for (const char *at = path.data; at < path.data + path.size;) {
        clp_span word = word_at(at);
        const macro *m = word.size ? find(all, word) : NULL;
        in_number = (*at >= '0' && *at <= '9') || (in_number && *at != '/');
        if (depth > MOST_STEPS || out->size > MOST_BYTES || is_reserved(word) ||
            (!word.size && !strchr("/.-+", *at)))
            return false;
        if (m && (in_number || m->has_several || m->may_be_unset || m->parameters.size ||
                  !*m->body || !put_path(all, clp_span_of(m->body), depth + 1, out)))
            return false;
        word.size += !word.size;
        clp_buf_add(out, at, m ? 0 : word.size);
        at += word.size;
    }
    return true;
}

/* The inside of brackets that end the text. */
static bool is_bracketed(const char *text, const char *pair, clp_span *inside)
{
    const char *end = *text == pair[0] ? strchr(text + 1, pair[1]) : NULL;
    if (!end || *skip_blanks(end + 1))
        return false;
    *inside = (clp_span){text + 1, (size_t)(end - text - 1)};
    return true;
}

/* Follows macros such as `#define A(x) B(x)` to `#define B(x) #x`. */
static bool put_quoted(const clp_macros *all, const macro *m, clp_span argument, clp_buf *name)
{
    static const clp_macros none;
    for (unsigned step = 0; step < MOST_STEPS; step++) {
        if (!m || m->has_several || !m->parameters.size)
            return false;
        clp_span parameter = {m->parameters.data + 1, m->parameters.size - 2}, passed;
        if (*m->body == '#' && clp_span_is(parameter, skip_blanks(m->body + 1))) {
            clp_buf_putc(name, '"');
            bool ok = put_path(step ? all : &none, argument, 0, name);
            clp_buf_putc(name, '"');
            return ok;
        }
        clp_span next = word_at(m->body);
        if (!is_bracketed(skip_blanks(next.data + next.size), "()", &passed) ||
            !is_same(passed, parameter))
            return false;
        m = find(all, next);
    }
    return false;
}

bool clp_header_name(const clp_macros *macros, const char *operand, clp_buf *name)
{
    for (unsigned step = 0; step < MOST_STEPS; step++) {
        clp_span inside, word = word_at(operand);
        if (*operand == '"' || (*operand == '<' && !step)) {
            clp_buf_puts(name, operand);
            return true;
        }
        if (is_bracketed(operand, "<>", &inside)) {
            clp_buf_putc(name, '<');
            bool ok = put_path(macros, inside, 0, name);
            clp_buf_putc(name, '>');
            return ok;
        }
        const macro *m = find(macros, word);
        const char *rest = skip_blanks(operand + word.size);
        if (is_bracketed(rest, "()", &inside))
            return put_quoted(macros, m, inside, name);
        if (!m || m->has_several || m->parameters.size || *rest)
            return false;
        operand = m->body;
    }
    return false;
}
