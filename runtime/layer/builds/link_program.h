/* clLinkProgram. A link that has any input of the layer's gives a program of the layer's.
 *
 * An executable is served by the first of these that the settings allow and that works: the bundle
 * of the link's capture, clpipe's link of the objects' bitcode, the cache, the driver. A library
 * comes from the cache or the driver, unless all of its inputs were put off for --bundles, and then
 * it is put off too. A link that has SPIR-V in it is by_il.h's. */
#ifndef CLP_LAYER_LINK_PROGRAM_H
#define CLP_LAYER_LINK_PROGRAM_H

#include "opencl/opencl.h"

void layer_add_link_program(cl_icd_dispatch *table);

#endif
