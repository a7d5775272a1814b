/* Vendors' functions that take a program, which may be the layer's own.
 *
 * An application gets a vendor's function by name, and calls it past the loader and its layers. So
 * for each one that takes a program, the application is given a wrapper, which passes the driver's
 * program instead. */
#ifndef CLP_LAYER_VENDOR_FUNCTIONS_H
#define CLP_LAYER_VENDOR_FUNCTIONS_H

#include "opencl/opencl.h"

/* Searches for functions by name go on to those that the table has before this call. */
void layer_add_vendor_functions(cl_icd_dispatch *table);

#endif
