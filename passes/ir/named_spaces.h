/* Some drivers lack the overloads of certain builtins for generic pointers. Where the argument is
 * a cast from a named address space, this pass calls that space's overload instead:
 *
 *   before:  atomic_load((generic atomic_int *)in_global)
 *   after:   atomic_load(in_global)
 *
 * It looks through one cast only, and leaves any other call as it is. */
#ifndef PASSES_NAMED_SPACES_H
#define PASSES_NAMED_SPACES_H

#include "ir/ir.h"

/* Rewrites argument `index` of the builtins whose base names start with `prefix`. No earlier
 * argument of those builtins may be a generic pointer. */
void pass_named_spaces(LLVMModuleRef module, const char *prefix, unsigned index);

#endif
