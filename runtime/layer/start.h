/* The OpenCL layer, which gives an unmodified application the cache, clpipe's compiler and tuned
 * kernels. docs/layer.md describes it from outside.
 *
 * This module starts it. Calls reach the layer from a loader that has layers, through the functions
 * that start.c exports, or else by preloading.c. Either way, `layer_below` gets the functions to
 * pass calls on to, and each module puts its own in their place in a second table. */
#ifndef CLP_LAYER_START_H
#define CLP_LAYER_START_H

#include "opencl/opencl.h"

#define LAYER_EXPORT __attribute__((visibility("default")))

/* The table for a call that came by preloading. If no loader has started the layer by now, this
 * has `find_below` fill `layer_below`, and starts it. */
const cl_icd_dispatch *layer_preloaded_table(void (*find_below)(void));

#endif
