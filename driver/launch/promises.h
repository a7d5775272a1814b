/* Holds a launch to --assume=aligned=N.
 *
 * The user answers for the other facts, since the user gives the sizes and the values. But it is
 * the command that makes the buffers, so it must not launch code that expects better ones. */
#ifndef LAUNCH_PROMISES_H
#define LAUNCH_PROMISES_H

#include "devices/local_devices.h"
#include "format/launch.h"
#include "format/signature.h"

/* Fails if one of `flags` promises of that kernel more alignment than launcher.h gives `launch`.
 * `kernel` is NULL for code with no signature, which was compiled with no flags. */
exit_status check_promised_alignment(const clp_list *flags, const clp_kernel *kernel,
                                     const clp_launch *launch, const clp_device *device);

#endif
