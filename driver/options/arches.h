/* Checks the names that --arch takes, and helps with a name that is wrong. Each vendor's row in the
 * table of forms knows that vendor's names. */
#ifndef DRIVER_ARCHES_H
#define DRIVER_ARCHES_H

#include "common/message.h"

/* Fails unless one of the vendors' forms knows the name. The message offers the nearest name. */
exit_status arch_check(const char *name);

#endif
