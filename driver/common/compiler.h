/* Starts clpipe-cc, which lies at a fixed place relative to this program. */
#ifndef DRIVER_COMPILER_H
#define DRIVER_COMPILER_H

#include "common/message.h"

bool compiler_is_installed(void);
/* Replaces this process. Returns only when that fails. */
exit_status compiler_exec(const clp_list *args);
/* Runs it and collects its standard output. `messages` may be NULL, to let them through. */
exit_status compiler_run(const clp_list *args, clp_buf *output, clp_buf *messages);

/* Wraps a file, unchanged, in a bundle that has its signatures and needs. */
exit_status compiler_describe(const char *path, clp_buf *bundle);

#endif
