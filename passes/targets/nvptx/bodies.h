/* Builtins whose bodies are built as IR, and the helpers for building them.
 *
 * Some families of builtins have thousands of overloads, which would make the device library in
 * device/ slow to build and to load. So that library has only a few general functions, called
 * pieces. Each overload that a module declares gets a small body here, which calls a piece or
 * another builtin, and is inlined later.
 *
 * Overloads are told apart by their mangled names, in which a type is a letter or two:
 *
 *     c, a  char     s  short      i  int      l  long      f  float     Dh     half
 *     h     uchar    t  ushort     j  uint     m  ulong     d  double    Dv3_f  float3 */
#ifndef PASSES_NVPTX_BODIES_H
#define PASSES_NVPTX_BODIES_H

#include "ir/builtins.h"
#include "targets/nvptx/nvptx.h"

/* Calls `define` for each builtin that has no body, including any that `define` itself declares.
 * `name` is without the mangling. */
void body_each_missing(LLVMModuleRef module,
                       void (*define)(LLVMValueRef builtin, const char *name));
/* Reads a function's signature from its mangled name. False unless it has parameters, and the name
 * tells them all. */
bool body_read_signature(LLVMValueRef function, builtin_signature *signature);
/* Gives a declared function an empty body that will be inlined, and returns the builder at its
 * start. Stores the function's parameters in `args`, unless that is NULL. */
LLVMBuilderRef body_start(LLVMValueRef function, LLVMValueRef args[BUILTIN_MAX_ARGS]);
LLVMTypeRef body_result_type(LLVMValueRef function);
/* Ends the body. `value` is ignored where the function returns nothing. */
void body_return(LLVMBuilderRef b, LLVMValueRef function, LLVMValueRef value);

/* A parameter's scalar is its type apart from any lanes or pointer. `mangled` is such as "j". */
bool body_is_scalar(const builtin_param *param, const char *mangled);
bool body_is_signed(const builtin_param *param);
void body_set_scalar(builtin_param *param, const char *mangled);
void body_set_name(builtin_signature *signature, const char *name);

/* The passes that define a family of builtins. Each is in the file that its last word names. */
void nvptx_define_groups(LLVMModuleRef module);
void nvptx_define_halves(LLVMModuleRef module);
void nvptx_define_atomics(LLVMModuleRef module);
void nvptx_define_spaces(LLVMModuleRef module);
void nvptx_define_conversions(LLVMModuleRef module);

/* conversions.c. Converts the scalar `x` to a real `type`, in the rounding mode that the builtin's
 * `name` has. For a half, `type` is the integer that holds its bits. `is_signed` is of `x`. */
LLVMValueRef nvptx_round_to_real(LLVMBuilderRef b, const char *name, LLVMValueRef x, bool is_signed,
                                 LLVMTypeRef type);

/* lanes.c. Defines the maths builtins on vectors by those on scalars. Returns whether it defined
 * any. */
bool nvptx_split_maths(LLVMModuleRef module);

#endif
