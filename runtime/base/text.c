#include "base/text.h"

#include "base/strings.h"

#include <string.h>

enum { CTRL_Z = 0x1a, BYTE_ORDER_MARK = 0xfeff };

typedef struct {
    size_t unit; /* bytes per code unit */
    bool big_endian;
} encoding;

static encoding guess_encoding(clp_span raw)
{
    const unsigned char *b = (const unsigned char *)raw.data;
    if (raw.size >= 4 && clp_get_le(b, 4) == BYTE_ORDER_MARK)
        return (encoding){4, false};
    if (raw.size >= 4 && clp_get_le(b, 4) == 0xfffe0000)
        return (encoding){4, true};
    /* Without a mark, UTF-16 shows in the zero half of the first two ASCII characters. */
    bool has_two = raw.size >= 4;
    if ((raw.size >= 2 && b[0] == 0xff && b[1] == 0xfe) ||
        (has_two && b[0] && !b[1] && b[2] && !b[3]))
        return (encoding){2, false};
    if ((raw.size >= 2 && b[0] == 0xfe && b[1] == 0xff) ||
        (has_two && !b[0] && b[1] && !b[2] && b[3]))
        return (encoding){2, true};
    return (encoding){1, false};
}

static void put_utf8(clp_buf *out, uint32_t code)
{
    static const unsigned char leads[] = {0, 0xc0, 0xe0, 0xf0};
    unsigned tail = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    clp_buf_putc(out, (char)(leads[tail] | code >> (6 * tail)));
    while (tail--)
        clp_buf_putc(out, (char)(0x80 | (code >> (6 * tail) & 0x3f)));
}

static uint32_t read_unit(const char *at, encoding how)
{
    uint32_t code = 0;
    for (size_t i = 0; i < how.unit; i++)
        code = code << 8 | (unsigned char)at[how.big_endian ? i : how.unit - 1 - i];
    return code;
}

static void decode_wide(clp_span raw, encoding how, clp_buf *out)
{
    for (size_t i = 0; i + how.unit <= raw.size; i += how.unit) {
        uint32_t code = read_unit(raw.data + i, how);
        if (how.unit == 2 && code >> 10 == 0x36 && i + 4 <= raw.size &&
            read_unit(raw.data + i + 2, how) >> 10 == 0x37) {
            i += 2;
            code = 0x10000 + ((code & 0x3ff) << 10) + (read_unit(raw.data + i, how) & 0x3ff);
        }
        put_utf8(out, code > 0x10ffff || code >> 11 == 0x1b ? 0xfffd : code);
    }
}

/* Reads one character that starts past ASCII. A byte that starts no UTF-8 sequence is Latin-1. */
static size_t read_utf8(clp_span text, uint32_t *code)
{
    const unsigned char *b = (const unsigned char *)text.data;
    size_t length = 2 + (size_t)(b[0] >= 0xe0) + (size_t)(b[0] >= 0xf0);
    *code = b[0];
    if (b[0] < 0xc2 || b[0] > 0xf4 || length > text.size)
        return 1;
    uint32_t value = b[0] & (0x7fU >> length);
    for (size_t i = 1; i < length; i++) {
        if (b[i] >> 6 != 2)
            return 1;
        value = value << 6 | (b[i] & 0x3f);
    }
    if (value < 0x80 || value > 0x10ffff)
        return 1;
    *code = value;
    return length;
}

static void put_plain(clp_buf *out, uint32_t code)
{
    if (code == 0xa0 || (code >= 0x2000 && code <= 0x200a) || code == 0x202f || code == 0x3000)
        clp_buf_putc(out, ' ');
    else if (code != BYTE_ORDER_MARK && code != 0x200b)
        put_utf8(out, code);
}

/* Where the scan is: in code, in a comment, or in a literal, named by its quote. */
enum { CODE, LINE_COMMENT, BLOCK_COMMENT };

