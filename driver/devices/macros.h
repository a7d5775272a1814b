/* Finds out which macros a local device's driver defines, so that clpipe-cc can define the same and
 * take the branches that the driver would. compile/ask.h does the asking, and this chooses what to
 * ask: for a compile, the macros that the inputs may test; for a saved profile, which must serve
 * any program, a fixed list, once for each version of OpenCL C. */
#ifndef DRIVER_MACROS_H
#define DRIVER_MACROS_H

#include "base/index.h"
#include "devices/json.h"
#include "devices/local_devices.h"
#include "options/options.h"

/* Adds the names of the macros that the inputs may test under the build options `build`. */
exit_status driver_macros_find(const code_options *o, const clp_list *inputs, const clp_list *build,
                               clp_index *names);
/* Adds clpipe-cc's arguments for the macros that the inputs test, unless --profile stands for the
 * device. `build` has an application's options, and may be NULL. */
exit_status driver_macros_add_args(const code_options *o, const device_session *session,
                                   const clp_list *inputs, const clp_list *build, clp_list *args);

/* Adds two members to a device of `clpipe devices --json`: "macros", with the answers for each
 * language, and "dialect", the digest by which a loader knows a driver that would answer alike. */
void driver_macros_save(const clp_device *device, json_t *saved);
/* Adds clpipe-cc's arguments for those members. */
void driver_macros_add_saved(const json_t *saved, clp_list *args);

#endif
