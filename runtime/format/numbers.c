#include "format/numbers.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static const clp_scalar_type SCALARS[] = {
    {"char", 1, 'i'}, {"uchar", 1, 'u'}, {"short", 2, 'i'},  {"ushort", 2, 'u'},
    {"int", 4, 'i'},  {"uint", 4, 'u'},  {"long", 8, 'i'},   {"ulong", 8, 'u'},
    {"half", 2, 'f'}, {"float", 4, 'f'}, {"double", 8, 'f'},
};

bool clp_value_type_parse(clp_span name, clp_value_type *type)
{
    static const struct {
        const char *suffix;
        unsigned lanes;
    } widths[] = {{"", 1}, {"2", 2}, {"3", 3}, {"4", 4}, {"8", 8}, {"16", 16}};
    for (size_t i = 0; i < CLP_COUNT(SCALARS); i++) {
        if (!clp_span_starts(name, SCALARS[i].name))
            continue;
        size_t length = strlen(SCALARS[i].name);
        clp_span suffix = {name.data + length, name.size - length};
        for (size_t k = 0; k < CLP_COUNT(widths); k++) {
            if (clp_span_is(suffix, widths[k].suffix)) {
                *type = (clp_value_type){&SCALARS[i], widths[k].lanes};
                return true;
            }
        }
    }
    return false;
}

size_t clp_value_type_slots(clp_value_type type)
{
    return type.lanes == 3 ? 4 : type.lanes;
}

size_t clp_value_type_size(clp_value_type type)
{
    return type.scalar->size * clp_value_type_slots(type);
}

/* A half has a sign, 5 bits of exponent and 10 of fraction. */
enum {
    HALF_SIGN = 0x8000,
    HALF_INFINITY = 0x7c00,
    HALF_NAN = 0x7e00,
    HALF_FRACTION_BITS = 10,
    HALF_LEADING_ONE = 1 << HALF_FRACTION_BITS,
    HALF_EXPONENT_MASK = 31,
    HALF_LEAST_EXPONENT = -14,    /* of normal numbers, and of subnormal ones too */
    HALF_FIRST_TOO_LARGE = 65520, /* the least number that rounds to infinity */
};

/* Rounds to nearest, and ties to even. The library does not link libm, which has rint. */
static unsigned round_to_integer(double value)
{
    return (unsigned)(value + 0x1p52 - 0x1p52);
}

static uint16_t half_from_double(double value)
{
    unsigned sign = signbit(value) ? HALF_SIGN : 0;
    double magnitude = fabs(value);
    if (isnan(value))
        return (uint16_t)(sign | HALF_NAN);
    if (magnitude >= HALF_FIRST_TOO_LARGE)
        return (uint16_t)(sign | HALF_INFINITY);
    int exponent = HALF_LEAST_EXPONENT;
    if (magnitude >= 0x1p-14) {
        (void)frexp(magnitude, &exponent);
        exponent--; /* frexp scales to [0.5, 1) */
    }
    unsigned significand = round_to_integer(ldexp(magnitude, HALF_FRACTION_BITS - exponent));
    /* The field is 1 too low, since a normal significand's leading 1 carries into it. */
    unsigned exponent_field = (unsigned)(exponent - HALF_LEAST_EXPONENT) << HALF_FRACTION_BITS;
    return (uint16_t)(sign | (exponent_field + significand));
}

static double half_to_double(unsigned bits)
{
    int field = (int)((bits >> HALF_FRACTION_BITS) & HALF_EXPONENT_MASK);
    unsigned fraction = bits % HALF_LEADING_ONE;
    const int least_scale = HALF_LEAST_EXPONENT - HALF_FRACTION_BITS;
    double magnitude;
    if (field == HALF_EXPONENT_MASK)
        magnitude = fraction ? NAN : INFINITY;
    else if (field == 0)
        magnitude = ldexp(fraction, least_scale);
    else
        magnitude = ldexp(HALF_LEADING_ONE + fraction, least_scale + field - 1);
    return bits & HALF_SIGN ? -magnitude : magnitude;
}

void clp_scalar_from_double(const clp_scalar_type *type, double value, void *out)
{
    if (type->size == 2)
        memcpy(out, &(uint16_t){half_from_double(value)}, 2);
    else if (type->size == 4)
        memcpy(out, &(float){(float)value}, 4);
    else
        memcpy(out, &value, 8);
}

void clp_scalar_from_integer(const clp_scalar_type *type, uint64_t value, void *out)
{
    if (type->kind == 'f')
        clp_scalar_from_double(type, (double)value, out);
    else
        memcpy(out, &value, type->size);
}

void clp_scalar_from_random(const clp_scalar_type *type, uint64_t bits, void *out)
{
    int digits = type->size == 2 ? 11 : 24; /* as many bits as a half or a float holds exactly */
    if (type->kind == 'f')
        clp_scalar_from_double(type, ldexp((double)(bits >> (64 - digits)), -digits), out);
    else
        clp_scalar_from_integer(type, bits, out);
}

