/* What a program exports. */
#ifndef PASSES_PRUNE_H
#define PASSES_PRUNE_H

#include "ir/ir.h"

/* Makes everything but kernels internal, and deletes what no kernel reaches. If `kept`
 * has names, other kernels become plain functions. */
void pass_prune(LLVMModuleRef module, const clp_list *kept);

/* Deletes what nothing visible from outside reaches. */
void pass_delete_unused(LLVMModuleRef module);

/* Turns C99 `inline` bodies, which Clang offers only for inlining, into definitions. */
void pass_keep_inline_bodies(LLVMModuleRef module);

/* Drops the destructors of C++'s global objects, since a device has no exit to run them.
 */
void pass_drop_destructors(LLVMModuleRef module);

#endif
