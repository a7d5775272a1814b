/* An application's call to launch a kernel, as a value that can be looked at, changed, and passed
 * on to the driver. */
#ifndef CLP_LAYER_ENQUEUE_H
#define CLP_LAYER_ENQUEUE_H

#include "format/launch.h"
#include "opencl/opencl.h"

/* The parameters of clEnqueueNDRangeKernel. */
typedef struct {
    cl_command_queue queue;
    cl_kernel kernel;
    cl_uint dimensions;
    const size_t *offset, *global, *local;
    cl_uint wait_count;
    const cl_event *waits;
    cl_event *event;
    bool is_task; /* the call was clEnqueueTask, and the sizes are those of one work-item */
} layer_launch_call;

/* Passes the call to the driver as it is. */
cl_int layer_enqueue_below(const layer_launch_call *call);
/* False when the call's sizes cannot be right. */
bool layer_launch_range(const layer_launch_call *call, clp_range *range);
/* The device of the call's queue, or NULL when the driver does not tell. */
cl_device_id layer_launch_device(const layer_launch_call *call);

#endif
