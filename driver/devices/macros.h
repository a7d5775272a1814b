/* Asks a local device's driver for its macros: those that a program tests, or those that a saved
 * profile holds. */
#ifndef DRIVER_MACROS_H
#define DRIVER_MACROS_H

#include "devices/json.h"
#include "devices/local_devices.h"
#include "options/options.h"

/* Adds clpipe-cc's arguments for the macros that the inputs test, unless --profile stands for the
 * device. `build` has an application's options, and may be NULL. */
exit_status driver_macros_add_args(const code_options *o, const device_session *session,
                                   const clp_list *inputs, const clp_list *build, clp_list *args);

/* Adds the members "macros" and "dialect" to a device of `clpipe devices --json`. */
void driver_macros_save(const clp_device *device, json_t *saved);
/* Adds clpipe-cc's arguments for those members. */
void driver_macros_add_saved(const json_t *saved, clp_list *args);

#endif
