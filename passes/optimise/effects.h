/* Finds what a kernel may do, as far as that decides which facts are safe to use on it: which
 * buffers it writes, whether its work-items talk to each other through memory, whether it can tell
 * its group's size, and how freely its floats may round. It reads the kernel and all that it calls.
 * Code that it cannot follow, such as assembly or an unknown function, is taken to write every
 * buffer, to talk, and to see its group. */
#ifndef PASSES_EFFECTS_H
#define PASSES_EFFECTS_H

#include "format/signature.h"
#include "ir/ir.h"

/* Gives each kernel an attribute with the words that format/signature.h lists for `effects`, where
 * describe_kernels finds them. The module is linked, and its builtins are still declarations. */
void effects_note(LLVMModuleRef module);
/* Takes those attributes off again. */
void effects_forget(LLVMModuleRef module);

/* Why one work-item cannot do the work of several of the kernel's, or NULL if it can. */
const char *effects_why_apart(LLVMValueRef kernel);
/* Whether the order in which work-items run may show, as through atomics or printf. */
bool effects_may_show_order(LLVMValueRef kernel);
/* Whether the argument is a buffer in global or constant memory. */
bool effects_is_buffer(LLVMValueRef kernel, const clp_kernel *signature, unsigned index);

/* The function, and every function that it calls, however indirectly. The caller frees the list. */
ir_values effects_reach(LLVMValueRef function);

#endif
