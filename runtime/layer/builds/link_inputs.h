/* The inputs of a clLinkProgram, each of which may be the layer's program or the driver's own.
 *
 * These functions take the lock of each input in turn, and never those of two inputs at once. */
#ifndef CLP_LAYER_LINK_INPUTS_H
#define CLP_LAYER_LINK_INPUTS_H

#include "layer/builds/builder.h"

/* What the application gave to clLinkProgram. */
typedef struct {
    cl_context context;
    cl_uint device_count;
    const cl_device_id *devices;
    const char *options;
    cl_uint input_count;
    const cl_program *inputs;
} layer_link_call;

/* The driver's clLinkProgram, with the driver's program in place of each of the layer's. */
cl_program layer_link_below(const layer_link_call *call, layer_notify notify, void *user,
                            cl_int *err);
/* Whether each of the layer's inputs is a part in the context of `link`, for all of its devices. */
bool layer_inputs_suit(const layer_link_call *call, const layer_program *link);
/* Whether an input has SPIR-V in it, compiled or not. The list of inputs may be faulty. */
bool layer_inputs_have_il(const layer_link_call *call);
/* Gives the link's build the names of its inputs' objects, and those objects. It gets each of the
 * two only if every input has it. The result says whether every input was put off. */
bool layer_gather_inputs(const layer_link_call *call, layer_build *build);
/* Appends what the cache knows the inputs by. False if that cannot be had for one of them. */
bool layer_identify_inputs(const layer_link_call *call, const clp_load *load, clp_buf *identity);

#endif
