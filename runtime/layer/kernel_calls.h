/* The calls that make, count and query kernels.
 *
 * A kernel is always the driver's own object, made from whichever of the driver's programs stands
 * for the layer's. The layer counts references to kernels, since they keep their program alive. It
 * also answers the queries that would show that a kernel came from a binary. */
#ifndef CLP_LAYER_KERNEL_CALLS_H
#define CLP_LAYER_KERNEL_CALLS_H

#include "opencl/opencl.h"

void layer_add_kernel_calls(cl_icd_dispatch *table);

#endif
