/* Gives a program the driver's own code for its source: from the cache if that has it, and else by
 * having the driver build it. clBuildProgram and clCompileProgram share this. */
#ifndef CLP_LAYER_BY_DRIVER_H
#define CLP_LAYER_BY_DRIVER_H

#include "layer/builds/builder.h"

/* The error for a build or a compile that must not begin, since the call is wrong or the program
 * cannot be built now. */
cl_int layer_check_build(layer_program *program, cl_uint count, const cl_device_id *devices,
                         layer_notify notify, void *user);
/* Has the driver build the program's `native`, without the cache. */
cl_int layer_build_native(layer_program *program, const clp_buf *devices, const char *options);
/* With the cache. It compiles an object if the builder has `headers`, and else builds. */
cl_int layer_build_from_source(layer_builder *builder, const char *options);

#endif
