/* Applies facts about a kernel's launches: those of --assume. */
#ifndef PASSES_SPECIALISE_H
#define PASSES_SPECIALISE_H

#include "ir/ir.h"

/* Each fact is "[KERNEL:]FACT". The module is linked, and its builtins are still declarations.
 * False when a fact is malformed, or fits no kernel. */
bool pass_specialise(LLVMModuleRef module, const clp_list *facts, clp_buf *error);

#endif
