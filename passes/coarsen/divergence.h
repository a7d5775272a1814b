/* Finds what may differ between the copies along one dimension.
 *
 * An instruction is *varying* if each copy needs one of its own: it depends on an id, is a private
 * variable, or has an effect. Where a branch is varying, the copies may part. That has two
 * remedies:
 *
 * - A *check* is a test of ids at the kernel's start, such as `if (i < n)`, which nearly all
 *   work-items answer alike. The copies stay in step if they agree. If they do not, nothing has
 *   happened yet, so they start again and run one after another.
 * - Any other such branch gets a *region*: the fewest blocks around it with one way in and one way
 *   out. Each copy runs the region in turn, and afterwards they are in step again.
 *
 * LLVM has an analysis of uniformity too. It knows only a GPU's own ids, all dimensions at once,
 * and cannot take a check for uniform. */
#ifndef PASSES_COARSEN_DIVERGENCE_H
#define PASSES_COARSEN_DIVERGENCE_H

#include "ir/worklist.h"

/* It starts with the branch that ends `before`, and all its ways out lead to `after`. */
typedef struct {
    LLVMBasicBlockRef before, after;
    worklist blocks; /* those between the two, as values */
} region;

typedef struct {
    unsigned dimension;
    /* A loop writes to a private array, so the copies run the whole kernel one after another.
     * Fused, that loop would write to an array for each copy, and Intel's CPU runtime 2026 then
     * loses some of the writes in small groups. A clone of it for each copy takes drivers minutes
     * to build. */
    bool is_never_in_step;
    worklist varying;
    region *regions; /* no two share a block */
    size_t region_count, region_capacity;
} divergence;

/* The kernel must be as prepare.h leaves it. `sources` are the values that differ between copies.
 * A varying branch that is in no region is a check. */
divergence divergence_find(LLVMValueRef kernel, unsigned dimension, const ir_values *sources);
/* The region that has the block, or NULL where the copies are in step. */
const region *divergence_region_of(const divergence *found, LLVMBasicBlockRef block);
void divergence_free(divergence *found);

#endif
