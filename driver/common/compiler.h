/* The compile call as the commands use it: the log goes to standard error. */
#ifndef DRIVER_COMPILER_H
#define DRIVER_COMPILER_H

#include "common/message.h"
#include "compile/spawn.h"

/* Replaces this process. Returns only when that fails. */
exit_status compiler_exec(clp_compile_request request);
/* Appends the output to `bytes`, unless that is NULL. */
exit_status compiler_run(clp_compile_request request, clp_buf *bytes);
/* The same for one of several compiles of a program: what an earlier one said is left out. */
exit_status compiler_run_again(clp_compile_request request, clp_buf *bytes);
/* Prints nothing. As with the others, the compiler learns what the guard knows. */
clp_compile_result compiler_call(clp_compile_request request);
/* Wraps a file, unchanged, in a bundle that has its signatures and needs. */
exit_status compiler_describe(const char *path, clp_buf *bundle);

#endif
