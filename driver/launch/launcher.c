#include "launch/launcher.h"

#include <stdlib.h>

static const size_t ORIGIN[3];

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
    cl_mem image = clCreateImage(context, CL_MEM_READ_WRITE, &format, &description, NULL, error);
    if (!image) /* some formats can only be read */
        image = clCreateImage(context, CL_MEM_READ_ONLY, &format, &description, NULL, error);
    size_t pixel = 0, region[3];
    clp_image_region(s, region);
    if (image && !buffer &&
        (clGetImageInfo(image, CL_IMAGE_ELEMENT_SIZE, sizeof pixel, &pixel, NULL) ||
         pixel * region[0] * region[1] * region[2] != s->size))
        *error = CL_INVALID_IMAGE_SIZE;
    return image;
}

static cl_mem retained(cl_mem memory)
{
    clRetainMemObject(memory);
    return memory;
}

static cl_int make_memory(launcher *l, cl_context context, const clp_shape *s, launcher_argument *a)
{
    cl_int error = CL_SUCCESS;
    cl_mem *block = &l->blocks[s->block];
    size_t whole = l->launch->blocks[s->block].data.size;
    bool is_linear = clp_shape_is_linear(s);
    if (!*block)
        *block = is_linear ? clCreateBuffer(context, CL_MEM_READ_WRITE, whole, NULL, &error)
                           : make_image(context, s, NULL, &error);
    if (!error && is_linear)
        a->buffer = s->size == whole
                        ? retained(*block)
                        : clCreateSubBuffer(*block, 0, CL_BUFFER_CREATE_TYPE_REGION,
                                            &(cl_buffer_region){s->offset, s->size}, &error);
    if (!error)
        a->memory = s->image.is_view ? make_image(context, s, a->buffer, &error)
                                     : retained(is_linear ? a->buffer : *block);
    return error;
}

static exit_status check_argument(cl_int error, const clp_launch_argument *a)
{
    const char *why =
        error == CL_INVALID_IMAGE_SIZE ? "the device has no image of that size"
        : error == CL_IMAGE_FORMAT_NOT_SUPPORTED || error == CL_INVALID_IMAGE_FORMAT_DESCRIPTOR
            ? "the device has no image with that pixel"
            : clp_error_name(error);
    return error ? fail(STATUS_BAD_USAGE, "the driver refused the argument '%s': %s",
                        clp_buf_str(&a->label), why)
                 : STATUS_DONE;
}

exit_status launcher_open(const device_session *session, const clp_launch *launch, launcher *l)
{
    cl_int error;
    cl_context context = session->context;
    *l = (launcher){.launch = launch,
                    .blocks = clp_zalloc(launch->block_count, sizeof(cl_mem)),
                    .arguments = clp_zalloc(launch->count, sizeof *l->arguments)};
    l->queue =
        clCreateCommandQueue(context, session->device->id, CL_QUEUE_PROFILING_ENABLE, &error);
    exit_status status = check_cl(error, "making the queue");
    for (size_t i = 0; !status && i < launch->count; i++) {
        const clp_shape *s = &launch->arguments[i].shape;
        if (clp_shape_is_memory(s))
            error = make_memory(l, context, s, &l->arguments[i]);
        else if (s->passing == CLP_SAMPLER)
            l->arguments[i].sampler = clCreateSampler(context, s->sampler.is_normalised != 0,
                                                      (cl_addressing_mode)s->sampler.addressing,
                                                      (cl_filter_mode)s->sampler.filter, &error);
        status = check_argument(error, &launch->arguments[i]);
    }
    return status;
}

static cl_int restore(const launcher *l, const clp_shape *s, const launcher_argument *a)
{
    const char *data = l->launch->blocks[s->block].data.data + s->offset;
    size_t region[3];
    clp_image_region(s, region);
    return a->buffer
               ? clEnqueueWriteBuffer(l->queue, a->buffer, CL_TRUE, 0, s->size, data, 0, NULL, NULL)
               : clEnqueueWriteImage(l->queue, a->memory, CL_TRUE, ORIGIN, region, 0, 0, data, 0,
                                     NULL, NULL);
}

static cl_int set_argument(const launcher *l, cl_kernel kernel, cl_uint index,
                           const clp_launch_argument *given)
{
    const launcher_argument *a = &l->arguments[index];
    if (a->sampler)
        return clSetKernelArg(kernel, index, sizeof(cl_sampler), &a->sampler);
    if (!a->memory)
        return clSetKernelArg(kernel, index, given->shape.size, given->value.data);
    cl_int error = clSetKernelArg(kernel, index, sizeof(cl_mem), &a->memory);
    return error || (l->is_filled && !given->shape.is_written) ? error
                                                               : restore(l, &given->shape, a);
}

exit_status launcher_run(launcher *l, cl_kernel kernel, const clp_launch *sized, double *seconds)
{
    const clp_range *r = &sized->range;
    exit_status status = STATUS_DONE;
    for (cl_uint i = 0; !status && i < l->launch->count; i++)
        status = check_argument(set_argument(l, kernel, i, &sized->arguments[i]),
                                &l->launch->arguments[i]);
    if (status)
        return status;
    l->is_filled = true;
    cl_event event;
    cl_ulong start = 0, end = 0;
    cl_int error = clEnqueueNDRangeKernel(l->queue, kernel, r->dimensions, r->offset, r->global,
                                          r->local[0] ? r->local : NULL, 0, NULL, &event);
    if (error == CL_INVALID_WORK_GROUP_SIZE || error == CL_INVALID_WORK_ITEM_SIZE)
        return fail(STATUS_BAD_USAGE, "the driver refused the group size: it must divide --global "
                                      "and stay within the device's limit");
    if (error)
        return check_cl(error, "launching the kernel");
    error = clWaitForEvents(1, &event);
    if (!error)
        error =
            clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_START, sizeof start, &start, NULL);
    if (!error)
        error = clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof end, &end, NULL);
    clReleaseEvent(event);
    *seconds = (double)(end - start) * 1e-9;
    return check_cl(error, "running the kernel");
}

exit_status launcher_read(const launcher *l, size_t index, clp_buf *out)
{
    const clp_shape *s = &l->launch->arguments[index].shape;
    const launcher_argument *a = &l->arguments[index];
    char *data = clp_buf_grow(out, s->size);
    size_t region[3];
    clp_image_region(s, region);
    return check_cl(a->buffer ? clEnqueueReadBuffer(l->queue, a->buffer, CL_TRUE, 0, s->size, data,
                                                    0, NULL, NULL)
                              : clEnqueueReadImage(l->queue, a->memory, CL_TRUE, ORIGIN, region, 0,
                                                   0, data, 0, NULL, NULL),
                    "reading an output");
}

static void release(cl_mem memory)
{
    if (memory)
        clReleaseMemObject(memory);
}

void launcher_close(launcher *l)
{
    for (size_t i = 0; l->launch && i < l->launch->count; i++) {
        release(l->arguments[i].memory);
        release(l->arguments[i].buffer);
        if (l->arguments[i].sampler)
            clReleaseSampler(l->arguments[i].sampler);
    }
    for (size_t i = 0; l->launch && i < l->launch->block_count; i++)
        release(l->blocks[i]);
    if (l->queue)
        clReleaseCommandQueue(l->queue);
    free(l->arguments);
    free(l->blocks);
    *l = (launcher){0};
}
