#include "launch/launcher.h"

#include <stdlib.h>

static const size_t ORIGIN[3];

/* Whether the image has as many bytes on this device as the shape has for it. */
static bool has_expected_size(cl_mem image, const clp_shape *s)
{
    size_t pixel_size = 0, region[3];
    if (clp_cl->clGetImageInfo(image, CL_IMAGE_ELEMENT_SIZE, sizeof pixel_size, &pixel_size, NULL))
        return false;
    clp_image_region(s, region);
    return pixel_size * region[0] * region[1] * region[2] == s->size;
}

/* The image is a view of `buffer`, or has memory of its own if that is NULL. */
static cl_mem make_image(cl_context context, const clp_shape *s, cl_mem buffer, cl_int *error)
{
    cl_image_format format = {(cl_channel_order)s->image.order,
                              (cl_channel_type)s->image.channel_type};
    cl_image_desc description = {.image_type = (cl_mem_object_type)s->image.type,
                                 .image_width = s->image.width,
                                 .image_height = s->image.height,
                                 .image_depth = s->image.depth,
                                 .image_array_size = s->image.layers,
                                 .image_row_pitch = s->image.row_pitch,
                                 .buffer = buffer};
    cl_mem image =
        clp_cl->clCreateImage(context, CL_MEM_READ_WRITE, &format, &description, NULL, error);
    if (!image) /* some formats can only be read */
        image =
            clp_cl->clCreateImage(context, CL_MEM_READ_ONLY, &format, &description, NULL, error);
    if (image && !buffer && !has_expected_size(image, s))
        *error = CL_INVALID_IMAGE_SIZE;
    return image;
}

/* Every handle of the launcher's has a reference of its own, even where two are one object. */
static cl_mem retained(cl_mem memory)
{
    clp_cl->clRetainMemObject(memory);
    return memory;
}

/* Makes the block that the shape lies in, unless an earlier argument has made it. */
static cl_int make_block(launcher *l, cl_context context, const clp_shape *s)
{
    CLP_ASSERT(s->block < l->launch->block_count);
    cl_int error = CL_SUCCESS;
    if (l->blocks[s->block])
        return error;
    size_t size = l->launch->blocks[s->block].data.size;
    if (clp_shape_is_linear(s))
        l->blocks[s->block] =
            clp_cl->clCreateBuffer(context, CL_MEM_READ_WRITE, size, NULL, &error);
    else
        l->blocks[s->block] = make_image(context, s, NULL, &error);
    return error;
}

/* The shape's part of its block, as a buffer. */
static cl_mem make_part(const launcher *l, const clp_shape *s, cl_int *error)
{
    cl_mem block = l->blocks[s->block];
    if (s->size == l->launch->blocks[s->block].data.size)
        return retained(block);
    cl_buffer_region region = {s->offset, s->size};
    return clp_cl->clCreateSubBuffer(block, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, error);
}

static cl_int make_memory(launcher *l, cl_context context, const clp_shape *s, launcher_argument *a)
{
    cl_int error = make_block(l, context, s);
    if (!error && clp_shape_is_linear(s))
        a->buffer = make_part(l, s, &error);
    if (error)
        return error;
    if (s->image.is_view)
        a->memory = make_image(context, s, a->buffer, &error);
    else if (clp_shape_is_linear(s))
        a->memory = retained(a->buffer);
    else
        a->memory = retained(l->blocks[s->block]);
    return error;
}

static const char *reason_for(cl_int error)
{
    if (error == CL_INVALID_IMAGE_SIZE)
        return "the device has no image of that size";
    if (error == CL_IMAGE_FORMAT_NOT_SUPPORTED || error == CL_INVALID_IMAGE_FORMAT_DESCRIPTOR)
        return "the device has no image with that pixel";
    return clp_error_name(error);
}

static exit_status check_argument(cl_int error, const clp_launch_argument *a)
{
    if (error)
        return fail(STATUS_BAD_USAGE, "the driver refused the argument '%s': %s",
                    clp_buf_str(&a->label), reason_for(error));
    return STATUS_DONE;
}

exit_status launcher_open(const device_session *session, const clp_launch *launch, launcher *l)
{
    cl_int error;
    cl_context context = session->context;
    *l = (launcher){.launch = launch,
                    .blocks = clp_zalloc(launch->block_count, sizeof(cl_mem)),
                    .arguments = clp_zalloc(launch->count, sizeof *l->arguments)};
    l->queue = clp_cl->clCreateCommandQueue(context, session->device->id, CL_QUEUE_PROFILING_ENABLE,
                                            &error);
    exit_status status = check_cl(error, "making the queue");
    for (size_t i = 0; !status && i < launch->count; i++) {
        const clp_shape *s = &launch->arguments[i].shape;
        if (clp_shape_is_memory(s))
            error = make_memory(l, context, s, &l->arguments[i]);
        else if (s->passing == CLP_SAMPLER)
            l->arguments[i].sampler = clp_cl->clCreateSampler(
                context, s->sampler.is_normalised != 0, (cl_addressing_mode)s->sampler.addressing,
                (cl_filter_mode)s->sampler.filter, &error);
        status = check_argument(error, &launch->arguments[i]);
    }
    return status;
}

