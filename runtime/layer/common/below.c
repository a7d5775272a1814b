#include "layer/common/below.h"

cl_icd_dispatch layer_below;
const cl_icd_dispatch *clp_cl = &layer_below;
