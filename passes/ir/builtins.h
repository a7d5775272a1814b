/* Building and replacing calls of OpenCL's builtin functions. This header also brings in
 * builtin_names.h, which recognises a builtin, and mangling.h, which names its overloads.
 *
 * Each builtin_call function declares the builtin if the module lacks it, and returns the call. */
#ifndef PASSES_BUILTINS_H
#define PASSES_BUILTINS_H

#include "ir/builtin_names.h"
#include "ir/ir.h"
#include "ir/mangling.h"

/* Calls the overload that `signature` names. `args` has a value for each of its parameters. */
LLVMValueRef builtin_call(LLVMBuilderRef b, const builtin_signature *signature, LLVMTypeRef result,
                          LLVMValueRef *args);
/* Calls a builtin by its whole symbol. This is for parameters that a signature cannot hold. */
LLVMValueRef builtin_call_mangled(LLVMBuilderRef b, const char *name, LLVMTypeRef result,
                                  LLVMValueRef *args, unsigned count);
/* The same for a function that touches no memory. It also serves before a GPU's builtins are
 * linked: a new declaration has SPIR's calling convention only where the target is SPIR. */
LLVMValueRef builtin_call_pure_mangled(LLVMBuilderRef b, const char *name, LLVMTypeRef result,
                                       LLVMValueRef *args, unsigned count);
/* Calls the overload of the base name `name` that fits the arguments, which are numbers or vectors.
 * The builtin must touch no memory, and return the type of its first argument.
 *
 * LLVM's integers have no sign, so this takes them as unsigned if the first argument is an integer,
 * as for clz, and otherwise as signed, as for pown. */
LLVMValueRef builtin_call_pure(LLVMBuilderRef b, const char *name, LLVMValueRef *args,
                               unsigned count);
/* Like builtin_call_pure, but the caller says whether the integers are signed. */
LLVMValueRef builtin_call_pure_as(LLVMBuilderRef b, const char *name, LLVMValueRef *args,
                                  unsigned count, bool is_signed);
/* Like builtin_call, for a call that is to replace `call`. The new callee gets the attributes of
 * the old callee. */
LLVMValueRef builtin_call_like(LLVMBuilderRef b, LLVMValueRef call,
                               const builtin_signature *signature, LLVMTypeRef result,
                               LLVMValueRef *args);

/* Builds and returns the value that replaces a call. NULL says that the rule leaves this overload
 * alone, and then the rule is not asked about the overload's remaining calls. */
typedef LLVMValueRef builtin_rule(LLVMValueRef call, const builtin_signature *signature);
/* Applies the rule to the calls of every builtin that has a signature, and deletes the declarations
 * that lose all their calls. It repeats until nothing changes, so the rule also sees the calls that
 * it has built itself. */
void builtin_rewrite_calls(LLVMModuleRef module, builtin_rule *rule);

/* Builds a condition that no launch meets, and that no optimiser can fold. */
LLVMValueRef builtin_hidden_false(LLVMValueRef before);
/* Gives the instruction its integer operand by way of a zero that a driver cannot know. */
void builtin_hide_operand(LLVMValueRef at, unsigned index);

#endif
