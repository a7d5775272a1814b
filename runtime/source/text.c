#include "source/text.h"

#include "base/strings.h"
#include "os/os.h"

#include <string.h>

enum { CTRL_Z = 0x1a, FIRST_PAST_ASCII = 0x80 };

/* UTF-32LE comes before UTF-16LE, whose mark is the start of its own. UTF-8 needs no decoding, and
 * its mark is among the invisibles below. */
static const struct marked_encoding {
    const char *name;
    size_t unit_size;
    clp_span mark;
} MARKED_ENCODINGS[] = {
    {"UTF-32LE", 4, {"\xff\xfe\0\0", 4}},
    {"UTF-32BE", 4, {"\0\0\xfe\xff", 4}},
    {"UTF-16LE", 2, {"\xff\xfe", 2}},
    {"UTF-16BE", 2, {"\xfe\xff", 2}},
};

/* What editors and web pages leave in code, and Clang warns of or refuses. */
static const char *const INVISIBLES[][2] = {
    {u8"\u00a0", " "}, {u8"\u2000", " "}, {u8"\u2001", " "}, {u8"\u2002", " "},
    {u8"\u2003", " "}, {u8"\u2004", " "}, {u8"\u2005", " "}, {u8"\u2006", " "},
    {u8"\u2007", " "}, {u8"\u2008", " "}, {u8"\u2009", " "}, {u8"\u200a", " "},
    {u8"\u202f", " "}, {u8"\u3000", " "}, {u8"\u200b", ""},  {u8"\ufeff", ""},
};

static const struct marked_encoding *encoding_of(clp_span raw)
{
    for (size_t i = 0; i < CLP_COUNT(MARKED_ENCODINGS); i++) {
        clp_span mark = MARKED_ENCODINGS[i].mark;
        if (raw.size >= mark.size && memcmp(raw.data, mark.data, mark.size) == 0)
            return &MARKED_ENCODINGS[i];
    }
    return NULL;
}

/* Appends the first of `bytes`, or the replacement of the invisible character that they start with.
 * Returns how many bytes that took. */
static size_t put_visible(clp_span bytes, clp_buf *out)
{
    for (size_t i = 0; i < CLP_COUNT(INVISIBLES); i++) {
        if (clp_span_starts(bytes, INVISIBLES[i][0])) {
            clp_buf_puts(out, INVISIBLES[i][1]);
            return strlen(INVISIBLES[i][0]);
        }
    }
    clp_buf_putc(out, *bytes.data);
    return 1;
}

typedef enum { CODE, LINE_COMMENT, BLOCK_COMMENT, STRING_LITERAL, CHARACTER_LITERAL } context;

static bool is_ascii(char c)
{
    return (unsigned char)c < FIRST_PAST_ASCII;
}

/* The context after one character that starts or ends no comment of two characters. */
static context context_after(context now, char c)
{
    if (now == BLOCK_COMMENT)
        return now;
    if (c == '\n')
        return CODE;
    if (now == CODE && c == '"')
        return STRING_LITERAL;
    if (now == CODE && c == '\'')
        return CHARACTER_LITERAL;
    if ((now == STRING_LITERAL && c == '"') || (now == CHARACTER_LITERAL && c == '\''))
        return CODE;
    return now;
}

/* Moves the context over the ASCII at `at`, and returns how many bytes that took. */
static size_t advance(context *state, const char *at, size_t left)
{
    int next = left > 1 ? at[1] : 0;
    bool is_escape = *at == '\\' && *state != BLOCK_COMMENT && next > 0 && next != '\r';
    if (is_escape)
        return 2;
    if (*state == CODE && *at == '/' && (next == '/' || next == '*')) {
        *state = next == '/' ? LINE_COMMENT : BLOCK_COMMENT;
        return 2;
    }
    if (*state == BLOCK_COMMENT && *at == '*' && next == '/') {
        *state = CODE;
        return 2;
    }
    *state = context_after(*state, *at);
    return 1;
}

