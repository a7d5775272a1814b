#include "base/strings.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static const char SPACE[] = " \t\r\n\v\f";

clp_span clp_span_of(const char *text)
{
    return (clp_span){text, strlen(text)};
}

bool clp_span_is(clp_span span, const char *text)
{
    return clp_span_equal(span, clp_span_of(text));
}

bool clp_span_equal(clp_span a, clp_span b)
{
    return a.size == b.size && (!a.size || memcmp(a.data, b.data, a.size) == 0);
}

bool clp_span_starts(clp_span span, const char *prefix)
{
    size_t length = strlen(prefix);
    return span.size >= length && (!length || memcmp(span.data, prefix, length) == 0);
}

bool clp_span_starts_any(clp_span span, const char *const *prefixes, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (clp_span_starts(span, prefixes[i]))
            return true;
    return false;
}

bool clp_span_holds(clp_span span, uint64_t offset, uint64_t size)
{
    return offset <= span.size && size <= span.size - offset;
}

const char *clp_span_find(clp_span span, const char *text)
{
    size_t size = strlen(text);
    if (size == 0)
        return span.size ? span.data : NULL;
    for (size_t at = 0; at + size <= span.size; at++) {
        const char *start = memchr(span.data + at, *text, span.size - size - at + 1);
        if (!start || memcmp(start, text, size) == 0)
            return start;
        at = (size_t)(start - span.data);
    }
    return NULL;
}

bool clp_equal(const char *a, const char *b)
{
    return strcmp(a, b) == 0;
}

const char *clp_after(const char *text, const char *prefix)
{
    size_t length = strlen(prefix);
    return strncmp(text, prefix, length) == 0 ? text + length : NULL;
}

bool clp_starts_with(const char *text, const char *prefix)
{
    return clp_after(text, prefix) != NULL;
}

bool clp_has_word(const char *words, const char *word)
{
    size_t length = strlen(word);
    for (const char *at = words; length && (at = strstr(at, word)); at += length)
        if ((at == words || at[-1] == ' ') && (at[length] == ' ' || !at[length]))
            return true;
    return false;
}

bool clp_is_identifier_char(char c)
{
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_';
}

/* Reads one word. Returns what follows it, or NULL when a quote is left open. */
static const char *read_word(const char *text, clp_buf *word)
{
    char quote = 0;
    for (; *text && (quote || !strchr(SPACE, *text)); text++) {
        if (*text == '\\' && quote != '\'' && text[1] && strchr("\\\"' ", text[1]))
            clp_buf_putc(word, *++text);
        else if (*text == quote)
            quote = 0;
        else if (!quote && (*text == '"' || *text == '\''))
            quote = *text;
        else
            clp_buf_putc(word, *text);
    }
    return quote ? NULL : text;
}

bool clp_split_words(const char *text, clp_list *words)
{
    clp_buf word = {0};
    while (text && *(text += strspn(text, SPACE))) {
        clp_buf_truncate(&word, 0);
        text = read_word(text, &word);
        words->failed |= word.failed;
        clp_list_add_span(words, clp_buf_span(&word));
    }
    clp_buf_free(&word);
    return text != NULL;
}

void clp_join_words(const clp_list *words, clp_buf *out)
{
    out->failed |= words->failed;
    for (size_t i = 0; i < words->count; i++) {
        const char *word = words->items[i];
        bool quoted = !*word || strpbrk(word, SPACE) || strpbrk(word, "\"'\\");
        clp_buf_printf(out, "%s%s", i ? " " : "", quoted ? "\"" : "");
        for (; *word; word++) {
            if (*word == '"' || *word == '\\')
                clp_buf_putc(out, '\\');
            clp_buf_putc(out, *word);
        }
        clp_buf_puts(out, quoted ? "\"" : "");
    }
}

void clp_quote_c(const char *text, clp_buf *out)
{
    clp_buf_putc(out, '"');
    for (; *text; text++) {
        unsigned char c = (unsigned char)*text;
        if (c < ' ' || c == '"' || c == '\\' || c == '?') /* '?' could start a trigraph */
            clp_buf_printf(out, "\\%03o", c);
        else
            clp_buf_putc(out, *text);
    }
    clp_buf_putc(out, '"');
}

/* strtoull alone would also take spaces and a sign. */
static const char *read_digits(const char *text, uint64_t *value)
{
    char *end;
    errno = 0;
    *value = strtoull(text, &end, 10);
    return *text >= '0' && *text <= '9' && errno != ERANGE ? end : NULL;
}

unsigned clp_number_after(const char *text, const char *label)
{
    const char *at = strstr(text, label);
    return at ? (unsigned)strtoul(at + strlen(label), NULL, 10) : 0;
}

bool clp_parse_count(const char *text, uint64_t *value)
{
    const char *rest = read_digits(text, value);
    return rest && !*rest;
}

bool clp_parse_size(const char *text, uint64_t *bytes)
{
    static const char units[] = "KkMmGgTt";
    const char *rest = read_digits(text, bytes);
    if (!rest)
        return false;
    double fraction = 0, place = 1; /* strtod would follow the host's locale */
    if (*rest == '.')
        for (rest++; *rest >= '0' && *rest <= '9'; rest++)
            fraction += (*rest - '0') * (place /= 10);
    rest += *rest == ' ' && rest[1];
    const char *unit = *rest ? strchr(units, *rest) : NULL;
    unsigned shift = unit ? 10 * ((unsigned)(unit - units) / 2 + 1) : 0;
    rest += unit != NULL;
    rest += unit && (*rest == 'i' || *rest == 'I');
    rest += *rest == 'b' || *rest == 'B';
    if (*rest || (!unit && place < 1) || *bytes >= UINT64_MAX >> shift)
        return false;
    *bytes = (*bytes << shift) + (uint64_t)(fraction * (double)(1ULL << shift));
    return true;
}

uint64_t clp_get_le(const void *data, size_t size)
{
    uint64_t value = 0;
    while (size--)
        value = value << 8 | ((const unsigned char *)data)[size];
    return value;
}

void clp_put_le(clp_buf *out, uint64_t value, size_t size)
{
    for (; size--; value >>= 8)
        clp_buf_putc(out, (char)(value & 0xff));
}
