/* The table of targets. */
#ifndef PASSES_TARGETS_H
#define PASSES_TARGETS_H

#include "targets/common/target.h"

/* In the order of their images in a bundle; the last one also holds the source. */
extern const target *const TARGETS[];
extern const size_t TARGET_COUNT;
/* The target that IR inputs are for. */
extern const target SPIR_TARGET;

#endif
