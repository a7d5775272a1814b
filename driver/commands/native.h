/* A compile with --emit=native, whose output has a local driver's own binary.
 *
 * Only a process that calls OpenCL can ask for that binary, and clpipe-cc never does. So for each
 * device in --device, the command has clpipe-cc compile the program to a bundle in memory, has the
 * driver build that, and takes the driver's binary. Any other forms come from one more compile, and
 * the command writes the output itself. */
#ifndef DRIVER_NATIVE_H
#define DRIVER_NATIVE_H

#include "options/variants.h"

exit_status compile_native(const compile_options *o, const variant_list *variants);

#endif
