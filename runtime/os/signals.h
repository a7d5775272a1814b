/* How a command meets interrupts and crashes. The library never calls these. */
#ifndef CLP_SIGNALS_H
#define CLP_SIGNALS_H

#include "os/child.h"

/* A write that nobody reads then fails, and does not end the process. */
void clp_os_ignore_broken_pipes(void);
/* From now on Ctrl-C only sets clp_os_is_interrupted, and ends a clp_child_wait. */
void clp_os_catch_interrupt(void);
bool clp_os_is_interrupted(void);
/* From now on a bad memory access prints `message` and exits with `status`. */
void clp_os_catch_crash(const char *message, int status);
/* From now on what is sent to this process goes to `child`, which must never go out of scope. */
void clp_os_forward_signals(const clp_child *child);
/* Ends this process as the signal would have, but with no core file. */
_Noreturn void clp_os_end_by_signal(int number);

#endif
