/* Links many modules into one. LLVMLinkModules2 walks the whole destination at each call, so its
 * time grows with the square of the number of modules. This keeps one linker for all of them. */
#ifndef SEAM_LINKER_H
#define SEAM_LINKER_H

#include "seam/support.h"

LLVM_C_EXTERN_C_BEGIN

typedef struct seam_linker seam_linker;

/* Nothing else may change `destination` until the linker is freed. */
seam_linker *seam_linker_new(LLVMModuleRef destination);
/* Consumes `source`. False after an error. Errors go to the context's diagnostic handler. */
bool seam_linker_add(seam_linker *linker, LLVMModuleRef source);
void seam_linker_free(seam_linker *linker);

LLVM_C_EXTERN_C_END

#endif
