/* OpenCL lets a compiler choose which product it fuses into a sum, and how a maths builtin rounds.
 * In a GPU's own code clpipe makes those choices, and the driver's compiler may make others. */
#ifndef PASSES_FREE_ROUNDING_H
#define PASSES_FREE_ROUNDING_H

#include "ir/ir.h"

/* Whether the instruction leaves such a choice. Its function's variables must be values already. */
bool rounds_freely(LLVMValueRef instruction);

#endif
