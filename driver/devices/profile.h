/* Turns --profile and --device into plain arguments for clpipe-cc, which cannot call OpenCL and
 * reads no JSON. The arguments say what the code may assume of a device: its extensions, its size
 * of addresses, its architecture and its driver's macros.
 *
 *     neither, or --profile=portable   no arguments, so clpipe-cc assumes its portable profile
 *     --device=D                       what the local device D answers
 *     --profile=FILE                   a device that `clpipe devices --json` saved in FILE, where
 *                                      --device picks one of several */
#ifndef DRIVER_PROFILE_H
#define DRIVER_PROFILE_H

#include "base/index.h"
#include "device/device.h"
#include "options/options.h"

/* The version of what `clpipe devices --json` writes. */
enum { PROFILE_FORMAT = 1 };

/* Adds the arguments to `args`. A local driver is asked about `macros`, unless that is NULL. */
exit_status profile_add_args(const code_options *o, const clp_index *macros, clp_list *args);
/* For code that will run on `device`, which is open already. Without --profile, the arguments are
 * that device's, less its macros. */
exit_status profile_add_device_args(const code_options *o, const clp_device *device,
                                    clp_list *args);
/* The saved device itself: see saved_device_read. `wanted` is the value of --device. */
exit_status profile_read_device(const char *profile, const char *wanted, clp_device *device,
                                clp_list *assumed);

#endif
