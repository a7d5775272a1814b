/* Reads and writes NumPy's .npy files, so that a kernel's buffers can come from Python and go back
 * to it. An array's elements are the scalars of the buffer's type, and for a type of vectors, its
 * rows are the vectors. */
#ifndef LAUNCH_NPY_H
#define LAUNCH_NPY_H

#include "format/numbers.h"

/* Whether the file starts with NumPy's signature. */
bool npy_is(clp_span file);
/* Appends the elements to `data` as the device holds them: little-endian, and with each vector of 3
 * padded to 4. `row` gets the last size of the shape, or 0 for an array with fewer than two. */
bool npy_read(clp_span file, clp_value_type type, clp_buf *data, uint64_t *row, clp_buf *error);
/* Appends a whole file. A vector of 3 keeps its padding, as a row of 4. */
void npy_write(clp_value_type type, clp_span data, clp_buf *out);

#endif
