/* Lets a pass that is written in C make remarks, which -Rpass and -Rpass-missed then show as they
 * do LLVM's own. `pass` must be a string that lasts. */
#ifndef SEAM_REMARKS_H
#define SEAM_REMARKS_H

#include "seam/loops.h"

LLVM_C_EXTERN_C_BEGIN

void seam_remark_on_function(LLVMValueRef function, const char *pass, bool is_missed,
                             const char *text);
void seam_remark_on_loop(const seam_loop *loop, const char *pass, bool is_missed, const char *text);

LLVM_C_EXTERN_C_END

#endif