/* The length of the text up to its last byte past ASCII. Most sources have none, so this looks at
 * eight bytes at a time. */
static size_t end_of_non_ascii(clp_span text)
{
    size_t end = text.size;
    for (uint64_t word; end >= sizeof word; end -= sizeof word) {
        memcpy(&word, text.data + end - sizeof word, sizeof word);
        if (word & 0x8080808080808080U)
            break;
    }
    while (end && is_ascii(text.data[end - 1]))
        end--;
    return end;
}

/* Steps over ASCII that cannot change the state. The text must have other bytes ahead. */
static size_t skip_plain(const char *text, size_t at)
{
    static const bool is_special[FIRST_PAST_ASCII] = {
        ['\n'] = true, ['\\'] = true, ['/'] = true, ['*'] = true, ['"'] = true, ['\''] = true};
    while (is_ascii(text[at]) && !is_special[(unsigned char)text[at]])
        at++;
    return at;
}

/* Appends the text, with the invisible characters outside its literals replaced. */
static void clean_characters(clp_span text, clp_buf *out)
{
    context state = CODE;
    size_t copied = 0;
    for (size_t i = 0, end = end_of_non_ascii(text); i < end;) {
        i = skip_plain(text.data, i);
        if (is_ascii(text.data[i])) {
            i += advance(&state, text.data + i, text.size - i);
        } else if (state == STRING_LITERAL || state == CHARACTER_LITERAL) {
            i++;
        } else {
            clp_buf_add(out, text.data + copied, i - copied);
            i += put_visible((clp_span){text.data + i, end - i}, out);
            copied = i;
        }
    }
    clp_buf_add(out, text.data + copied, text.size - copied);
}

/* Appends the text with LF for each CR LF and for each lone CR. */
static void clean_line_ends(clp_span text, clp_buf *out)
{
    const char *at = text.data, *end = text.data + text.size;
    while (at < end) {
        const char *cr = memchr(at, '\r', (size_t)(end - at));
        if (!cr) {
            clp_buf_add(out, at, (size_t)(end - at));
            break;
        }
        clp_buf_add(out, at, (size_t)(cr - at));
        at = cr + 1;
        /* CR CR LF, from converting a file twice, is one line end. */
        const char *next = at < end && *at == '\r' ? at + 1 : at;
        if (next >= end || *next != '\n')
            clp_buf_putc(out, '\n');
    }
}

/* Cuts the text at the first NUL or Ctrl-Z that only such marks and line ends follow. */
static clp_span trim_end_marks(clp_span text)
{
    size_t keep = text.size;
    for (size_t left = text.size; left > 0; left--) {
        char c = text.data[left - 1];
        if (c == '\0' || c == CTRL_Z)
            keep = left - 1;
        else if (c != '\n' && c != '\r')
            break;
    }
    return (clp_span){text.data, keep};
}

bool clp_clean_text(clp_span raw, clp_buf *out)
{
    clp_buf decoded = {0}, lines = {0};
    const struct marked_encoding *encoding = encoding_of(raw);
    bool is_text = true;
    if (encoding) {
        raw.size -= raw.size % encoding->unit_size; /* drops a Ctrl-Z or NUL of one byte */
        is_text = clp_os_decode(encoding->name, raw, &decoded) == 0 || decoded.failed;
        raw = clp_buf_span(&decoded);
    }
    raw = trim_end_marks(raw);
    if (raw.size && memchr(raw.data, '\0', raw.size))
        is_text = false;
    if (is_text && raw.size && memchr(raw.data, '\r', raw.size)) {
        clean_line_ends(raw, &lines);
        raw = clp_buf_span(&lines);
    }
    if (is_text)
        clean_characters(raw, out);
    out->failed |= decoded.failed || lines.failed;
    clp_buf_free(&decoded);
    clp_buf_free(&lines);
    return is_text;
}
