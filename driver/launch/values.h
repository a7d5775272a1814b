/* OpenCL's number types, and their values in host memory. */
#ifndef RUN_VALUES_H
#define RUN_VALUES_H

#include "base/strings.h"

typedef struct {
    const char *name;
    size_t size;
    char kind; /* as NumPy spells it: 'i', 'u' or 'f' */
} scalar_type;

typedef struct {
    const scalar_type *scalar;
    unsigned lanes;
} value_type;

/* "float", "uint4" and so on. */
bool value_type_parse(clp_span name, value_type *type);
/* Scalars in memory for one value: a vector of 3 takes the room of 4. */
size_t value_type_slots(value_type type);

/* False when the text is no number, or one out of the type's range. */
bool scalar_parse(const scalar_type *type, const char *text, void *out);
void scalar_from_integer(const scalar_type *type, uint64_t value, void *out);
/* Floats fall in [0, 1); integers take the low bits. */
void scalar_from_random(const scalar_type *type, uint64_t bits, void *out);
double scalar_to_double(const scalar_type *type, const void *value);
void scalar_format(const scalar_type *type, const void *value, clp_buf *out);

/* npy.c: NumPy's array files. */
bool npy_is(clp_span file);
/* Appends the elements as the device holds them. `row` gets the last size of the shape, or 0 for
 * an array with fewer than two. */
bool npy_read(clp_span file, value_type type, clp_buf *data, uint64_t *row, clp_buf *error);
void npy_write(value_type type, clp_span data, clp_buf *out);

#endif
