#include "launch/values.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static const scalar_type SCALARS[] = {
    {"char", 1, 'i'}, {"uchar", 1, 'u'}, {"short", 2, 'i'},  {"ushort", 2, 'u'},
    {"int", 4, 'i'},  {"uint", 4, 'u'},  {"long", 8, 'i'},   {"ulong", 8, 'u'},
    {"half", 2, 'f'}, {"float", 4, 'f'}, {"double", 8, 'f'},
};

bool value_type_parse(clp_span name, value_type *type)
{
    static const char *const lengths[] = {"", "2", "3", "4", "8", "16"};
    for (size_t i = 0; i < CLP_COUNT(SCALARS); i++) {
        size_t length = strlen(SCALARS[i].name);
        for (size_t k = 0; k < CLP_COUNT(lengths) && clp_span_starts(name, SCALARS[i].name); k++)
            if (clp_span_is((clp_span){name.data + length, name.size - length}, lengths[k])) {
                *type = (value_type){&SCALARS[i], k ? (unsigned)strtoul(lengths[k], NULL, 10) : 1};
                return true;
            }
    }
    return false;
}

size_t value_type_slots(value_type type)
{
    return type.lanes == 3 ? 4 : type.lanes;
}

static uint16_t half_from_double(double value)
{
    unsigned sign = signbit(value) ? 0x8000 : 0;
    if (isnan(value) || fabs(value) >= 65520)
        return (uint16_t)(sign | (isnan(value) ? 0x7e00 : 0x7c00));
    int exponent = fabs(value) < 0x1p-14 ? -14 : ilogb(value);
    /* The leading 1 of the rounded significand carries into the exponent. */
    unsigned significand = (unsigned)rint(ldexp(fabs(value), 10 - exponent));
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

static void scalar_from_double(const scalar_type *type, double value, void *out)
{
    if (type->size == 2)
        memcpy(out, &(uint16_t){half_from_double(value)}, 2);
    else if (type->size == 4)
        memcpy(out, &(float){(float)value}, 4);
    else
        memcpy(out, &value, 8);
}

void scalar_from_integer(const scalar_type *type, uint64_t value, void *out)
{
    if (type->kind == 'f')
        scalar_from_double(type, (double)value, out);
    else
        memcpy(out, &value, type->size);
}

void scalar_from_random(const scalar_type *type, uint64_t bits, void *out)
{
    int digits = type->size == 2 ? 11 : 24;
    if (type->kind == 'f')
        scalar_from_double(type, ldexp((double)(bits >> (64 - digits)), -digits), out);
    else
        scalar_from_integer(type, bits, out);
}

bool scalar_parse(const scalar_type *type, const char *text, void *out)
{
    char *end;
    int base = strpbrk(text, "xX") ? 16 : 10;
    unsigned spare = 64 - 8 * (unsigned)type->size;
    errno = 0;
    if (type->kind == 'f') {
        double value = strtod(text, &end);
        scalar_from_double(type, value, out);
        end += end > text && *end == 'f';
        return end > text && !*end &&
               !isinf(scalar_to_double(type, out)) == (!isinf(value) || errno);
    }
    bool is_negative = *text == '-';
    uint64_t size = strtoull(text + is_negative, &end, base);
    uint64_t most =
        (UINT64_MAX >> (spare + (type->kind == 'i'))) + (is_negative && type->kind == 'i');
    scalar_from_integer(type, is_negative ? -size : size, out);
    return text[is_negative] >= '0' && text[is_negative] <= '9' && !*end && !errno &&
           size <= most && (type->kind == 'i' || !is_negative);
}

static int64_t to_signed(const scalar_type *type, const void *value)
{
    uint64_t sign = 1ULL << (8 * type->size - 1);
    return (int64_t)((clp_get_le(value, type->size) ^ sign) - sign);
}

double scalar_to_double(const scalar_type *type, const void *value)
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

void scalar_format(const scalar_type *type, const void *value, clp_buf *out)
{
    if (type->kind == 'f')
        clp_buf_printf(out, "%.*g", type->size == 8 ? 15 : 7, scalar_to_double(type, value));
    else if (type->kind == 'i')
        clp_buf_printf(out, "%" PRId64, to_signed(type, value));
    else
        clp_buf_printf(out, "%" PRIu64, clp_get_le(value, type->size));
}
