/* Keeps an optimiser from changing which work-items meet at a collective call: a barrier, a
 * work-group or sub-group function, an async copy, or a function that may reach one.
 *
 * LLVM's `convergent` only forbids copying such a call into a branch. Passes still merge two of
 * them, and reshape the loops and branches around one. */
#ifndef PASSES_CONVERGENCE_H
#define PASSES_CONVERGENCE_H

#include "ir/ir.h"
#include "seam/loops.h"
#include "seam/passes.h"

/* Marks every collective call, and each function with one, `convergent` and `nomerge`. The marks
 * stay in the output, for drivers that are built on LLVM. Returns whether there is any. */
bool convergence_mark(LLVMModuleRef module, bool has_imports);
/* Whether a marked module's call is collective, or its function has such a call. */
bool convergence_is_collective(LLVMValueRef call_or_function);
/* Whether a loop of a marked module holds such a call. */
bool convergence_loop_is_collective(const seam_loop *loop);

/* Before each pass over a marked module: whether it may run. It may pin blocks of the function. */
bool convergence_guard(const seam_pass *pass);
/* After each pass: takes those pins out again. */
void convergence_release(LLVMModuleRef module);
/* After the pipeline: drops what the guards have left. */
void convergence_finish(LLVMModuleRef module);

#endif
