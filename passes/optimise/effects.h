/* What a kernel may do, as far as that decides which facts can be used on it. Whatever cannot be
 * followed counts as possible. */
#ifndef PASSES_EFFECTS_H
#define PASSES_EFFECTS_H

#include "ir/ir.h"

/* Gives each kernel of a linked module, whose builtins are still declarations, the words that
 * format/signature.h lists for `effects`. */
void effects_note(LLVMModuleRef module);
/* Takes them off again. */
void effects_forget(LLVMModuleRef module);

/* The function, and all that it calls. */
ir_values effects_reach(LLVMValueRef function);

#endif
