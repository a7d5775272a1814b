/* Reads an input that is compiled already: SPIR-V, bitcode, or LLVM's IR as text. Whichever it was,
 * the result is a valid SPIR module that can be linked with what Clang makes of source.
 *
 * Such a file may be damaged, or come from any other tool. So it is checked before and after LLVM
 * reads it, and a crash in between counts as the input's fault. */
#ifndef CC_READ_IR_H
#define CC_READ_IR_H

#include "cc/job/unit.h"

/* Reads `data`, the content of `path`. Adds the options that it was compiled with to `build`. The
 * first input that has a size of addresses settles that of the unit. */
exit_status read_ir(unit *u, const char *path, clp_span data, LLVMModuleRef *module,
                    clp_list *build);

#endif
