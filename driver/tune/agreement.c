#include "tune/agreement.h"

#include "launch/launcher.h"

#include <math.h>
#include <string.h>

enum { SAMPLES = 1001, MOST_MEDIANS = 1000 };

/* The mean size of the values. Memory that the application never filled may hold huge ones, so it
 * is held to a multiple of the median among those that the kernel wrote. */
static double scale_of(const clp_scalar_type *type, size_t count, const char *before,
                       const char *after)
{
    double mean = 0, written[SAMPLES];
    size_t seen = 0;
    for (size_t i = 0; i < count; i++, before += type->size, after += type->size) {
        double value = fabs(clp_scalar_to_double(type, after));
        if (!isfinite(value) || value == 0)
            continue;
        mean += value / (double)count;
        if (memcmp(before, after, type->size) == 0)
            continue;
        size_t place =
            seen < SAMPLES ? seen : (size_t)(seen * 0x9e3779b97f4a7c15 >> 24) % (seen + 1);
        seen++;
        if (place < SAMPLES)
            written[place] = value;
    }
    return seen ? fmin(mean, MOST_MEDIANS * quantile(written, seen < SAMPLES ? seen : SAMPLES, 0.5))
                : 0;
}

/* A float is held to its own size, or to the buffer's where that is larger, since a value near zero
 * is often what is left of larger ones. */
static double distance(double want, double have, double scale)
{
    if (want == have || (isnan(want) && isnan(have)))
        return 0;
    return isfinite(want) && isfinite(have) ? fabs(have - want) / fmax(fabs(want), scale)
                                            : INFINITY;
}

bool outputs_agree(const clp_launch_argument *a, const char *before, const char *expected,
                   const char *got, double tolerance, deviation *found, clp_buf *difference)
{
    const clp_scalar_type *type = a->type.scalar;
    size_t count = a->shape.size / type->size, slots = clp_value_type_slots(a->type);
    double scale = type->kind == 'f' ? scale_of(type, count, before, expected) : 0;
    for (size_t i = 0; i < count; i++, expected += type->size, got += type->size) {
        if (i % slots >= a->type.lanes || memcmp(expected, got, type->size) == 0)
            continue;
        double want = clp_scalar_to_double(type, expected), have = clp_scalar_to_double(type, got);
        double off = type->kind == 'f' ? distance(want, have, scale) : INFINITY;
        if (isinf(off) || off > tolerance)
            return clp_fail(difference, "element %zu of '%s' is %.10g, not %.10g", i, a->label.data,
                            have, want);
        found->has_other_bits = true;
        found->largest = fmax(found->largest, off);
    }
    /* An application may allocate a few bytes more. */
    return memcmp(expected, got, a->shape.size % type->size) == 0 ||
           clp_fail(difference, "the last bytes of '%s' differ", a->label.data);
}
