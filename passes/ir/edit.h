/* Edits that reach further than one instruction: of variables, functions and whole modules. */
#ifndef PASSES_IR_EDIT_H
#define PASSES_IR_EDIT_H

#include <llvm-c/Core.h>
#include <stdbool.h>

/* If the name is taken, LLVM adds a number to it. */
void ir_set_name(LLVMValueRef value, const char *name);

/* Adds an internal global variable to address space `space`, with `start` as its initialiser. */
LLVMValueRef ir_add_variable(LLVMModuleRef module, const char *name, unsigned space,
                             LLVMValueRef start);
/* Gives the name and the uses of the global variable `old` to `variable`, which may have another
 * type, and deletes `old`. */
void ir_replace_variable(LLVMValueRef old, LLVMValueRef variable);
/* LLVM cannot change a global variable's type. So this replaces `old` with a variable that is like
 * it, but has the type of `start`, and `start` as its initialiser. Returns the new variable. */
LLVMValueRef ir_retype_variable(LLVMValueRef old, LLVMValueRef start);

/* Inlines every call of the function, and then deletes the function unless it is exported or still
 * has a use. Returns whether it was deleted. */
bool ir_inline_everywhere(LLVMValueRef function);
/* Inlines each call of a kernel. What holds for its launches does not hold where it is called. */
void ir_inline_called_kernels(LLVMModuleRef module);
/* Runs LLVM's passes, written as for `opt -passes=`, with no target machine and none of the hooks
 * of seam/passes.h. The text must be clpipe's own: a mistake in it aborts. */
void ir_run_passes(LLVMModuleRef module, const char *passes);
/* Deletes the instructions that are unused and have no effect. */
void ir_sweep(LLVMValueRef function);
/* Turns each operand that is a constant expression, and that `wanted` accepts, into an instruction,
 * and does the same to the operands of those. A pass that rewrites instructions then also reaches
 * what LLVM has folded into constants. */
void ir_expand_constants(LLVMValueRef instruction, bool (*wanted)(LLVMValueRef expression));

#endif
