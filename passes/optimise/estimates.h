/* Some builtins, such as native_recip and mad, only estimate their result. A CPU's driver may have
 * one estimate for scalars and another for vectors of work-items, and picks by whether the operands
 * are uniform: the same for work-items that are neighbours in the first dimension.
 *
 * So a change to such a kernel, or to its launch, may change its bits. effects.c reports that to
 * the tuner. */
#ifndef PASSES_ESTIMATES_H
#define PASSES_ESTIMATES_H

#include "ir/ir.h"

/* Whether the function calls such a builtin with operands that may all be uniform. Its variables
 * must have become values already, as sroa makes them. */
bool estimates_uniforms(LLVMValueRef function);

#endif
