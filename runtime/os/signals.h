/* How a command meets interrupts and crashes. The library sets no handler. */
#ifndef CLP_SIGNALS_H
#define CLP_SIGNALS_H

#include "os/child.h"

/* A write that nobody reads then fails, and does not end the process. */
void clp_os_ignore_broken_pipes(void);
/* A write past the file size limit then fails, and does not end the process. Programs that it
 * starts are not affected. */
void clp_os_survive_file_limit(void);
/* Between these two, which nest, SIGINT, SIGTERM and SIGHUP only set clp_os_is_interrupted and end
 * the wait for a child. The last release then ends the process by that signal. */
void clp_os_hold_interrupts(void);
void clp_os_release_interrupts(void);
bool clp_os_is_interrupted(void);
/* From now on a crash prints its kind between the two texts, and exits with `status`. */
void clp_os_catch_crash(const char *before, const char *after, int status);
/* From now on what is sent to this process goes to `child`, which must never go out of scope. */
void clp_os_forward_signals(const clp_child *child);
void clp_os_stop_forwarding(void);
/* Ends this process as the signal would have, but with no core file. */
_Noreturn void clp_os_end_by_signal(int number);

#endif
