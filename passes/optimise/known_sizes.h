/* Answers the work-item functions from the facts about a launch's sizes. With local=64:
 *
 *     get_local_size(0)  =>  64
 *     get_local_id(0)    =>  the same call, and an assumption that its result is below 64 */
#ifndef PASSES_KNOWN_SIZES_H
#define PASSES_KNOWN_SIZES_H

#include "ir/ir.h"

/* What is known of every launch of one kernel. */
typedef struct {
    LLVMValueRef kernel;
    uint64_t local[3], global[3]; /* zeros where they are unknown */
    uint64_t offset[3];           /* valid with `has_offset` */
    bool has_offset;
} known_sizes;

/* `kernels` must list every kernel of the module, since a function that several of them call gets
 * only the answers on which they all agree. */
void known_sizes_apply(const known_sizes *kernels, size_t count);

#endif
