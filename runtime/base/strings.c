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
        /* Skips to the next place that has the first character, and room for the rest. */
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
    if (length == 0)
        return false;
    for (const char *at = strstr(words, word); at; at = strstr(at + length, word)) {
        bool starts_word = at == words || at[-1] == ' ';
        bool ends_word = at[length] == ' ' || at[length] == '\0';
        if (starts_word && ends_word)
            return true;
    }
    return false;
}

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

bool clp_is_identifier_char(char c)
{
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || is_digit(c) || c == '_';
}

static bool starts_with_escape(const char *text)
{
    return text[0] == '\\' && text[1] != '\0' && strchr("\\\"' ", text[1]);
}

/* Appends one word, without its quotes. Returns what follows it, or NULL when a quote is left open.
 */
static const char *read_word(const char *text, clp_buf *word)
{
    char open_quote = 0;
    for (; *text; text++) {
        if (!open_quote && strchr(SPACE, *text))
            break;
        if (open_quote != '\'' && starts_with_escape(text)) {
            text++;
            clp_buf_putc(word, *text);
        } else if (*text == open_quote) {
            open_quote = 0;
        } else if (!open_quote && (*text == '"' || *text == '\'')) {
            open_quote = *text;
        } else {
            clp_buf_putc(word, *text);
        }
    }
    return open_quote ? NULL : text;
}

bool clp_split_words(const char *text, clp_list *words)
{
    clp_buf word = {0};
    while (text) {
        text += strspn(text, SPACE);
        if (*text == '\0')
            break;
        clp_buf_truncate(&word, 0);
        text = read_word(text, &word);
        words->failed |= word.failed;
        clp_list_add_span(words, clp_buf_span(&word));
    }
    clp_buf_free(&word);
    return text != NULL;
}

static void write_word(const char *word, clp_buf *out)
{
    bool needs_quotes = *word == '\0' || strpbrk(word, SPACE) || strpbrk(word, "\"'\\");
    if (!needs_quotes) {
        clp_buf_puts(out, word);
        return;
    }
    clp_buf_putc(out, '"');
    for (; *word; word++) {
        if (*word == '"' || *word == '\\')
            clp_buf_putc(out, '\\');
        clp_buf_putc(out, *word);
    }
    clp_buf_putc(out, '"');
}

void clp_join_words(const clp_list *words, clp_buf *out)
{
    out->failed |= words->failed;
    for (size_t i = 0; i < words->count; i++) {
        if (i > 0)
            clp_buf_putc(out, ' ');
        write_word(words->items[i], out);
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

/* Reads the decimal number that starts `text`. Returns what follows it, or NULL if there is no
 * number or it is too large. */
static const char *read_digits(const char *text, uint64_t *value)
{
    char *end;
    errno = 0;
    *value = strtoull(text, &end, 10);
    /* strtoull alone would also take spaces and a sign. */
    if (!is_digit(*text) || errno == ERANGE)
        return NULL;
    return end;
}

unsigned clp_number_after(const char *text, const char *label)
{
    const char *found = strstr(text, label);
    if (!found)
        return 0;
    return (unsigned)strtoul(found + strlen(label), NULL, 10);
}

bool clp_parse_count(const char *text, uint64_t *value)
{
    const char *rest = read_digits(text, value);
    return rest && *rest == '\0';
}

/* Reads the digits after a decimal point, and returns what follows them. strtod would follow the
 * application's locale. */
static const char *read_fraction(const char *digits, double *fraction)
{
    double place = 1;
    for (; is_digit(*digits); digits++) {
        place /= 10;
        *fraction += (*digits - '0') * place;
    }
    return digits;
}

/* Reads a unit such as "k", "MB", " GiB", "b" or "". Sets `shift` to its power of two, and returns
 * what follows it. */
static const char *read_unit(const char *text, unsigned *shift)
{
    static const char *const prefixes[] = {"Kk", "Mm", "Gg", "Tt"};
    *shift = 0;
    if (text[0] == ' ' && text[1] != '\0')
        text++;
    for (unsigned i = 0; *text && i < CLP_COUNT(prefixes); i++)
        if (strchr(prefixes[i], *text))
            *shift = 10 * (i + 1);
    if (*shift > 0) {
        text++;
        if (*text == 'i' || *text == 'I')
            text++;
    }
    if (*text == 'b' || *text == 'B')
        text++;
    return text;
}

bool clp_parse_size(const char *text, uint64_t *bytes)
{
    const char *rest = read_digits(text, bytes);
    if (!rest)
        return false;
    double fraction = 0;
    bool has_fraction = rest[0] == '.' && is_digit(rest[1]);
    if (*rest == '.')
        rest = read_fraction(rest + 1, &fraction);
    unsigned shift;
    rest = read_unit(rest, &shift);

    bool splits_a_byte = has_fraction && shift == 0;
    bool is_too_large = *bytes >= UINT64_MAX >> shift;
    if (*rest != '\0' || splits_a_byte || is_too_large)
        return false;
    *bytes = (*bytes << shift) + (uint64_t)(fraction * (double)(1ULL << shift));
    return true;
}

uint64_t clp_get_le(const void *data, size_t size)
{
    const unsigned char *bytes = data;
    uint64_t value = 0;
    for (size_t i = size; i > 0; i--)
        value = value << 8 | bytes[i - 1];
    return value;
}

void clp_put_le(clp_buf *out, uint64_t value, size_t size)
{
    for (size_t i = 0; i < size; i++) {
        clp_buf_putc(out, (char)(value & 0xff));
        value >>= 8;
    }
}
