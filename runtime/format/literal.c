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

static bool parse_integer(const char *number, uint64_t *size)
{
    int base = clp_starts_with(number, "0x")   ? 16
               : clp_starts_with(number, "0b") ? 2
               : *number == '0'                ? 8
                                               : 10;
    const char *digits = number + (base == 16 || base == 2 ? 2 : 0);
    char *end;
    errno = 0;
    *size = strtoull(digits, &end, base);
    return end > digits && (size_t)(end - digits) <= strspn(digits, HEX) && !errno &&
           (!*end || clp_has_word("u l ul lu ll ull llu", end));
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
    return true;
}

bool clp_literal_parse(const clp_scalar_type *type, clp_span text, uint64_t *bits)
{
    char number[LONGEST] = "", bytes[sizeof *bits] = "";
    bool is_negative = false;
    uint64_t size = 0;
    double real = 0;
    if (!unwrap(text, number, &is_negative))
        return false;
    bool is_integer = parse_integer(number, &size), ok;
    if (type->kind == 'f') {
        ok = is_integer || parse_real(number, &real);
        real = is_integer ? (double)size : real;
        clp_scalar_from_double(type, is_negative && (size || !is_integer) ? -real : real, bytes);
        ok = ok && !isinf(clp_scalar_to_double(type, bytes));
    } else {
        uint64_t most = UINT64_MAX >> (64 - 8 * type->size + (type->kind == 'i'));
        ok = is_integer && size <= (!is_negative ? most : type->kind == 'i' ? most + 1 : 0);
        clp_scalar_from_integer(type, is_negative ? 0 - size : size, bytes);
    }
    *bits = clp_get_le(bytes, type->size);
    return ok;
}
