/* A loop whose count is a late constant cannot be unrolled here, and PoCL unrolls nothing. So its
 * first rounds are peeled off, and once the count is known, a short loop folds to straight code. */
#ifndef PASSES_LATE_LOOPS_H
#define PASSES_LATE_LOOPS_H

#include "ir/ir.h"

void pass_peel_late_loops(LLVMModuleRef module);

#endif
