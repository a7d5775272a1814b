/* Compiles source whose macros may be late constants; see late.h.
 *
 * Each such macro is defined as a call of a function with no body. For --late=N:int, N stands for
 * the result of `uint __late_N(void)`, taken as an int. Clang refuses a call wherever it needs a
 * constant, as in #if or an array's size, so a program that compiles does not depend on the value.
 * Afterwards, each call in the module becomes a specialisation constant. */
#ifndef CC_LATE_SOURCE_H
#define CC_LATE_SOURCE_H

#include "cc/job/unit.h"

/* The text that defines the macros, for Clang's prelude. The caller frees it. */
clp_buf late_definitions(const unit *u);
/* Compiles one source file with those macros, and turns their uses into constants. If it does not
 * compile, this says which constants are to blame. Without --late, it is just frontend_compile. */
exit_status late_compile_source(unit *u, const char *path, LLVMModuleRef *module);

#endif
