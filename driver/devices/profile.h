/* Turns --profile and --device into clpipe-cc's arguments. */
#ifndef DRIVER_PROFILE_H
#define DRIVER_PROFILE_H

#include "device/device.h"
#include "options/options.h"

/* The version of what `clpipe devices --json` writes. */
enum { PROFILE_FORMAT = 1 };

/* With no --profile, a --device means that device's own. */
exit_status profile_add_args(const options *o, clp_list *args);
/* The same for a device that is open already; its profile is the default. */
exit_status profile_add_device_args(const options *o, const clp_device *device, clp_list *args);

#endif
