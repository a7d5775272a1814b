/* Answers the work-item functions from the facts about a launch's sizes. With local=64:
 *
 *     get_local_size(0)  =>  64
 *     get_local_id(0)    =>  the same call, and an assumption that its result is below 64 */
#ifndef PASSES_KNOWN_SIZES_H
#define PASSES_KNOWN_SIZES_H

#include "ir/ir.h"

enum { DIMENSIONS = 3 };

/* What is known of every launch of one kernel. */
typedef struct {
    LLVMValueRef kernel;
    uint64_t local[3], global[3]; /* zeros where they are unknown */
    uint64_t offset[3];           /* valid with `has_offset` */
    bool has_offset;
} known_sizes;

/* Reads "X", "X,Y" or "X,Y,Z", in which `x` may stand for a comma. Each is from `least` to 2^32
 * - 1. The dimensions that are left out get `least`. */
bool known_sizes_parse(const char *text, uint64_t least, uint64_t sizes[DIMENSIONS]);

/* `kernels` must list every kernel of the module, since a function that several of them call gets
 * only the answers on which they all agree. */
void known_sizes_apply(const known_sizes *kernels, size_t count);
/* Answers only the calls in the kernel itself, since its helpers may serve other kernels too. */
void known_sizes_apply_in_body(const known_sizes *sizes);
/* What known_sizes_apply was told of the kernel. That is kept in the kernel's metadata, for
 * coarsening, until known_sizes_forget. */
known_sizes known_sizes_noted(LLVMValueRef kernel);
void known_sizes_forget(LLVMModuleRef module);

#endif
