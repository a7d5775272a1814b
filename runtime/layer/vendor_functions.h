/* Vendors' functions that take a program, which may be the layer's own.
 *
 * An application gets a vendor's function by name, and calls it past the loader and its layers. So
 * for each one that takes a program, the application is given a wrapper, which passes the driver's
 * program instead. */
#ifndef CLP_LAYER_VENDOR_FUNCTIONS_H
#define CLP_LAYER_VENDOR_FUNCTIONS_H

#include "opencl/opencl.h"

/* Replaces the table's two functions that find a function by name. The new ones call the old, and
 * wrap the result, so call this when the rest of the table is final. */
void layer_add_vendor_functions(cl_icd_dispatch *table);

#endif
