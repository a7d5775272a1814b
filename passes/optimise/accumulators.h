/* Two function passes that speed up loops which add into memory:
 *
 *     for (k...) c[i] += a[k];
 *  => if (c[i] is not among the a[k]) { sum = c[i]; for (k...) sum += a[k]; c[i] = sum; }
 *     else the loop as it was
 *
 * As written, the loop must store in every round, since a later round may load what it stored. An
 * *accumulator* is an address that takes such a sum. In the version with no overlap, a GPU can have
 * many loads under way at once. */
#ifndef PASSES_ACCUMULATORS_H
#define PASSES_ACCUMULATORS_H

#include "seam/passes.h"

/* Adds the test and the second version. LLVM's licm then takes the store out of the loop. */
seam_change pass_version_accumulators(seam_analyses *analyses);

/* Where each round's sum has an address of its own, as in c[k] = c[k - 1] + a[k], the stores stay.
 * Once the version with no overlap is unrolled, this moves its loads before its stores. A GPU's
 * assembler cannot do that, since it does not know what the test has shown. */
seam_change pass_hoist_loads(seam_analyses *analyses);

/* The passes that a GPU's preset gets at that place, in the syntax of --passes, or NULL. */
const char *accumulator_passes(seam_preset_place place, seam_preset preset);

#endif
