#include "layer/launches/enqueue.h"

cl_int layer_enqueue_below(const layer_launch_call *call)
{
    if (call->is_task)
        return clp_cl->clEnqueueTask(call->queue, call->kernel, call->wait_count, call->waits,
                                     call->event);
    return clp_cl->clEnqueueNDRangeKernel(call->queue, call->kernel, call->dimensions, call->offset,
                                          call->global, call->local, call->wait_count, call->waits,
                                          call->event);
}

bool layer_launch_range(const layer_launch_call *call, clp_range *range)
{
    return clp_range_of(call->dimensions, call->offset, call->global, call->local, range);
}

cl_device_id layer_launch_device(const layer_launch_call *call)
{
    cl_device_id device = NULL;
    clp_cl->clGetCommandQueueInfo(call->queue, CL_QUEUE_DEVICE, sizeof(cl_device_id), &device,
                                  NULL);
    return device;
}
