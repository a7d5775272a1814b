#include "source/wide_text.h"

#include <limits.h>
#include <stdint.h>

/* UTF-16 writes a code from FIRST_PAIRED on as a high and a low surrogate, with ten bits in each.
 */
enum { FIRST_PAIRED = 0x10000, LAST_CODE = 0x10ffff };
enum { HIGH_SURROGATES = 0xd800, LOW_SURROGATES = 0xdc00, SURROGATE_BITS = 10 };

static bool is_among(uint32_t surrogates, uint32_t unit)
{
    return unit >> SURROGATE_BITS == surrogates >> SURROGATE_BITS;
}

/* Takes the first unit off the text. */
static uint32_t take_unit(clp_wide_encoding encoding, clp_span *text)
{
    uint32_t unit = 0;
    for (size_t i = 0; i < encoding.unit_size; i++) {
        size_t place = encoding.is_big_endian ? i : encoding.unit_size - 1 - i;
        unit = unit << CHAR_BIT | (unsigned char)text->data[place];
    }
    *text = (clp_span){text->data + encoding.unit_size, text->size - encoding.unit_size};
    return unit;
}

/* Takes the first character off the text. False if it is not a valid one. */
static bool take_code(clp_wide_encoding encoding, clp_span *text, uint32_t *code)
{
    *code = take_unit(encoding, text);
    if (!is_among(HIGH_SURROGATES, *code))
        return !is_among(LOW_SURROGATES, *code) && *code <= LAST_CODE;
    if (encoding.unit_size != sizeof(uint16_t) || !text->size)
        return false;
    uint32_t low = take_unit(encoding, text);
    *code = FIRST_PAIRED + ((*code - HIGH_SURROGATES) << SURROGATE_BITS) + (low - LOW_SURROGATES);
    return is_among(LOW_SURROGATES, low);
}

static void put_utf8(uint32_t code, clp_buf *out)
{
    /* By how many bytes follow the first: the highest code that fits, and the first byte's mark. */
    static const struct {
        uint32_t last_code, mark;
    } LENGTHS[] = {{0x7f, 0}, {0x7ff, 0xc0}, {0xffff, 0xe0}, {LAST_CODE, 0xf0}};
    enum { FOLLOWER_MARK = 0x80, FOLLOWER_BITS = 6, FOLLOWER_MASK = 0x3f };
    unsigned followers = 0;
    while (code > LENGTHS[followers].last_code)
        followers++;
    clp_buf_putc(out, (char)(LENGTHS[followers].mark | code >> (followers * FOLLOWER_BITS)));
    for (; followers > 0; followers--) {
        uint32_t bits = code >> ((followers - 1) * FOLLOWER_BITS);
        clp_buf_putc(out, (char)(FOLLOWER_MARK | (bits & FOLLOWER_MASK)));
    }
}

bool clp_decode_wide(clp_wide_encoding encoding, clp_span text, clp_buf *out)
{
    CLP_ASSERT(text.size % encoding.unit_size == 0);
    while (text.size) {
        uint32_t code;
        if (!take_code(encoding, &text, &code))
            return false;
        put_utf8(code, out);
    }
    return true;
}
