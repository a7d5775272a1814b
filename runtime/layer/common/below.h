/* Where the layer's own calls of OpenCL go: to the next layer, or else to the loader.
 *
 * All of the runtime calls OpenCL through `clp_cl`. In the layer that points to this table, so that
 * such a call does not come back to the layer. */
#ifndef CLP_LAYER_BELOW_H
#define CLP_LAYER_BELOW_H

#include "opencl/opencl.h"

/* start.c or preloading.c fills this before the layer starts. */
extern cl_icd_dispatch layer_below;

#endif
