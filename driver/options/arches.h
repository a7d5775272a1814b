/* Checks the names that --arch takes, and helps with one that is wrong. */
#ifndef DRIVER_ARCHES_H
#define DRIVER_ARCHES_H

#include "common/message.h"

/* Fails unless one of the vendors' forms knows the name. The message offers the nearest one. */
exit_status arch_check(const char *name);

#endif
