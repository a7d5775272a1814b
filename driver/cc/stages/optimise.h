/* The optimise stage: runs the pipeline, and prints what the limits have to say. */
#ifndef CC_OPTIMISE_H
#define CC_OPTIMISE_H

#include "options/options.h"
#include "pipeline/pipeline.h"

/* The pipeline that the options ask for, with no target and nobody to hear its notes. */
pipeline_config pipeline_config_of(const compile_options *o, bool is_fallback);

#endif