/* Gives the argument's memory the bytes that it had before the launch. */
static cl_int restore(const launcher *l, const clp_shape *s, const launcher_argument *a)
{
    const char *data = l->launch->blocks[s->block].data.data + s->offset;
    if (a->buffer)
        return clp_cl->clEnqueueWriteBuffer(l->queue, a->buffer, CL_TRUE, 0, s->size, data, 0, NULL,
                                            NULL);
    size_t region[3];
    clp_image_region(s, region);
    return clp_cl->clEnqueueWriteImage(l->queue, a->memory, CL_TRUE, ORIGIN, region, 0, 0, data, 0,
                                       NULL, NULL);
}

static cl_int set_argument(const launcher *l, cl_kernel kernel, cl_uint index,
                           const clp_launch_argument *given)
{
    const launcher_argument *a = &l->arguments[index];
    if (a->sampler)
        return clp_cl->clSetKernelArg(kernel, index, sizeof(cl_sampler), &a->sampler);
    if (!a->memory) /* a value, or local memory, which has only a size */
        return clp_cl->clSetKernelArg(kernel, index, given->shape.size, given->value.data);
    cl_int error = clp_cl->clSetKernelArg(kernel, index, sizeof(cl_mem), &a->memory);
    if (!error && (!l->is_filled || given->shape.is_written))
        error = restore(l, &given->shape, a);
    return error;
}

static cl_int wait_and_time(cl_event event, double *seconds)
{
    cl_ulong start = 0, end = 0; /* in nanoseconds */
    cl_int error = clp_cl->clWaitForEvents(1, &event);
    if (!error)
        error = clp_cl->clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_START, sizeof start,
                                                &start, NULL);
    if (!error)
        error = clp_cl->clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof end, &end,
                                                NULL);
    *seconds = (double)(end - start) * 1e-9;
    return error;
}

exit_status launcher_run(launcher *l, cl_kernel kernel, const clp_launch *sized, double *seconds)
{
    CLP_ASSERT(sized->count == l->launch->count);
    for (cl_uint i = 0; i < sized->count; i++) {
        cl_int error = set_argument(l, kernel, i, &sized->arguments[i]);
        if (error)
            return check_argument(error, &l->launch->arguments[i]);
    }
    l->is_filled = true;
    const clp_range *range = &sized->range;
    const size_t *local = range->local[0] ? range->local : NULL;
    cl_event event;
    cl_int error = clp_cl->clEnqueueNDRangeKernel(
        l->queue, kernel, range->dimensions, range->offset, range->global, local, 0, NULL, &event);
    if (error == CL_INVALID_WORK_GROUP_SIZE || error == CL_INVALID_WORK_ITEM_SIZE)
        return fail(STATUS_BAD_USAGE, "the driver refused the group size: it must divide --global "
                                      "and stay within the device's limit");
    if (error)
        return check_cl(error, "launching the kernel");
    error = wait_and_time(event, seconds);
    clp_cl->clReleaseEvent(event);
    return check_cl(error, "running the kernel");
}

exit_status launcher_read(const launcher *l, size_t index, clp_buf *out)
{
    const clp_shape *s = &l->launch->arguments[index].shape;
    const launcher_argument *a = &l->arguments[index];
    CLP_ASSERT(a->memory != NULL);
    char *data = clp_buf_grow(out, s->size);
    cl_int error;
    if (a->buffer) {
        error = clp_cl->clEnqueueReadBuffer(l->queue, a->buffer, CL_TRUE, 0, s->size, data, 0, NULL,
                                            NULL);
    } else {
        size_t region[3];
        clp_image_region(s, region);
        error = clp_cl->clEnqueueReadImage(l->queue, a->memory, CL_TRUE, ORIGIN, region, 0, 0, data,
                                           0, NULL, NULL);
    }
    return check_cl(error, "reading an output");
}

static void release(cl_mem memory)
{
    if (memory)
        clp_cl->clReleaseMemObject(memory);
}

void launcher_close(launcher *l)
{
    for (size_t i = 0; l->launch && i < l->launch->count; i++) {
        release(l->arguments[i].memory);
        release(l->arguments[i].buffer);
        if (l->arguments[i].sampler)
            clp_cl->clReleaseSampler(l->arguments[i].sampler);
    }
    for (size_t i = 0; l->launch && i < l->launch->block_count; i++)
        release(l->blocks[i]);
    if (l->queue)
        clp_cl->clReleaseCommandQueue(l->queue);
    free(l->arguments);
    free(l->blocks);
    *l = (launcher){0};
}
