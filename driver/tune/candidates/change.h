/* A candidate may change the launch: it may take another group size, and it may be coarsened, which
 * divides the global size. As a fact does, a change has a flag, a guard, a description and advice,
 * and a new kind of change needs a part in each. format/tuned.h has the type, and applies it. */
#ifndef TUNE_CHANGE_H
#define TUNE_CHANGE_H

#include "format/tuned.h"

/* How many work-items each one does the work of. */
size_t change_copies(const clp_launch_change *change);
/* Adds the --coarsen option, if the change needs one. With a NULL `kernel`, the option is about
 * every kernel of the program. */
void change_add_flag(const clp_launch_change *change, const char *kernel, clp_list *flags);
/* Makes the guard refuse launches for which the change was not measured, or does not hold. */
void change_guard(const clp_launch_change *change, const clp_kernel *kernel, clp_guard *guard);
/* Appends words such as " in groups of 64,4", or nothing. The launch has `dimensions`. */
void change_describe(const clp_launch_change *change, unsigned dimensions, clp_buf *out);
/* Adds sentences on how the kernel's author could make the change. */
void change_advise(const clp_launch_change *change, unsigned dimensions, clp_list *sentences);

#endif
