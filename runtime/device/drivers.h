/* What clpipe knows of each OpenCL driver, beyond what queries tell. docs/drivers.md and
 * docs/cache.md have the evidence. */
#ifndef CLP_DRIVERS_H
#define CLP_DRIVERS_H

#include "opencl/driver_row.h"

extern const clp_driver CLP_DRIVERS[];
extern const size_t CLP_DRIVER_COUNT;

/* Neither gives NULL: an unknown driver has the table's last row. */
const clp_driver *clp_driver_of(const char *platform_name);
const clp_driver *clp_driver_of_device(cl_device_id device);

#endif
