/* Changes to a function's signature. */
#ifndef SEAM_PARAMETERS_H
#define SEAM_PARAMETERS_H

#include "seam/support.h"

LLVM_C_EXTERN_C_BEGIN

/* Replaces a function that is only ever called by one with a last parameter more, and returns that.
 * Every call passes `constant`. */
LLVMValueRef seam_add_parameter(LLVMValueRef function, LLVMValueRef constant);

LLVM_C_EXTERN_C_END

#endif
