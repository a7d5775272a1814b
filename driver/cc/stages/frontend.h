/* Tells Clang how to compile one source file. */
#ifndef CC_FRONTEND_H
#define CC_FRONTEND_H

#include "cc/job/unit.h"

/* Notes what a unit cannot see for itself: whether messages go to a terminal. */
void frontend_prepare(void);
exit_status frontend_compile(unit *u, const char *path, LLVMModuleRef *module);

#endif
