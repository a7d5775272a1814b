#include "host.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

void host_fail(const char *format, ...)
{
    va_list args;
    va_start(args, format);
    (void)vfprintf(stderr, format, args);
    va_end(args);
    (void)fputc('\n', stderr);
    exit(1);
}

void host_check(cl_int error, const char *what)
{
    if (error)
        host_fail("%s gave error %d", what, error);
}

void *host_alloc(size_t size)
{
    void *memory = calloc(size ? size : 1, 1);
    if (!memory)
        host_fail("out of memory");
    return memory;
}

host host_open(void)
{
    host h;
    cl_platform_id platform;
    cl_int error;
    CHECK(clGetPlatformIDs(1, &platform, NULL));
    CHECK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &h.device, NULL));
    h.context = clCreateContext(NULL, 1, &h.device, NULL, NULL, &error);
    host_check(error, "clCreateContext");
    h.queue = clCreateCommandQueue(h.context, h.device, CL_QUEUE_PROFILING_ENABLE, &error);
    host_check(error, "clCreateCommandQueue");
    return h;
}

char *host_read(const char *path, size_t *size)
{
    FILE *file = fopen(path, "rb");
    if (!file || fseek(file, 0, SEEK_END))
        host_fail("cannot read %s", path);
    *size = (size_t)ftell(file);
    char *data = host_alloc(*size + 1);
    if (fseek(file, 0, SEEK_SET) || fread(data, 1, *size, file) != *size || fclose(file))
        host_fail("cannot read %s", path);
    return data;
}

cl_mem host_buffer(const host *h, size_t size, const void *data)
{
    cl_int error;
    cl_mem buffer = clCreateBuffer(h->context, CL_MEM_COPY_HOST_PTR, size, (void *)data, &error);
    host_check(error, "clCreateBuffer");
    return buffer;
}

cl_kernel host_kernel(cl_program program, const char *name)
{
    cl_int error;
    cl_kernel kernel = clCreateKernel(program, name, &error);
    host_check(error, "clCreateKernel");
    return kernel;
}

double host_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static cl_mem make_image(const host *h, uint32_t *texels)
{
    cl_image_format format = {CL_RGBA, CL_UNSIGNED_INT32};
    cl_image_desc shape = {
        .image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = 16, .image_height = 16};
    cl_int error;
    cl_mem image = clCreateImage(h->context, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, &format,
                                 &shape, texels, &error);
    host_check(error, "clCreateImage");
    return image;
}

uint32_t host_run_case(const host *h, cl_kernel kernel)
{
    enum { WORDS = 4096, IMAGE_WORDS = 1024 };
    uint32_t in[WORDS], out[WORDS] = {0}, sum = 0;
    for (uint32_t i = 0; i < WORDS; i++)
        in[i] = (i * 2654435761U) ^ (i >> 3);
    cl_uint count;
    CHECK(clGetKernelInfo(kernel, CL_KERNEL_NUM_ARGS, sizeof count, &count, NULL));
    if (count != 2 && count != 4)
        host_fail("a case takes two buffers, and perhaps two images");
    cl_mem args[4] = {host_buffer(h, sizeof out, out), host_buffer(h, sizeof in, in)};
    for (cl_uint i = 0; i < count; i++) {
        if (i >= 2)
            args[i] = make_image(h, in + (size_t)i * IMAGE_WORDS);
        CHECK(clSetKernelArg(kernel, i, sizeof(cl_mem), &args[i]));
    }
    const char *items = getenv("HOST_WORK_ITEMS"); /* to test groups that are not whole */
    size_t global = items ? strtoul(items, NULL, 10) : 256, local = 64;
    CHECK(clEnqueueNDRangeKernel(h->queue, kernel, 1, NULL, &global, &local, 0, NULL, NULL));
    CHECK(clEnqueueReadBuffer(h->queue, args[0], CL_TRUE, 0, sizeof out, out, 0, NULL, NULL));
    for (cl_uint i = 0; i < count; i++)
        clReleaseMemObject(args[i]);
    for (size_t i = 0; i < WORDS; i++)
        sum = sum * 31 + out[i];
    return sum;
}
