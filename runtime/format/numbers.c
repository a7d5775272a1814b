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
    static const char *const lengths[] = {"", "2", "3", "4", "8", "16"};
    for (size_t i = 0; i < CLP_COUNT(SCALARS); i++) {
        size_t length = strlen(SCALARS[i].name);
        for (size_t k = 0; k < CLP_COUNT(lengths) && clp_span_starts(name, SCALARS[i].name); k++)
            if (clp_span_is((clp_span){name.data + length, name.size - length}, lengths[k])) {
                *type =
                    (clp_value_type){&SCALARS[i], k ? (unsigned)strtoul(lengths[k], NULL, 10) : 1};
                return true;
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

/* This file keeps to what the C library has without libm. */
static uint16_t half_from_double(double value)
{
    unsigned sign = signbit(value) ? 0x8000 : 0;
    if (isnan(value) || fabs(value) >= 65520)
        return (uint16_t)(sign | (isnan(value) ? 0x7e00 : 0x7c00));
    int exponent = -13;
    if (fabs(value) >= 0x1p-14)
        (void)frexp(value, &exponent);
    exponent--;
    /* The sum rounds it. The leading 1 of the significand carries into the exponent. */
    unsigned significand = (unsigned)(ldexp(fabs(value), 10 - exponent) + 0x1p52 - 0x1p52);
    return (uint16_t)(sign | (((unsigned)(exponent + 14) << 10) + significand));
}

static double half_to_double(unsigned bits)
{
    int exponent = (int)(bits >> 10 & 31);
    unsigned fraction = bits & 1023;
    double size = ldexp(exponent ? fraction + 1024 : fraction, exponent ? exponent - 25 : -24);
    if (exponent == 31)
        size = fraction ? NAN : INFINITY;
    return bits & 0x8000 ? -size : size;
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
    int digits = type->size == 2 ? 11 : 24;
    if (type->kind == 'f')
        clp_scalar_from_double(type, ldexp((double)(bits >> (64 - digits)), -digits), out);
    else
        clp_scalar_from_integer(type, bits, out);
}

bool clp_scalar_parse(const clp_scalar_type *type, const char *text, void *out)
{
    char *end;
    int base = strpbrk(text, "xX") ? 16 : 10;
    unsigned spare = 64 - 8 * (unsigned)type->size;
    errno = 0;
    if (type->kind == 'f') {
        double value = strtod(text, &end);
        bool is_infinity = isinf(value) && !errno;
        clp_scalar_from_double(type, type->size == 4 ? strtof(text, NULL) : value, out);
        end += end > text && *end == 'f';
        return end > text && !*end && (is_infinity || !isinf(clp_scalar_to_double(type, out)));
    }
    bool is_negative = *text == '-';
    uint64_t size = strtoull(text + is_negative, &end, base);
    uint64_t most =
        (UINT64_MAX >> (spare + (type->kind == 'i'))) + (is_negative && type->kind == 'i');
    clp_scalar_from_integer(type, is_negative ? -size : size, out);
    return text[is_negative] >= '0' && text[is_negative] <= '9' && !*end && !errno &&
           size <= most && (type->kind == 'i' || !is_negative);
}

static int64_t to_signed(const clp_scalar_type *type, const void *value)
{
    uint64_t sign = 1ULL << (8 * type->size - 1);
    return (int64_t)((clp_get_le(value, type->size) ^ sign) - sign);
}

double clp_scalar_to_double(const clp_scalar_type *type, const void *value)
{
    float single;
    double whole;
    if (type->kind != 'f')
        return type->kind == 'i' ? (double)to_signed(type, value)
                                 : (double)clp_get_le(value, type->size);
    if (type->size == 2)
        return half_to_double((unsigned)clp_get_le(value, 2));
    memcpy(type->size == 4 ? (void *)&single : (void *)&whole, value, type->size == 4 ? 4 : 8);
    return type->size == 4 ? single : whole;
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

/* With the fewest digits that serve, since people read it. */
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
