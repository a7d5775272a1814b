/* OpenCL lets a compiler choose which product it fuses into a sum, and how a maths builtin rounds.
 * In a GPU's own code clpipe makes those choices, and the driver's compiler may make others.
 * The two builds of such a kernel can then give different bits, which effects.c reports to the
 * tuner. For NVIDIA, fusing.h follows the driver's rule, and so leaves far fewer choices. */
#ifndef PASSES_FREE_ROUNDING_H
#define PASSES_FREE_ROUNDING_H

#include "ir/ir.h"

/* Whether the instruction leaves such a choice. The variables of its function must have become
 * values already, as sroa makes them. */
bool rounds_freely(LLVMValueRef instruction);

#endif
