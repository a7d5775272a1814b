/* Runs one of LLVM's back ends, with C functions among its passes. A back end rewrites IR before it
 * selects instructions, and may itself make a shape that it then gets wrong. A hook lets a mend run
 * between those two steps. */
#ifndef SEAM_BACK_END_H
#define SEAM_BACK_END_H

#include "seam/support.h"

#include <llvm-c/TargetMachine.h>

LLVM_C_EXTERN_C_BEGIN

typedef struct {
    /* The back end's pass that the hook runs before, as -mllvm -debug-pass=Structure names it. */
    const char *precedes;
    /* Gets each function that has a body. It may change instructions, and no block or branch. */
    void (*run)(LLVMValueRef function);
} seam_hook;

/* Writes assembly or an object file. It fails if the back end has no pass that a hook names. */
bool seam_write_code(LLVMTargetMachineRef machine, LLVMModuleRef module, LLVMCodeGenFileType type,
                     const seam_hook *hooks, size_t hook_count, seam_writer out, seam_writer error);

LLVM_C_EXTERN_C_END

#endif
