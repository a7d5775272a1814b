/* LLVM's linker, where the build has put it into this program, as that of a release does. There it
 * shares the LLVM that the compiler holds anyway. It still runs as a process of its own, since it
 * resets LLVM's options, and ends the process after some errors. */
#ifndef SEAM_LLD_H
#define SEAM_LLD_H

#include "seam/support.h"

LLVM_C_EXTERN_C_BEGIN

bool seam_has_lld(void);
/* If this program has the linker, and was started with the linker's own first argument `-flavor`,
 * this links for ELF and ends the process. Otherwise it does nothing. */
void seam_run_lld_if_asked(int argc, char **argv);

LLVM_C_EXTERN_C_END

#endif
