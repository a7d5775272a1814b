/* A late constant, one of --late, gets its value only when the image is loaded. So a loop that such
 * a constant counts cannot be unrolled here, and PoCL unrolls nothing. This pass peels off the
 * loop's first rounds. Once the driver knows the count, a short loop folds to straight code.
 *
 *     for (i = 0; i < N; i++) f(i);
 *  => if (0 < N) { f(0); if (1 < N) { f(1); ... for (i = 16; i < N; i++) f(i); } } */
#ifndef PASSES_LATE_LOOPS_H
#define PASSES_LATE_LOOPS_H

#include "ir/ir.h"

void pass_peel_late_loops(LLVMModuleRef module);

#endif
