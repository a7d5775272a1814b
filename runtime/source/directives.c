#include "source/directives.h"

#include <stdlib.h>
#include <string.h>

enum { END = -1 }; /* in place of a character, past the text */

typedef struct {
    clp_span text;
    size_t at; /* the next character to read */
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
    if (c != END)
        s->at++;
    if (c == '\n')
        s->line++;
    return c;
}

static bool take_if(scanner *s, int wanted)
{
    if (peek(s) != wanted)
        return false;
    take(s);
    return true;
}

static bool is_at_line_end(scanner *s)
{
    int c = peek(s);
    return c == '\n' || c == END;
}

/* For speed, steps over characters that can start no comment, literal or new line. Returns the last
 * of them, or `last` if there were none. */
static int skip_plain(scanner *s, int last)
{
    static const bool is_special[256] = {
        ['\n'] = true, ['\\'] = true, ['/'] = true, ['"'] = true, ['\''] = true};
    const unsigned char *text = (const unsigned char *)s->text.data;
    size_t at = s->at;
    while (at < s->text.size && !is_special[text[at]])
        at++;
    if (at > s->at)
        last = text[at - 1];
    s->at = at;
    return last;
}

static void skip_line_comment(scanner *s)
{
    skip_plain(s, 0);
    while (!is_at_line_end(s)) {
        take(s);
        skip_plain(s, 0);
    }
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

/* For use outside literals: takes the next character, with a whole comment as one space. */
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

/* Reads a literal after its opening quote. One that is left open ends with its line. */
static void finish_literal(scanner *s, int quote, clp_buf *out)
{
    while (!is_at_line_end(s)) {
        int c = take(s);
        collect(out, c);
        if (c == quote)
            return;
        if (c == '\\' && !is_at_line_end(s))
            collect(out, take(s));
    }
}

/* Reads to the end of the line, into `out` unless that is NULL. `c` has been taken already. */
static void finish_line(scanner *s, int c, clp_buf *out)
{
    int before = ' ';
    while (c != '\n' && c != END) {
        collect(out, c);
        if (c == '"' && before == 'R')
            s->is_uncertain = true; /* a raw string may span lines */
        if (c == '"' || c == '\'')
            finish_literal(s, c, out);
        else if (!out)
            c = skip_plain(s, c);
        before = c;
        c = take_code(s);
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

/* Reads the directive whose '#' has just been taken, and whose line starts at `start`. `line` is
 * room to work in. False when memory runs out. */
static bool add_directive(scanner *s, size_t start, clp_buf *line, clp_directives *out)
{
    clp_directive directive = {.start = start, .line = s->line, .follows_code = out->ends_in_code};
    clp_buf_truncate(line, 0);
    finish_line(s, take_code(s), line);
    const char *name = clp_buf_str(line) + strspn(clp_buf_str(line), " \t\v\f");
    const char *rest = name;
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

/* Whether the text has a trigraph that stands for '#' or for a backslash. */
static bool has_trigraph(clp_span text)
{
    const char *at = text.data, *end = text.data + text.size;
    while (end - at > 2) {
        at = memchr(at, '?', (size_t)(end - at - 2));
        if (!at)
            return false;
        if (at[1] == '?' && (at[2] == '=' || at[2] == '/'))
            return true;
        at++;
    }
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
        bool is_digraph = c == '%' && take_if(&s, ':'); /* "%:" stands for '#' */
        if (c == '#' || is_digraph) {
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

/* The text after `#ifndef` or after `#if !defined`, or NULL for any other directive. */
static const char *operand_of_absence(const clp_directive *d)
{
    if (clp_equal(d->name, "ifndef"))
        return d->rest;
    if (!clp_equal(d->name, "if") || *d->rest != '!')
        return NULL;
    const char *after_not = d->rest + 1;
    const char *operand = clp_after(after_not + strspn(after_not, " \t"), "defined");
    if (!operand || clp_is_identifier_char(*operand))
        return NULL;
    return operand;
}

/* Whether the directive is `#ifndef NAME` or `#if !defined(NAME)`, however that is spaced, for the
 * NAME that `definition` starts with. */
static bool tests_absence(const clp_directive *d, const char *definition)
{
    const char *operand = operand_of_absence(d);
    size_t length = strcspn(definition, " \t\v\f");
    if (!operand || !length)
        return false;
    const char *name = operand + strspn(operand, " \t(");
    if (strncmp(name, definition, length) != 0)
        return false;
    const char *rest = name + length;
    return rest[strspn(rest, " \t)")] == '\0';
}

size_t clp_depth_after(const clp_directive *directive, size_t depth)
{
    if (clp_starts_with(directive->name, "if"))
        return depth + 1;
    if (clp_equal(directive->name, "endif"))
        return depth - 1;
    return depth;
}

/* Whether the first directive's group ends at the last directive, and has no #else or #elif. */
static bool is_one_group(const clp_directives *all)
{
    size_t depth = 0;
    for (size_t i = 0; i < all->count; i++) {
        depth = clp_depth_after(&all->items[i], depth);
        if (depth == 0)
            return i + 1 == all->count;
        if (depth == 1 && clp_starts_with(all->items[i].name, "el"))
            return false;
    }
    return false;
}

const char *clp_include_guard(const clp_directives *all)
{
    if (all->count < 3 || all->ends_in_code || all->items[0].follows_code)
        return NULL;
    const clp_directive *test = &all->items[0], *define = &all->items[1];
    if (!clp_equal(define->name, "define") || !tests_absence(test, define->rest))
        return NULL;
    return is_one_group(all) ? define->rest : NULL;
}

void clp_directives_free(clp_directives *directives)
{
    free(directives->items);
    clp_list_free(&directives->texts);
    *directives = (clp_directives){0};
}

void clp_copy_bare_code(clp_span text, clp_buf *out)
{
    scanner s = {.text = text};
    size_t start = out->size;
    bool follows_space = false;
    for (int c = take_code(&s); c != END; c = take_code(&s)) {
        if (is_blank(c) || c == '\n') {
            follows_space = out->size > start;
            continue;
        }
        if (follows_space)
            collect(out, ' ');
        follows_space = false;
        collect(out, c);
        if (c == '"' || c == '\'')
            finish_literal(&s, c, out);
    }
}
