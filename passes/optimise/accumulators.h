/* Two function passes that speed up loops which add into memory:
 *
 *     for (k...) c[i] += a[k];
 *  => if (c[i] is not among the a[k]) { sum = c[i]; for (k...) sum += a[k]; c[i] = sum; }
 *     else the loop as it was
 *
 * As written, the loop must store in every round, since a later round may load what it stored. An
 * *accumulator* is an address that a loop stores to in every round. In the fast version, which runs
 * when nothing overlaps, a GPU can have many loads under way at once. */
#ifndef PASSES_ACCUMULATORS_H
#define PASSES_ACCUMULATORS_H

#include "seam/passes.h"

/* Adds the test, and the old loop as a fallback. LLVM's licm then takes the store out of the fast
 * version. */
seam_change pass_version_accumulators(seam_analyses *analyses);

/* Where each round's sum has an address of its own, as in c[k] = c[k - 1] + a[k], the stores stay.
 * Once the fast version is unrolled, this moves its loads before its stores. A GPU's
 * assembler cannot do that, since it does not know what the test has shown. */
seam_change pass_hoist_loads(seam_analyses *analyses);

/* The passes that a preset gets at that place, in the syntax of --passes, or NULL. Only targets
 * with a back end in LLVM get any, so PTX and AMD's code do, and SPIR-V does not. */
const char *accumulator_passes(seam_preset_place place, seam_preset preset);

#endif
