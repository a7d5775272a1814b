/* Builds code that bounds an integer of a kernel over all work-items of a launch, from the launch's
 * sizes and the kernel's arguments alone:
 *
 *     get_global_id(0) * 4 - left   =>   (get_global_offset(0) + get_global_size(0)) * 4 + |left|
 *
 * The bound is a float, so it cannot wrap. It holds if it is below 2^24, where nothing rounds. */
#ifndef PASSES_SPIR_MAGNITUDES_H
#define PASSES_SPIR_MAGNITUDES_H

#include "ir/ir.h"

typedef struct {
    LLVMValueRef bound; /* of the absolute value, or NULL if none is known */
    bool follows_id;    /* the value is computed from the work-item's id in dimension 0 */
} magnitude;

typedef struct magnitudes magnitudes;

/* The code will go before `place`. The kernel's blocks must all be reachable, and must not change
 * until magnitudes_free. */
magnitudes *magnitudes_new(LLVMValueRef place);
void magnitudes_free(magnitudes *m);
/* It may leave unused instructions. */
magnitude magnitude_of(magnitudes *m, LLVMValueRef integer);

#endif
