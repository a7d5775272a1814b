/* Decides which functions and variables a program keeps.
 *
 * An application can only reach a whole program's kernels. Once all else is internal, the optimiser
 * may inline it, change it or delete it. */
#ifndef PASSES_PRUNE_H
#define PASSES_PRUNE_H

#include "ir/ir.h"

/* Makes everything but kernels internal, and deletes what no kernel reaches. If `kept` is not
 * empty, the source's kernels that it does not name become plain functions first. */
void pass_prune(LLVMModuleRef module, const clp_list *kept);

/* Deletes the functions and variables that no exported symbol reaches. */
void pass_delete_unused(LLVMModuleRef module);

/* Makes the body of each C99 `inline` function a definition. Clang offers such a body only for
 * inlining, so a call that was not inlined would have nothing to link to. */
void pass_keep_inline_bodies(LLVMModuleRef module);

/* Deletes the calls that register the destructors of C++'s global objects, since a program on a
 * device has no exit at which to run them. */
void pass_drop_destructors(LLVMModuleRef module);

#endif
