/* Describes the device of each variant to clpipe-cc, as profile.h does for one device.
 *
 * A description is long, and hundreds of variants may share one. So each is made and passed once,
 * as a --device-args, and a --device-of-variant for each variant gives the number of its own. */
#ifndef DRIVER_VARIANT_DEVICES_H
#define DRIVER_VARIANT_DEVICES_H

#include "options/variants.h"

/* A local driver is asked about the macros that `inputs` may test in any of its variants. */
exit_status variant_devices_add_args(const variant_list *variants, const clp_list *inputs,
                                     clp_list *args);

#endif
