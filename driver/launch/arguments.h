/* A launch's arguments, as the command line gives them and as the kernel declares them. */
#ifndef LAUNCH_ARGUMENTS_H
#define LAUNCH_ARGUMENTS_H

#include "common/message.h"
#include "format/launch.h"
#include "format/signature.h"

/* Adds the argument to the launch. Its block, if it has one, borrows from the empty `contents`.
 * No buffer may be larger than `largest` bytes. Counts may use the macros of `flags`. */
exit_status argument_parse(const char *text, const clp_list *flags, uint64_t largest,
                           clp_launch *launch, clp_buf *contents);
/* Local memory gets its size only here, since that may differ from build to build. */
exit_status arguments_size_local(clp_launch *launch, const clp_list *flags);
/* The FILE of out:...=@FILE, or NULL. */
const char *argument_save_path(const clp_launch_argument *a);

/* check_arguments.c. For typed arguments. */
exit_status arguments_check(const clp_launch *launch, const clp_kernel *kernel);
/* check_arguments.c. Gives recorded arguments their names and types, and marks the outputs. Without
 * a signature, they are all outputs of bytes. */
exit_status arguments_describe(clp_launch *launch, const clp_kernel *kernel);

#endif
