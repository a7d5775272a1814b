/* OpenCL's number types, such as int and float4, and their values in host memory: reading them from
 * text, writing them as text, and converting them. A value is the type's bytes at any alignment. */
#ifndef CLP_NUMBERS_H
#define CLP_NUMBERS_H

#include "base/strings.h"

enum { CLP_MOST_LANES = 16, CLP_MOST_VALUE_BYTES = 8 * CLP_MOST_LANES };

typedef struct {
    const char *name;
    size_t size;
    char kind; /* as NumPy spells it: 'i', 'u' or 'f' */
} clp_scalar_type;

typedef struct {
    const clp_scalar_type *scalar;
    unsigned lanes;
} clp_value_type;

/* "float", "uint4" and so on. */
bool clp_value_type_parse(clp_span name, clp_value_type *type);
/* Scalars in memory for one value: a vector of 3 takes the room of 4. */
size_t clp_value_type_slots(clp_value_type type);
size_t clp_value_type_size(clp_value_type type);

/* The largest value of an integer type. */
uint64_t clp_scalar_most(const clp_scalar_type *type);
/* False when the text is no number, or one out of the type's range. */
bool clp_scalar_parse(const clp_scalar_type *type, const char *text, void *out);
/* For a floating type. */
void clp_scalar_from_double(const clp_scalar_type *type, double value, void *out);
void clp_scalar_from_integer(const clp_scalar_type *type, uint64_t value, void *out);
/* Floats fall in [0, 1); integers take the low bits. */
void clp_scalar_from_random(const clp_scalar_type *type, uint64_t bits, void *out);
double clp_scalar_to_double(const clp_scalar_type *type, const void *value);
/* For a floating type: whether the value is finite, and neither zero nor subnormal. */
bool clp_scalar_is_normal(const clp_scalar_type *type, const void *value);
/* For people to read: a float may lose its last digits. */
void clp_scalar_format(const clp_scalar_type *type, const void *value, clp_buf *out);

/* One number for all lanes, or one for each with commas between. It fills the value's room. */
bool clp_value_parse(clp_value_type type, const char *text, void *out);
/* The inverse, with digits enough to give the same bits. False for a NaN, which has many. */
bool clp_value_format(clp_value_type type, const void *value, clp_buf *out);

#endif
