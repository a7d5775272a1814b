/* Some families of builtins have thousands of overloads, which would make the device library slow
 * to build and to load. Those that a module calls get their bodies here, from a few pieces. */
#ifndef PASSES_NVPTX_BODIES_H
#define PASSES_NVPTX_BODIES_H

#include "ir/builtins.h"
#include "targets/nvptx/nvptx.h"

/* bodies.c. Calls `define` for each builtin that has no body, those that it declares included.
 * `name` is without the mangling. */
void body_each_missing(LLVMModuleRef module,
                       void (*define)(LLVMValueRef builtin, const char *name));
/* Starts the body of a function that is to be inlined, and stores its parameters in `args`. */
LLVMBuilderRef body_start(LLVMValueRef function, LLVMValueRef args[BUILTIN_MAX_ARGS]);
LLVMTypeRef body_result_type(LLVMValueRef function);
/* Ends the body. `value` is ignored where the function returns nothing. */
void body_return(LLVMBuilderRef b, LLVMValueRef function, LLVMValueRef value);

bool body_is_scalar(const builtin_param *param, const char *mangled);
bool body_is_signed(const builtin_param *param);
void body_set_scalar(builtin_param *param, const char *mangled);
void body_set_name(builtin_signature *signature, const char *name);

/* The passes, each in the file of its name. */
void nvptx_define_groups(LLVMModuleRef module);
void nvptx_define_halves(LLVMModuleRef module);
void nvptx_define_atomics(LLVMModuleRef module);
void nvptx_define_spaces(LLVMModuleRef module);

/* halves.c. After the optimiser: makes the division of halves round correctly. */
void nvptx_divide_halves(LLVMModuleRef module);

#endif
