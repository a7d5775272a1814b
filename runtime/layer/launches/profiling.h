/* Turns on profiling for each queue that the application makes, since the recorder times launches
 * by their events, and only such a queue's events have times. */
#ifndef CLP_LAYER_PROFILING_H
#define CLP_LAYER_PROFILING_H

#include "opencl/opencl.h"

void layer_add_profiling(cl_icd_dispatch *table);

#endif
