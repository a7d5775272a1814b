/* Holds a launch's arguments against the kernel's signature. A driver checks little more than their
 * sizes, and would run a kernel on a buffer of the wrong type without a word. */
#ifndef LAUNCH_CHECK_ARGUMENTS_H
#define LAUNCH_CHECK_ARGUMENTS_H

#include "common/message.h"
#include "format/launch.h"
#include "format/signature.h"

/* For arguments that the user typed. Fails at the first that does not fit, and says what would. */
exit_status arguments_check(const clp_launch *launch, const clp_kernel *kernel);
/* For recorded arguments, which are only bytes. Gives them their names and types, and marks as
 * outputs the memory that the kernel may write. If `kernel` is NULL, all memory is an output, and a
 * buffer's elements are bytes. */
exit_status arguments_describe(clp_launch *launch, const clp_kernel *kernel);

#endif
