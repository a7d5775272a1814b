#include "format/literal.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST = 400, MOST_EXPONENT = 100000 };

static const char DECIMAL[] = "0123456789", HEX[] = "0123456789abcdef";

/* Takes spaces, signs and enclosing brackets off the text. Each minus flips `*is_negative`. */
static clp_span strip(clp_span text, bool *is_negative)
{
    while (text.size) {
        char first = text.data[0], last = text.data[text.size - 1];
        if (first == '-')
            *is_negative = !*is_negative;
        if (text.size > 1 && first == '(' && last == ')')
            text = (clp_span){text.data + 1, text.size - 2};
        else if (first == ' ' || first == '+' || first == '-')
            text = (clp_span){text.data + 1, text.size - 1};
        else if (last == ' ')
            text.size--;
        else
            break;
    }
    return text;
}

/* Puts the bare number, in lower case, into the zeroed `number`. */
static bool unwrap(clp_span text, char number[LONGEST], bool *is_negative)
{
    text = strip(text, is_negative);
    if (!text.size || text.size >= LONGEST)
        return false;
    for (size_t i = 0; i < text.size; i++) {
        char c = text.data[i];
        number[i] = (char)(c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c);
    }
    return true;
}

/* An integer literal, less its sign. */
typedef struct {
    uint64_t magnitude;
    uint64_t most_unsigned; /* the largest value of its type if that is unsigned, and else 0 */
} integer;

/* C gives a literal the first of int, uint, long and ulong that holds it, of those that its base
 * and suffix allow. */
static uint64_t most_if_unsigned(uint64_t magnitude, bool is_decimal, const char *suffix)
{
    bool is_long = strchr(suffix, 'l') || magnitude > UINT32_MAX;
    uint64_t most = is_long ? UINT64_MAX : UINT32_MAX;
    bool is_unsigned = strchr(suffix, 'u') || (!is_decimal && magnitude > most / 2);
    return is_unsigned ? most : 0;
}

static int base_of(const char *number)
{
    if (clp_starts_with(number, "0x"))
        return 16;
    if (clp_starts_with(number, "0b"))
        return 2;
    return *number == '0' ? 8 : 10;
}

static bool parse_integer(const char *number, integer *out)
{
    int base = base_of(number);
    bool has_prefix = base == 16 || base == 2;
    const char *digits = has_prefix ? number + strlen("0x") : number;
    char *suffix;
    errno = 0;
    out->magnitude = strtoull(digits, &suffix, base);
    if (errno || suffix == digits)
        return false;
    if ((size_t)(suffix - digits) > strspn(digits, HEX))
        return false; /* strtoull has taken a space, a sign or a second prefix */
    out->most_unsigned = most_if_unsigned(out->magnitude, base == 10, suffix);
    return !*suffix || clp_has_word("u l ul lu ll ull llu", suffix);
}

static double rounded_to_half(double value)
{
    static const clp_scalar_type HALF = {"half", 2, 'f'};
    uint16_t bits;
    clp_scalar_from_double(&HALF, value, &bits);
    return clp_scalar_to_double(&HALF, &bits);
}

/* The parts of a floating literal, which point into it. */
typedef struct {
    bool is_hex;
    clp_span whole, fraction; /* the digits before and after the point */
    long exponent;
    const char *suffix;
} real_parts;

static bool starts_exponent(const char *text, bool is_hex)
{
    if (*text != (is_hex ? 'p' : 'e'))
        return false;
    bool has_sign = text[1] == '-' || text[1] == '+';
    const char *digits = has_sign ? text + 2 : text + 1;
    return strspn(digits, DECIMAL) > 0;
}

static bool split_real(const char *number, real_parts *parts)
{
    *parts = (real_parts){.is_hex = clp_starts_with(number, "0x")};
    const char *digits = parts->is_hex ? HEX : DECIMAL;
    const char *at = parts->is_hex ? number + strlen("0x") : number;
    parts->whole = (clp_span){at, strspn(at, digits)};
    at += parts->whole.size;
    bool has_point = *at == '.';
    if (has_point)
        at++;
    parts->fraction = (clp_span){at, strspn(at, digits)};
    at += parts->fraction.size;
    if (!parts->whole.size && !parts->fraction.size)
        return false;
    if (starts_exponent(at, parts->is_hex)) {
        char *end;
        parts->exponent = strtol(at + 1, &end, 10);
        at = end;
    } else if (!has_point || parts->is_hex) {
        return false;
    }
    parts->suffix = at;
    if (parts->exponent > MOST_EXPONENT || parts->exponent < -MOST_EXPONENT)
        return false;
    return !*at || clp_has_word("f h l", at);
}

/* strtod's decimal point is the locale's, so it gets the digits without one: 1.25e1 as 125e-1. */
static bool parse_real(const char *number, double *value)
{
    real_parts parts;
    if (!split_real(number, &parts))
        return false;
    long exponent_of_a_digit = parts.is_hex ? 4 : 1;
    long exponent = parts.exponent - exponent_of_a_digit * (long)parts.fraction.size;
    char plain[2 * LONGEST];
    (void)snprintf(plain, sizeof plain, "%s%.*s%.*s%c%ld", parts.is_hex ? "0x" : "",
                   (int)parts.whole.size, parts.whole.data, (int)parts.fraction.size,
                   parts.fraction.data, parts.is_hex ? 'p' : 'e', exponent);
    if (*parts.suffix == 'f')
        *value = strtof(plain, NULL);
    else if (*parts.suffix == 'h')
        *value = rounded_to_half(strtod(plain, NULL));
    else
        *value = strtod(plain, NULL);
    return true;
}

/* Whether an integer type holds the number with that sign and magnitude. */
static bool holds(const clp_scalar_type *type, bool is_negative, uint64_t magnitude)
{
    uint64_t most = clp_scalar_most(type);
    if (!is_negative)
        return magnitude <= most;
    return type->kind == 'i' ? magnitude <= most + 1 : magnitude == 0;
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
    bool holds_as_written = type->kind != 'f' && holds(type, is_negative, n.magnitude);
    if (is_negative && n.most_unsigned) {
        n.magnitude = (0 - n.magnitude) & n.most_unsigned;
        is_negative = false;
    }
    if (type->kind != 'f') {
        clp_scalar_from_integer(type, is_negative ? 0 - n.magnitude : n.magnitude, out);
        return holds_as_written || holds(type, is_negative, n.magnitude);
    }
    /* By way of a double, a float would be rounded twice. */
    double magnitude = type->size == sizeof(float) ? (float)n.magnitude : (double)n.magnitude;
    return convert_real(type, is_negative && n.magnitude ? -magnitude : magnitude, out);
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
