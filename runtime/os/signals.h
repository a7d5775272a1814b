/* How the command and the compiler deal with interrupts and crashes. Signal handlers belong to the
 * whole process, so the library and the layer set none. */
#ifndef CLP_SIGNALS_H
#define CLP_SIGNALS_H

#include "os/child.h"

/* From now on a write to a pipe that nobody reads fails, and does not end the process. */
void clp_os_ignore_broken_pipes(void);
/* From now on a write past the file size limit fails, and does not end the process. Programs that
 * this process starts are not affected. */
void clp_os_survive_file_limit(void);

/* Between a hold and its release, SIGINT, SIGTERM and SIGHUP only make clp_os_is_interrupted true,
 * and end a wait for a child. That gives the caller time to clean up. Holds nest, and the last
 * release ends the process by such a signal, if one came. */
void clp_os_hold_interrupts(void);
void clp_os_release_interrupts(void);
bool clp_os_is_interrupted(void);

/* From now on a crash prints `before`, then its kind, such as "an abort", then `after`, and exits
 * with `status`. The two texts must last. */
void clp_os_catch_crash(const char *before, const char *after, int status);

/* From now on the signals that another process sends to this one, such as SIGTERM, go to `child`
 * instead. `child` must never go out of scope. */
void clp_os_forward_signals(const clp_child *child);
void clp_os_stop_forwarding(void);
/* Ends this process as the signal would have, but with no core file. */
_Noreturn void clp_os_end_by_signal(int number);

#endif
