#include "layer/launches/snapshot.h"

#include <stdlib.h>

/* A read through a staging buffer takes two commands. */
enum { MOST_EVENTS_AN_ARGUMENT = 2 };

static const size_t ORIGIN[3];

/* Where one memory object is read to. */
typedef struct {
    cl_mem memory;
    const size_t *region; /* for an image; NULL for a buffer */
    void *to;
    size_t size;
} transfer;

static void add_event(layer_snapshot *snapshot, cl_event event)
{
    clp_buf_add(&snapshot->events, &event, sizeof(cl_event));
    CLP_ASSERT(!snapshot->events.failed); /* layer_snapshot_start made the room */
}

static cl_int read_directly(const layer_launch_call *call, const transfer *read,
                            layer_snapshot *snapshot)
{
    cl_event event;
    cl_int error;
    if (read->region)
        error =
            clp_cl->clEnqueueReadImage(call->queue, read->memory, CL_FALSE, ORIGIN, read->region, 0,
                                       0, read->to, call->wait_count, call->waits, &event);
    else
        error = clp_cl->clEnqueueReadBuffer(call->queue, read->memory, CL_FALSE, 0, read->size,
                                            read->to, call->wait_count, call->waits, &event);
    if (!error)
        add_event(snapshot, event);
    return error;
}

/* For memory that the host may not read: the device copies it to a buffer that the host may. */
static bool read_through_buffer(const layer_launch_call *call, const transfer *read,
                                layer_snapshot *snapshot)
{
    cl_context context = NULL;
    clp_cl->clGetMemObjectInfo(read->memory, CL_MEM_CONTEXT, sizeof(cl_context), &context, NULL);
    cl_mem stage = clp_cl->clCreateBuffer(context, CL_MEM_READ_WRITE, read->size, NULL, NULL);
    if (!stage)
        return false;
    cl_event staged, arrived;
    cl_int error;
    if (read->region)
        error = clp_cl->clEnqueueCopyImageToBuffer(call->queue, read->memory, stage, ORIGIN,
                                                   read->region, 0, call->wait_count, call->waits,
                                                   &staged);
    else
        error = clp_cl->clEnqueueCopyBuffer(call->queue, read->memory, stage, 0, 0, read->size,
                                            call->wait_count, call->waits, &staged);
    if (!error) {
        add_event(snapshot, staged);
        error = clp_cl->clEnqueueReadBuffer(call->queue, stage, CL_FALSE, 0, read->size, read->to,
                                            1, &staged, &arrived);
    }
    if (!error)
        add_event(snapshot, arrived);
    clp_cl->clReleaseMemObject(stage); /* the driver keeps it until its commands have ended */
    return !error;
}

static bool read_memory(const layer_launch_call *call, cl_mem memory, const clp_shape *shape,
                        layer_snapshot *snapshot)
{
    CLP_ASSERT(shape->block < snapshot->launch.block_count);
    size_t region[3];
    clp_image_region(shape, region);
    transfer read = {.memory = memory,
                     .region = clp_shape_is_linear(shape) ? NULL : region,
                     .to = snapshot->contents[shape->block].data + shape->offset,
                     .size = shape->size};
    if (shape->image.is_view) /* an image that is made from a buffer is read as that buffer */
        read.memory = layer_parent_of(memory);
    cl_int error = read_directly(call, &read, snapshot);
    if (error == CL_INVALID_OPERATION)
        return read_through_buffer(call, &read, snapshot);
    return !error;
}

static bool allocate_blocks(layer_snapshot *snapshot)
{
    clp_launch *launch = &snapshot->launch;
    snapshot->contents = clp_zalloc(launch->block_count, sizeof *snapshot->contents);
    if (!snapshot->contents)
        return false;
    for (size_t i = 0; i < launch->block_count; i++) {
        clp_span *data = &launch->blocks[i].data;
        data->data = clp_buf_grow(&snapshot->contents[i], data->size);
        if (!data->data)
            return false;
    }
    return true;
}

bool layer_snapshot_start(const layer_kernel *kernel, const layer_launch_call *call,
                          layer_snapshot *snapshot)
{
    /* The room for every event comes first. If an event could not be noted, its read might outlive
     * the memory that it fills. */
    size_t most_events = MOST_EVENTS_AN_ARGUMENT * (size_t)kernel->argument_count;
    if (!clp_buf_grow(&snapshot->events, most_events * sizeof(cl_event)))
        return false;
    clp_buf_truncate(&snapshot->events, 0);
    if (!allocate_blocks(snapshot))
        return false;
    for (cl_uint i = 0; i < kernel->argument_count; i++) {
        cl_mem memory = kernel->arguments[i].memory;
        if (memory && !read_memory(call, memory, &snapshot->launch.arguments[i].shape, snapshot))
            return false;
    }
    return true;
}

void layer_snapshot_free(layer_snapshot *snapshot)
{
    for (cl_uint i = 0; i < layer_snapshot_event_count(snapshot); i++)
        clp_cl->clReleaseEvent(layer_snapshot_events(snapshot)[i]);
    for (size_t i = 0; snapshot->contents && i < snapshot->launch.block_count; i++)
        clp_buf_free(&snapshot->contents[i]);
    free(snapshot->contents);
    clp_buf_free(&snapshot->events);
    clp_launch_free(&snapshot->launch);
}
