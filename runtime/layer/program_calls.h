/* The calls that make, retain and release a program. A program from source becomes the layer's own
 * object, as programs/programs.h explains, and every other one passes through to the driver. */
#ifndef CLP_LAYER_PROGRAM_CALLS_H
#define CLP_LAYER_PROGRAM_CALLS_H

#include "opencl/opencl.h"

void layer_add_program_calls(cl_icd_dispatch *table);

#endif
