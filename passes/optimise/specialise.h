/* Applies the facts of --assume, which say what holds in every launch of a kernel. Nothing here
 * checks that they do.
 *
 *     noalias          the buffers that effects.c finds safe become `restrict`
 *     aligned=N        each buffer gets that alignment, which alignment.c makes use of
 *     ARGUMENT=VALUE   the constant takes the place of each use of the argument
 *     local=, global=, global-offset=     known_sizes.c answers the work-item functions */
#ifndef PASSES_SPECIALISE_H
#define PASSES_SPECIALISE_H

#include "ir/ir.h"

/* Each fact is "[KERNEL:]FACT". The module is linked, and its builtins are still declarations.
 * False when a fact is malformed, or fits no kernel. */
bool pass_specialise(LLVMModuleRef module, const clp_list *facts, clp_buf *error);

#endif
