#ifndef PASSES_NAMED_SPACES_H
#define PASSES_NAMED_SPACES_H

#include "ir/ir.h"

/* In calls of the builtins whose names start with `prefix`, replaces the generic
 * pointer in argument `index` with the one that it was cast from. */
void pass_named_spaces(LLVMModuleRef module, const char *prefix, unsigned index);

#endif
