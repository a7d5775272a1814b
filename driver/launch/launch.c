#include "launch/launch.h"

#include <stdlib.h>

/* Returns how many sizes there are, or 0 when the text is wrong. */
static cl_uint parse_sizes(const char *text, uint64_t least, size_t sizes[3])
{
    clp_list fields = {0};
    clp_list_split(&fields, text, ",x");
    cl_uint count = fields.count <= 3 ? (cl_uint)fields.count : 0;
    for (cl_uint i = 0; i < count; i++) {
        uint64_t size;
        if (!clp_parse_count(fields.items[i], &size) || size < least)
            count = 0;
        sizes[i] = (size_t)size;
    }
    clp_list_free(&fields);
    return count;
}

exit_status range_parse(const options *o, launch_range *r)
{
    *r = (launch_range){0};
    if (!o->global)
        return fail(STATUS_BAD_USAGE,
                    "--global=N[,N,N] is missing: it says how many work-items to run");
    if (!(r->dimensions = parse_sizes(o->global, 1, r->global)))
        return fail(STATUS_BAD_USAGE, "--global=%s: expected one to three sizes of 1 or more",
                    o->global);
    if (o->local && parse_sizes(o->local, 1, r->local) != r->dimensions)
        return fail(STATUS_BAD_USAGE, "--local=%s: expected as many sizes as --global has",
                    o->local);
    if (o->offset && parse_sizes(o->offset, 0, r->offset) != r->dimensions)
        return fail(STATUS_BAD_USAGE, "--offset=%s: expected as many numbers as --global has",
                    o->offset);
    return STATUS_DONE;
}

exit_status range_fit(launch_range *r, const clp_kernel *signature)
{
    size_t required[3];
    if (!signature || parse_sizes(signature->group_size, 1, required) != 3)
        return STATUS_DONE;
    bool is_given = r->local[0] != 0;
    for (cl_uint i = 0; i < 3; i++) {
        if (i >= r->dimensions ? required[i] != 1 : is_given && r->local[i] != required[i])
            return fail(STATUS_BAD_USAGE, "%s requires groups of %s", signature->name,
                        signature->group_size);
        r->local[i] = required[i];
    }
    return STATUS_DONE;
}

exit_status launcher_open(const device_session *s, const argument_list *arguments, launcher *l)
{
    cl_int error;
    *l =
        (launcher){.arguments = arguments, .buffers = clp_zalloc(arguments->count, sizeof(cl_mem))};
    l->queue = clCreateCommandQueue(s->context, s->device->id, CL_QUEUE_PROFILING_ENABLE, &error);
    for (size_t i = 0; !error && i < arguments->count; i++)
        if (arguments->items[i].kind < ARG_LOCAL)
            l->buffers[i] = clCreateBuffer(s->context, CL_MEM_READ_WRITE, arguments->items[i].size,
                                           NULL, &error);
    return check_cl(error, "making the queue and the buffers");
}

static exit_status set_arguments(const launcher *l, cl_kernel kernel)
{
    for (cl_uint i = 0; i < l->arguments->count; i++) {
        const argument *a = &l->arguments->items[i];
        cl_int error = l->buffers[i] ? clSetKernelArg(kernel, i, sizeof(cl_mem), &l->buffers[i])
                                     : clSetKernelArg(kernel, i, a->size, a->initial.data);
        if (!error && l->buffers[i])
            error = clEnqueueWriteBuffer(l->queue, l->buffers[i], CL_TRUE, 0, a->size,
                                         a->initial.data, 0, NULL, NULL);
        if (error)
            return fail(STATUS_BAD_USAGE, "the driver refused the argument '%s': %s", a->text,
                        clp_error_name(error));
    }
    return STATUS_DONE;
}

exit_status launcher_run(const launcher *l, cl_kernel kernel, const launch_range *r,
                         double *seconds)
{
    exit_status status = set_arguments(l, kernel);
    if (status)
        return status;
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
    size_t size = l->arguments->items[index].size;
    return check_cl(clEnqueueReadBuffer(l->queue, l->buffers[index], CL_TRUE, 0, size,
                                        clp_buf_grow(out, size), 0, NULL, NULL),
                    "reading a buffer");
}

void launcher_close(launcher *l)
{
    for (size_t i = 0; l->buffers && i < l->arguments->count; i++)
        if (l->buffers[i])
            clReleaseMemObject(l->buffers[i]);
    if (l->queue)
        clReleaseCommandQueue(l->queue);
    free(l->buffers);
    *l = (launcher){0};
}

static int compare_doubles(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

double quantile(double *values, size_t count, double share)
{
    qsort(values, count, sizeof *values, compare_doubles);
    return values[(size_t)(share * (double)(count - 1) + 0.5)];
}
