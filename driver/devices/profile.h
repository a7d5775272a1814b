/* Turns --profile and --device into clpipe-cc's arguments. */
#ifndef DRIVER_PROFILE_H
#define DRIVER_PROFILE_H

#include "device/device.h"
#include "options/options.h"

/* The version of what `clpipe devices --json` writes. */
enum { PROFILE_FORMAT = 1 };

/* With no --profile, a --device means that device's own, with the macros that the inputs test.
 * `inputs` may be NULL. */
exit_status profile_add_args(const code_options *o, const clp_list *inputs, clp_list *args);
/* The same for a device that is open already, less the macros. Its profile is the default. */
exit_status profile_add_device_args(const code_options *o, const clp_device *device,
                                    clp_list *args);

#endif
