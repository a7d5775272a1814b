/* Answers the work-item functions from what is known of a launch's sizes. */
#ifndef PASSES_KNOWN_SIZES_H
#define PASSES_KNOWN_SIZES_H

#include "ir/ir.h"

typedef struct {
    LLVMValueRef kernel;
    uint64_t local[3], global[3]; /* zeros where they are unknown */
    uint64_t offset[3];
    bool has_offset;
} known_sizes;

/* `kernels` are all of a module's. A function that several reach gets only what they agree on. */
void known_sizes_apply(const known_sizes *kernels, size_t count);

#endif
