/* Where the shared code's OpenCL calls go when it is part of the layer. */
#include "layer/layer.h"

cl_icd_dispatch layer_below;
const cl_icd_dispatch *clp_cl = &layer_below;
