#include "format/literal.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST = 400, MOST_EXPONENT = 100000 };

static const char DECIMAL[] = "0123456789", HEX[] = "0123456789abcdef";

/* Leaves the bare number in lower case. */
static bool unwrap(clp_span text, char number[LONGEST], bool *is_negative)
{
    while (text.size) {
        char first = *text.data, last = text.data[text.size - 1];
        bool is_bracketed = text.size > 1 && first == '(' && last == ')';
        bool is_prefix = first == ' ' || first == '+' || first == '-';
        if (!is_bracketed && !is_prefix && last != ' ')
            break;
        *is_negative ^= first == '-';
        text = (clp_span){text.data + (is_bracketed || is_prefix), text.size - 1 - is_bracketed};
    }
    for (size_t i = 0; i < text.size && i < LONGEST - 1; i++)
        number[i] = (char)(text.data[i] >= 'A' && text.data[i] <= 'Z' ? text.data[i] + ('a' - 'A')
                                                                      : text.data[i]);
    return text.size && text.size < LONGEST;
}

/* An integer literal, less its sign. */
typedef struct {
    uint64_t size;
    uint64_t most_unsigned; /* the largest value of its type if that is unsigned, and else 0 */
} integer;

/* C gives a literal the first of int, uint, long and ulong that holds it, of those that its base
 * and suffix allow. */
static uint64_t most_if_unsigned(uint64_t size, bool is_decimal, const char *suffix)
{
    bool is_long = strchr(suffix, 'l') || size > UINT32_MAX;
    uint64_t most = is_long ? UINT64_MAX : UINT32_MAX;
    bool is_unsigned = strchr(suffix, 'u') || (!is_decimal && size > most / 2);
    return is_unsigned ? most : 0;
}

static bool parse_integer(const char *number, integer *out)
{
    int base = clp_starts_with(number, "0x")   ? 16
               : clp_starts_with(number, "0b") ? 2
               : *number == '0'                ? 8
                                               : 10;
    const char *digits = number + (base == 16 || base == 2 ? 2 : 0);
    char *end;
    errno = 0;
    out->size = strtoull(digits, &end, base);
    out->most_unsigned = most_if_unsigned(out->size, base == 10, end);
    return end > digits && (size_t)(end - digits) <= strspn(digits, HEX) && !errno &&
           (!*end || clp_has_word("u l ul lu ll ull llu", end));
}

static double rounded_to_half(double value)
{
    static const clp_scalar_type HALF = {"half", 2, 'f'};
    uint16_t bits;
    clp_scalar_from_double(&HALF, value, &bits);
    return clp_scalar_to_double(&HALF, &bits);
}

/* strtod's decimal point is the locale's, so it gets the digits without one. */
static bool parse_real(const char *number, double *value)
{
    bool is_hex = clp_starts_with(number, "0x");
    const char *whole = number + (is_hex ? 2 : 0), *set = is_hex ? HEX : DECIMAL;
    int before = (int)strspn(whole, set);
    bool has_point = whole[before] == '.';
    const char *fraction = whole + before + has_point;
    int after = (int)strspn(fraction, set);
    char *end = (char *)fraction + after, plain[2 * LONGEST];
    bool has_exponent =
        *end == (is_hex ? 'p' : 'e') && strspn(end + 1 + (end[1] == '-' || end[1] == '+'), DECIMAL);
    long exponent = has_exponent ? strtol(end + 1, &end, 10) : 0;
    if (!(before + after) || !(has_exponent || (has_point && !is_hex)) ||
        (*end && !clp_has_word("f h l", end)) || exponent > MOST_EXPONENT ||
        exponent < -MOST_EXPONENT)
        return false;
    (void)snprintf(plain, sizeof plain, "%s%.*s%.*s%c%ld", is_hex ? "0x" : "", before, whole, after,
                   fraction, is_hex ? 'p' : 'e', exponent - (is_hex ? 4L : 1L) * after);
    *value = *end == 'f' ? strtof(plain, NULL) : strtod(plain, NULL);
    if (*end == 'h')
        *value = rounded_to_half(*value);
    return true;
}

static bool holds(const clp_scalar_type *type, bool is_negative, uint64_t size)
{
    uint64_t most = UINT64_MAX >> (64 - 8 * type->size + (type->kind == 'i'));
    if (!is_negative)
        return size <= most;
    return size <= (type->kind == 'i' ? most + 1 : 0);
}

static bool convert_real(const clp_scalar_type *type, double value, void *out)
{
    clp_scalar_from_double(type, value, out);
    return !isinf(clp_scalar_to_double(type, out));
}

/* The negative of an unsigned number wraps around, so -0x80000000 is positive. An int cannot hold
 * that value, but converts it to the one that was written, and so takes it too. */
static bool convert_integer(const clp_scalar_type *type, bool is_negative, integer n, void *out)
{
    bool holds_as_written = holds(type, is_negative, n.size);
    if (is_negative && n.most_unsigned) {
        n.size = (0 - n.size) & n.most_unsigned;
        is_negative = false;
    }
    if (type->kind != 'f') {
        clp_scalar_from_integer(type, is_negative ? 0 - n.size : n.size, out);
        return holds_as_written || holds(type, is_negative, n.size);
    }
    /* By way of a double, a float would be rounded twice. */
    double size = type->size == sizeof(float) ? (float)n.size : (double)n.size;
    return convert_real(type, is_negative && n.size ? -size : size, out);
}

bool clp_literal_parse(const clp_scalar_type *type, clp_span text, uint64_t *bits)
{
    char number[LONGEST] = "", bytes[sizeof *bits] = "";
    bool is_negative = false, ok = false;
    integer whole;
    double real;
    if (!unwrap(text, number, &is_negative))
        return false;
    if (parse_integer(number, &whole))
        ok = convert_integer(type, is_negative, whole, bytes);
    else if (type->kind == 'f' && parse_real(number, &real))
        ok = convert_real(type, is_negative ? -real : real, bytes);
    *bits = clp_get_le(bytes, type->size);
    return ok;
}