uint64_t clp_scalar_most(const clp_scalar_type *type)
{
    CLP_ASSERT(type->kind != 'f');
    uint64_t all_ones = UINT64_MAX >> (64 - 8 * type->size);
    return type->kind == 'i' ? all_ones / 2 : all_ones;
}

/* The text may say "inf", but a finite number must not round to that. */
static bool parse_real(const clp_scalar_type *type, const char *text, void *out)
{
    char *end;
    errno = 0;
    double value = strtod(text, &end);
    bool says_infinity = isinf(value) && !errno;
    if (type->size == sizeof(float))
        value = strtof(text, NULL); /* by way of a double, it would be rounded twice */
    clp_scalar_from_double(type, value, out);
    if (end == text || (*end && !clp_equal(end, "f")))
        return false;
    return says_infinity || !isinf(clp_scalar_to_double(type, out));
}

static bool parse_integer(const clp_scalar_type *type, const char *text, void *out)
{
    bool is_negative = *text == '-';
    const char *digits = is_negative ? text + 1 : text;
    int base = strpbrk(text, "xX") ? 16 : 10;
    char *end;
    errno = 0;
    uint64_t magnitude = strtoull(digits, &end, base);
    clp_scalar_from_integer(type, is_negative ? -magnitude : magnitude, out);
    if (*digits < '0' || *digits > '9' || *end || errno)
        return false;
    if (is_negative)
        return type->kind == 'i' && magnitude <= clp_scalar_most(type) + 1;
    return magnitude <= clp_scalar_most(type);
}

bool clp_scalar_parse(const clp_scalar_type *type, const char *text, void *out)
{
    if (type->kind == 'f')
        return parse_real(type, text, out);
    return parse_integer(type, text, out);
}

/* Extends the sign of an integer of any size. */
static int64_t to_signed(const clp_scalar_type *type, const void *value)
{
    uint64_t sign = 1ULL << (8 * type->size - 1);
    return (int64_t)((clp_get_le(value, type->size) ^ sign) - sign);
}

double clp_scalar_to_double(const clp_scalar_type *type, const void *value)
{
    if (type->kind == 'i')
        return (double)to_signed(type, value);
    if (type->kind != 'f')
        return (double)clp_get_le(value, type->size);
    if (type->size == 2)
        return half_to_double((unsigned)clp_get_le(value, 2));
    if (type->size == sizeof(float)) {
        float single;
        memcpy(&single, value, sizeof single);
        return single;
    }
    double whole;
    memcpy(&whole, value, sizeof whole);
    return whole;
}

bool clp_scalar_is_normal(const clp_scalar_type *type, const void *value)
{
    static const double least[] = {[2] = 0x1p-14, [4] = 0x1p-126, [8] = 0x1p-1022};
    double size = fabs(clp_scalar_to_double(type, value));
    return isfinite(size) && size >= least[type->size];
}

void clp_scalar_format(const clp_scalar_type *type, const void *value, clp_buf *out)
{
    if (type->kind == 'f')
        clp_buf_printf(out, "%.*g", type->size == 8 ? 15 : 7, clp_scalar_to_double(type, value));
    else if (type->kind == 'i')
        clp_buf_printf(out, "%" PRId64, to_signed(type, value));
    else
        clp_buf_printf(out, "%" PRIu64, clp_get_le(value, type->size));
}

bool clp_value_parse(clp_value_type type, const char *text, void *out)
{
    clp_list numbers = {0};
    clp_list_split(&numbers, text, ",");
    memset(out, 0, clp_value_type_size(type));
    bool ok = numbers.count == 1 || numbers.count == type.lanes;
    for (size_t i = 0; ok && i < type.lanes; i++)
        ok = clp_scalar_parse(type.scalar, numbers.items[i % numbers.count],
                              (char *)out + i * type.scalar->size);
    clp_list_free(&numbers);
    return ok;
}

/* Appends a float with the fewest digits that parse to the same bits, since people read it. */
static bool format_exactly(const clp_scalar_type *type, const void *value, clp_buf *out)
{
    enum { MOST_DIGITS = 17 };
    size_t start = out->size;
    for (int digits = 6; digits <= MOST_DIGITS; digits++) {
        char again[sizeof(double)];
        clp_buf_truncate(out, start);
        clp_buf_printf(out, "%.*g", digits, clp_scalar_to_double(type, value));
        if (!out->failed && clp_scalar_parse(type, out->data + start, again) &&
            memcmp(again, value, type->size) == 0)
            return !isnan(clp_scalar_to_double(type, value));
    }
    return false;
}

bool clp_value_format(clp_value_type type, const void *value, clp_buf *out)
{
    bool ok = true;
    for (size_t i = 0; ok && i < type.lanes; i++) {
        const char *lane = (const char *)value + i * type.scalar->size;
        clp_buf_puts(out, i ? "," : "");
        if (type.scalar->kind == 'f')
            ok = format_exactly(type.scalar, lane, out);
        else
            clp_scalar_format(type.scalar, lane, out);
    }
    return ok;
}
