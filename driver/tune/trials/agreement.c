#include "tune/trials/agreement.h"

#include "common/quantile.h"

#include <math.h>
#include <string.h>

enum { SAMPLE_SIZE = 1001, MOST_MEDIANS = 1000 };

/* An even sample of a stream of values whose length is not known, by reservoir sampling. */
typedef struct {
    double values[SAMPLE_SIZE];
    size_t offered;
} sample;

/* A hash of the count stands for chance, so that each run takes the same sample. */
static void sample_offer(sample *s, double value)
{
    size_t place = s->offered;
    if (place >= SAMPLE_SIZE)
        place = (size_t)(s->offered * 0x9e3779b97f4a7c15 >> 24) % (s->offered + 1);
    if (place < SAMPLE_SIZE)
        s->values[place] = value;
    s->offered++;
}

/* The typical size of a buffer's right values, which is their mean. Memory that the application
 * never filled may hold huge floats, and would let any error pass. So the mean is held to a
 * multiple of the median among the values that the kernel wrote. */
static double typical_size(const clp_scalar_type *type, size_t count, argument_memory memory)
{
    double mean = 0;
    sample written = {.offered = 0};
    for (size_t at = 0; at < count * type->size; at += type->size) {
        double size = fabs(clp_scalar_to_double(type, memory.expected + at));
        if (!isfinite(size) || size == 0)
            continue;
        mean += size / (double)count;
        if (memcmp(memory.before + at, memory.expected + at, type->size) != 0)
            sample_offer(&written, size);
    }
    if (!written.offered)
        return 0;
    size_t sampled = written.offered < SAMPLE_SIZE ? written.offered : SAMPLE_SIZE;
    return fmin(mean, MOST_MEDIANS * quantile(written.values, sampled, 0.5));
}

/* The error as a share of the value's own size, or of the buffer's typical size where that is
 * larger, since a value near zero is often what is left of larger ones. */
static double float_distance(double expected, double got, double typical)
{
    if (expected == got || (isnan(expected) && isnan(got)))
        return 0;
    if (!isfinite(expected) || !isfinite(got))
        return INFINITY;
    return fabs(got - expected) / fmax(fabs(expected), typical);
}

bool outputs_agree(const clp_launch_argument *a, argument_memory memory, double tolerance,
                   deviation *found, clp_buf *difference)
{
    const clp_scalar_type *type = a->type.scalar;
    CLP_ASSERT(type); /* an output of no known type counts as bytes */
    bool is_float = type->kind == 'f';
    size_t count = a->shape.size / type->size, slots = clp_value_type_slots(a->type);
    double typical = is_float ? typical_size(type, count, memory) : 0;
    for (size_t i = 0; i < count; i++) {
        size_t at = i * type->size;
        bool is_padding = i % slots >= a->type.lanes; /* the fourth slot of a 3-vector */
        if (is_padding || memcmp(memory.expected + at, memory.got + at, type->size) == 0)
            continue;
        double expected = clp_scalar_to_double(type, memory.expected + at);
        double got = clp_scalar_to_double(type, memory.got + at);
        double distance = is_float ? float_distance(expected, got, typical) : INFINITY;
        if (isinf(distance) || distance > tolerance)
            return clp_fail(difference, "element %zu of '%s' is %.10g, not %.10g", i, a->label.data,
                            got, expected);
        found->has_other_bits = true;
        found->largest = fmax(found->largest, distance);
    }
    /* An application may allocate a few bytes more than its elements take. */
    size_t end = count * type->size;
    if (memcmp(memory.expected + end, memory.got + end, a->shape.size - end) != 0)
        return clp_fail(difference, "the last bytes of '%s' differ", a->label.data);
    return true;
}
