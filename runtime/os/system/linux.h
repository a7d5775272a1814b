/* What linux.c shares with os/tools/, besides system.h. */
#ifndef CLP_LINUX_H
#define CLP_LINUX_H

#include <sys/types.h>

/* In a child: has the kernel kill it when its parent ends, and exits if that has happened
 * already. */
void clp_linux_end_with(pid_t parent);

#endif
