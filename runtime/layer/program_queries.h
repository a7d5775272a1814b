/* clGetProgramInfo and clGetProgramBuildInfo, answered as if the driver had built the source.
 *
 * The layer answers for what a program from a binary would tell differently, such as its source,
 * its options and its log. The rest goes to the driver's program that stands for the build. */
#ifndef CLP_LAYER_PROGRAM_QUERIES_H
#define CLP_LAYER_PROGRAM_QUERIES_H

#include "opencl/opencl.h"

void layer_add_program_queries(cl_icd_dispatch *table);

#endif
