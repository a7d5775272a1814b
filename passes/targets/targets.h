/* The table of targets. The compiler finds every kind of device code that it can write here, and
 * names no target but SPIR. common/target.h says what a row holds. */
#ifndef PASSES_TARGETS_H
#define PASSES_TARGETS_H

#include "targets/common/target.h"

/* The rows are in the order of their images in a bundle. The last target's unit also adds the
 * source. */
extern const target *const TARGETS[];
extern const size_t TARGET_COUNT;
/* Inputs that are IR are read and linked for this target, and then retargeted. */
extern const target SPIR_TARGET;

#endif
