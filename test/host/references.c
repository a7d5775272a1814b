/* references test|cpu|gpu KERNEL FILE...
 *
 * Runs one of kernels/ from each file, and holds the output against the host reference. At the cpu
 * and gpu sizes it also prints each file's median kernel time, from launches taken in turns. */
#include "workloads.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_FILES = 16, ROUNDS = 41, MOST_CHECKS = 4096 };

static double run(const host *h, const launch *l, const cl_mem *buffers, cl_kernel kernel)
{
    for (cl_uint i = 0; i < l->count; i++)
        CHECK(buffers[i] ? clSetKernelArg(kernel, i, sizeof(cl_mem), &buffers[i])
                         : clSetKernelArg(kernel, i, l->args[i].size, l->args[i].data));
    cl_event event;
    cl_ulong start, end;
    CHECK(clEnqueueNDRangeKernel(h->queue, kernel, l->global[1] ? 2 : 1, NULL, l->global, l->local,
                                 0, NULL, &event));
    CHECK(clWaitForEvents(1, &event));
    CHECK(clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_START, sizeof start, &start, NULL));
    CHECK(clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof end, &end, NULL));
    clReleaseEvent(event);
    return (double)(end - start) * 1e-9;
}

/* NULL for an argument that is no buffer or image. */
static cl_mem make_memory(const host *h, const launch *l, const argument *a)
{
    if (a->kind != IMAGE)
        return a->kind < IMAGE ? host_buffer(h, a->size, a->data) : NULL;
    cl_int error;
    cl_image_desc shape = {
        .image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = l->n, .image_height = l->n};
    cl_mem image =
        clCreateImage(h->context, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR,
                      &(cl_image_format){CL_RGBA, CL_UNORM_INT8}, &shape, a->data, &error);
    host_check(error, "clCreateImage");
    return image;
}

/* A large output is sampled. Floats may differ by rounding, which grows with the largest value. */
static void compare(const workload *w, const launch *l, const void *data, const char *path)
{
    const argument *out = &l->args[l->count - 1];
    size_t count = out->size / element_size(out->kind);
    double tolerance = 0, share = out->kind == FLOATS ? 1e-4 : 1e-13;
    for (size_t i = 0; (out->kind == FLOATS || out->kind == DOUBLES) && i < 64; i++)
        tolerance = fmax(tolerance, share * fabs(w->expected(l, i)));
    for (size_t i = 0; i < count; i += count / MOST_CHECKS | 1)
        if (!(fabs(element(out->kind, data, i) - w->expected(l, i)) <= tolerance))
            host_fail("%s: element %zu is %.9g, not %.9g", path, i, element(out->kind, data, i),
                      w->expected(l, i));
}

static void check(const host *h, const workload *w, const launch *l, const cl_mem *buffers,
                  cl_kernel kernel, const char *path)
{
    const argument *out = &l->args[l->count - 1];
    cl_mem buffer = buffers[l->count - 1];
    void *data = host_alloc(out->size);
    CHECK(clEnqueueWriteBuffer(h->queue, buffer, CL_TRUE, 0, out->size, out->data, 0, NULL, NULL));
    run(h, l, buffers, kernel);
    CHECK(clEnqueueReadBuffer(h->queue, buffer, CL_TRUE, 0, out->size, data, 0, NULL, NULL));
    compare(w, l, data, path);
    free(data);
}

static int by_value(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

int main(int argc, char **argv)
{
    const workload *w = argc > 3 && argc <= 3 + MOST_FILES ? workload_find(argv[2]) : NULL;
    if (!w)
        host_fail("usage: references test|cpu|gpu KERNEL FILE...");
    size_t scale = strcmp(argv[1], "gpu") == 0 ? 2 : strcmp(argv[1], "cpu") == 0;
    int files = argc - 3;
    host h = host_open();
    static launch l;
    l.n = w->sizes[scale];
    w->prepare(&l);
    cl_mem buffers[COUNT(l.args)] = {0};
    for (cl_uint i = 0; i < l.count; i++)
        buffers[i] = make_memory(&h, &l, &l.args[i]);

    cl_kernel kernels[MOST_FILES];
    double times[MOST_FILES][ROUNDS] = {0};
    for (int i = 0; i < files; i++) {
        kernels[i] = host_kernel(host_load(&h, argv[3 + i]), w->name);
        check(&h, w, &l, buffers, kernels[i], argv[3 + i]);
    }
    for (int round = 0; scale && round < ROUNDS; round++)
        for (int i = 0; i < files; i++)
            times[(i + round) % files][round] = run(&h, &l, buffers, kernels[(i + round) % files]);
    for (int i = 0; i < files; i++) {
        qsort(times[i], ROUNDS, sizeof(double), by_value);
        printf(scale ? "%s right %.9f\n" : "%s right\n", argv[3 + i], times[i][ROUNDS / 2]);
    }
    return 0;
}
