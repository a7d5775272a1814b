/* The optimise stage. It runs the pipeline that the options ask for, and prints what the limits on
 * growth have to say. Then it checks the result, as an OpenCL program and with the target. */
#ifndef CC_OPTIMISE_H
#define CC_OPTIMISE_H

#include "options/options.h"
#include "pipeline/pipeline.h"

/* The pipeline that the options ask for. It has no target and no unit yet, so it can be checked or
 * printed, but not run. A fallback gets the plain -O0, with none of the user's passes. */
pipeline_config pipeline_config_of(const compile_options *o, bool is_fallback);

#endif
