/* Has the driver make the *parts* of a program, which are objects and libraries.
 *
 * With --bundles or --flags, the link that a part goes into is likely to be served by clpipe, and
 * then the driver need never compile the part. So that compile is *put off*: the build keeps the
 * text and the options, and layer_part compiles them if the driver's own part is needed after all.
 */
#ifndef CLP_LAYER_PARTS_H
#define CLP_LAYER_PARTS_H

#include "layer/programs/programs.h"

/* The header programs of a clCompileProgram. Any of them may be the layer's. */
typedef struct {
    cl_uint count;
    const cl_program *programs;
    const char **names;
} layer_headers;

/* The driver's clCompileProgram, for a program of the driver's. */
cl_int layer_compile_below(cl_program program, cl_uint count, const cl_device_id *devices,
                           const char *options, const layer_headers *headers, layer_notify notify,
                           void *user);
/* Has the driver compile the program's `native`, for the devices of its build. */
cl_int layer_compile_native(layer_program *program, const char *options,
                            const layer_headers *headers);
/* The driver's program that stands for a part, or NULL after a failure. The caller holds the
 * program's lock, and gets no reference. */
cl_program layer_part(layer_program *program, cl_int *err);
/* Whether --strict allows only bundles, so that the driver may compile nothing. */
bool layer_forbids_driver(void);

#endif