/* Moves the state over the ASCII at `at`, and returns how many bytes that took. */
static size_t advance(int *state, const char *at, size_t left)
{
    int next = left > 1 ? at[1] : 0;
    if (*at == '\\' && *state != BLOCK_COMMENT && next > 0 && next != '\r')
        return 2;
    if (*state == CODE && *at == '/' && (next == '/' || next == '*')) {
        *state = next == '/' ? LINE_COMMENT : BLOCK_COMMENT;
        return 2;
    }
    if (*state == BLOCK_COMMENT && *at == '*' && next == '/') {
        *state = CODE;
        return 2;
    }
    if (*state == CODE && (*at == '"' || *at == '\''))
        *state = (unsigned char)*at;
    else if (*state != BLOCK_COMMENT && (*at == '\n' || (*state > BLOCK_COMMENT && *at == *state)))
        *state = CODE;
    return 1;
}

/* The length of the text up to its last byte past ASCII. */
static size_t end_of_non_ascii(clp_span text)
{
    size_t end = text.size;
    for (uint64_t word; end >= sizeof word; end -= sizeof word) {
        memcpy(&word, text.data + end - sizeof word, sizeof word);
        if (word & 0x8080808080808080U)
            break;
    }
    while (end && (unsigned char)text.data[end - 1] < 0x80)
        end--;
    return end;
}

/* Steps over ASCII that cannot change the state. The text must have other bytes ahead. */
static size_t skip_plain(const char *text, size_t at)
{
    static const bool is_special[0x80] = {
        ['\n'] = true, ['\\'] = true, ['/'] = true, ['*'] = true, ['"'] = true, ['\''] = true};
    while ((unsigned char)text[at] < 0x80 && !is_special[(unsigned char)text[at]])
        at++;
    return at;
}

static void clean_characters(clp_span text, clp_buf *out)
{
    int state = CODE;
    size_t copied = 0;
    for (size_t i = 0, end = end_of_non_ascii(text); i < end;) {
        i = skip_plain(text.data, i);
        if ((unsigned char)text.data[i] < 0x80) {
            i += advance(&state, text.data + i, text.size - i);
        } else if (state > BLOCK_COMMENT) {
            i++;
        } else {
            uint32_t code;
            clp_buf_add(out, text.data + copied, i - copied);
            i += read_utf8((clp_span){text.data + i, text.size - i}, &code);
            put_plain(out, code);
            copied = i;
        }
    }
    clp_buf_add(out, text.data + copied, text.size - copied);
}

static void clean_line_ends(clp_span text, clp_buf *out)
{
    const char *end = text.data + text.size;
    for (const char *at = text.data, *cr; at < end; at = cr + 1) {
        if (!(cr = memchr(at, '\r', (size_t)(end - at)))) {
            clp_buf_add(out, at, (size_t)(end - at));
            break;
        }
        clp_buf_add(out, at, (size_t)(cr - at));
        /* CR CR LF, from converting a file twice, is one line end. */
        const char *next = cr + 1 < end && cr[1] == '\r' ? cr + 2 : cr + 1;
        if (next >= end || *next != '\n')
            clp_buf_putc(out, '\n');
    }
}

static clp_span trim_end_marks(clp_span text)
{
    size_t keep = text.size;
    for (size_t i = text.size; i-- > 0;) {
        char c = text.data[i];
        if (c == '\0' || c == CTRL_Z)
            keep = i;
        else if (c != '\n' && c != '\r')
            break;
    }
    return (clp_span){text.data, keep};
}

bool clp_clean_text(clp_span raw, clp_buf *out)
{
    clp_buf decoded = {0}, lines = {0};
    encoding how = guess_encoding(raw);
    if (how.unit > 1) {
        decode_wide(raw, how, &decoded);
        raw = clp_buf_span(&decoded);
    }
    raw = trim_end_marks(raw);
    bool is_text = !raw.size || !memchr(raw.data, '\0', raw.size);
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
