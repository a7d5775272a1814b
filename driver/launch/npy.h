/* NumPy's array files. */
#ifndef RUN_NPY_H
#define RUN_NPY_H

#include "format/numbers.h"

bool npy_is(clp_span file);
/* Appends the elements as the device holds them. `row` gets the last size of the shape, or 0 for
 * an array with fewer than two. */
bool npy_read(clp_span file, clp_value_type type, clp_buf *data, uint64_t *row, clp_buf *error);
void npy_write(clp_value_type type, clp_span data, clp_buf *out);

#endif
