/* --emit=native: a local driver's own binary, which only this process may ask it for. */
#ifndef DRIVER_NATIVE_H
#define DRIVER_NATIVE_H

#include "options/output.h"

exit_status compile_native(const compile_options *o, const output_plan *plan);

#endif
