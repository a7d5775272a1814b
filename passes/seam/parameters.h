/* Changes to a function's signature. A function's type is fixed when it is made, so each change
 * makes a new function, and moves the body, the attributes and the calls over to it. */
#ifndef SEAM_PARAMETERS_H
#define SEAM_PARAMETERS_H

#include "seam/support.h"

LLVM_C_EXTERN_C_BEGIN

/* Gives `function` one more parameter, for which every call passes `constant`. All its uses must be
 * calls. Returns the new function, and deletes the old one. */
LLVMValueRef seam_add_parameter(LLVMValueRef function, LLVMValueRef constant);
/* Gives the blocks of `from` to `to`. They go on using the parameters of `from`. */
void seam_move_blocks(LLVMValueRef from, LLVMValueRef to);
/* Drops the attributes of each parameter, and of the result, whose type is not that in `old`. */
void seam_drop_retyped_attributes(LLVMValueRef function, LLVMValueRef old);
/* Builds a call of `callee` before `call`. The new call takes the old one's name and metadata, and
 * the attributes that still fit. The caller replaces and deletes the old call. */
LLVMValueRef seam_call_instead(LLVMValueRef call, LLVMValueRef callee, LLVMValueRef *arguments);

LLVM_C_EXTERN_C_END

#endif
