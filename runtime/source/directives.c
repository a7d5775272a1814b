#include "source/directives.h"

#include <stdlib.h>
#include <string.h>

enum { END = -1 };

typedef struct {
    clp_span text;
    size_t at;
    unsigned line;
    bool is_uncertain;
} scanner;

static bool is_blank(int c)
{
    return c == ' ' || c == '\t' || c == '\v' || c == '\f';
}

static void skip_joined_lines(scanner *s)
{
    while (s->at < s->text.size && s->text.data[s->at] == '\\') {
        size_t next = s->at + 1;
        while (next < s->text.size && is_blank(s->text.data[next]))
            next++;
        if (next == s->text.size || s->text.data[next] != '\n')
            break;
        s->at = next + 1;
        s->line++;
    }
}

/* The next character, after any backslash that joins two lines. */
static inline int peek(scanner *s)
{
    if (s->at < s->text.size && s->text.data[s->at] == '\\')
        skip_joined_lines(s);
    return s->at < s->text.size ? (unsigned char)s->text.data[s->at] : END;
}

static inline int take(scanner *s)
{
    int c = peek(s);
    s->at += c != END;
    s->line += c == '\n';
    return c;
}

static bool take_if(scanner *s, int wanted)
{
    return peek(s) == wanted && take(s) == wanted;
}

/* Steps over characters that can start no comment, literal or new line. Gives the last one read. */
static int skip_plain(scanner *s, int last)
{
    static const bool is_special[256] = {
        ['\n'] = true, ['\\'] = true, ['/'] = true, ['"'] = true, ['\''] = true};
    const unsigned char *text = (const unsigned char *)s->text.data;
    size_t at = s->at;
    while (at < s->text.size && !is_special[text[at]])
        at++;
    last = at > s->at ? text[at - 1] : last;
    s->at = at;
    return last;
}

static void skip_line_comment(scanner *s)
{
    for (skip_plain(s, 0); peek(s) != '\n' && peek(s) != END; skip_plain(s, 0))
        take(s);
}

static void skip_block_comment(scanner *s)
{
    int before, c = ' ';
    do {
        before = skip_plain(s, c);
        c = take(s);
    } while (c != END && !(before == '*' && c == '/'));
    s->is_uncertain |= c == END;
}

/* The next character outside literals, with a whole comment as one space. */
static inline int take_code(scanner *s)
{
    int c = take(s);
    if (c == '/' && take_if(s, '/'))
        skip_line_comment(s);
    else if (c == '/' && take_if(s, '*'))
        skip_block_comment(s);
    else
        return c;
    return ' ';
}

static void collect(clp_buf *out, int c)
{
    if (out)
        clp_buf_putc(out, (char)c);
}

/* Reads on from `c` to the end of the line, into `out` unless that is NULL. */
static void finish_line(scanner *s, int c, clp_buf *out)
{
    for (int before = ' '; c != '\n' && c != END; before = c, c = take_code(s)) {
        collect(out, c);
        if (c != '"' && c != '\'') {
            c = out ? c : skip_plain(s, c);
            continue;
        }
        s->is_uncertain |= c == '"' && before == 'R';
        for (int inside = 0; inside != c && peek(s) != '\n' && peek(s) != END;) {
            collect(out, inside = take(s));
            if (inside == '\\' && peek(s) != '\n' && peek(s) != END)
                collect(out, take(s));
        }
    }
}

static const char *keep_trimmed(clp_directives *out, const char *text, size_t length)
{
    for (; length && is_blank(*text); length--)
        text++;
    while (length && is_blank(text[length - 1]))
        length--;
    clp_list_add_span(&out->texts, (clp_span){text, length});
    return out->texts.failed ? "" : out->texts.items[out->texts.count - 1];
}

static bool add_directive(scanner *s, size_t start, clp_buf *line, clp_directives *out)
{
    clp_directive directive = {.start = start, .line = s->line, .follows_code = out->ends_in_code};
    clp_buf_truncate(line, 0);
    finish_line(s, take_code(s), line);
    const char *name = clp_buf_str(line) + strspn(clp_buf_str(line), " \t\v\f"), *rest = name;
    while (clp_is_identifier_char(*rest))
        rest++;
    directive.name = keep_trimmed(out, name, (size_t)(rest - name));
    directive.rest = keep_trimmed(out, rest, strlen(rest));
    directive.end = s->at;
    directive.next_line = s->line;
    out->ends_in_code = false;
    if (line->failed || out->texts.failed ||
        !clp_reserve(&out->items, &out->capacity, out->count + 1, sizeof directive))
        return false;
    out->items[out->count++] = directive;
    return true;
}

/* One that stands for '#' or a backslash. */
static bool has_trigraph(clp_span text)
{
    const char *end = text.data + text.size;
    for (const char *at = text.data; end - at > 2 && (at = memchr(at, '?', (size_t)(end - at - 2)));
         at++)
        if (at[1] == '?' && (at[2] == '=' || at[2] == '/'))
            return true;
    return false;
}

bool clp_find_directives(clp_span text, clp_directives *out)
{
    scanner s = {.text = text, .line = 1};
    clp_buf line = {0};
    bool ok = true;
    *out = (clp_directives){0};
    while (ok && s.at < text.size) {
        size_t start = s.at;
        while (s.at < text.size && text.data[s.at] == ' ')
            s.at++;
        int c = take_code(&s);
        while (is_blank(c))
            c = take_code(&s);
        if (c == '#' || (c == '%' && take_if(&s, ':'))) {
            ok = add_directive(&s, start, &line, out);
        } else {
            out->ends_in_code |= c != '\n' && c != END;
            finish_line(&s, c, NULL);
        }
    }
    out->is_uncertain = s.is_uncertain || has_trigraph(text);
    clp_buf_free(&line);
    return ok;
}

/* Whether the directive is `#ifndef NAME` or `#if !defined(NAME)`, however that is spaced. */
static bool tests_absence(const clp_directive *d, const char *name)
{
    const char *at = d->rest;
    if (clp_equal(d->name, "if") && *at == '!')
        at = clp_after(at + 1 + strspn(at + 1, " \t"), "defined");
    else if (!clp_equal(d->name, "ifndef"))
        return false;
    if (!at || (at != d->rest && clp_is_identifier_char(*at)))
        return false;
    size_t size = strcspn(name, " \t\v\f");
    at += strspn(at, " \t(");
    return size && !strncmp(at, name, size) && !at[size + strspn(at + size, " \t)")];
}

const char *clp_include_guard(const clp_directives *d)
{
    if (d->count < 3 || d->ends_in_code || d->items[0].follows_code ||
        !clp_equal(d->items[1].name, "define") || !tests_absence(d->items, d->items[1].rest))
        return NULL;
    size_t depth = 0;
    for (size_t i = 0; i < d->count; i++) {
        depth += clp_starts_with(d->items[i].name, "if");
        depth -= clp_equal(d->items[i].name, "endif");
        if (!depth)
            return i + 1 == d->count ? d->items[1].rest : NULL;
        if (depth == 1 && clp_starts_with(d->items[i].name, "el"))
            return NULL;
    }
    return NULL;
}

void clp_directives_free(clp_directives *directives)
{
    free(directives->items);
    clp_list_free(&directives->texts);
    *directives = (clp_directives){0};
}
