/* loads MODE FILE: ways of calling libclpipe that `checksums` lacks. Each prints what it found. */
#include "host.h"

#include <clpipe/clpipe.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static const char *path;

static uint32_t run(const host *h, cl_program program)
{
    cl_kernel kernel = host_kernel(program, "k");
    uint32_t sum = host_run_case(h, kernel);
    clReleaseKernel(kernel);
    return sum;
}

static cl_program load(const host *h, clpipe_options options)
{
    clpipe_report *report;
    options.struct_size = sizeof options;
    options.path = path;
    options.build_options = getenv("HOST_OPTIONS");
    cl_program program = clpipe_load(h->context, &options, &report, NULL);
    if (!program)
        host_fail("%s", clpipe_last_error());
    printf("%s from %s, log: %s\n", report->cache_hit ? "hit" : "miss", report->form,
           report->build_log);
    clpipe_report_free(report);
    return program;
}

static void report(host *h)
{
    char name[64] = "";
    cl_program program = load(h, (clpipe_options){0});
    cl_kernel kernel = host_kernel(program, "k");
    clGetKernelArgInfo(kernel, 1, CL_KERNEL_ARG_NAME, sizeof name, name, NULL);
    printf("%08x, argument '%s'\n", run(h, program), name);
    clReleaseKernel(kernel);
    clReleaseProgram(program);
}

static void save(host *h)
{
    cl_program program = load(h, (clpipe_options){0});
    printf("%08x\n", run(h, program));
    if (getenv("LOADS_REMOVE"))
        CHECK(remove(path));
    if (clpipe_cache_save(program))
        host_fail("%s", clpipe_last_error());
    clReleaseProgram(program);

    /* Another program, which may well get the same address, must not take its entry. */
    const char *other = "kernel void k(global uint *out, global uint *in) { *out = 1; }";
    program = clCreateProgramWithSource(h->context, 1, &other, NULL, NULL);
    CHECK(clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
    if (clpipe_cache_save(program) != CL_INVALID_PROGRAM && !getenv("LOADS_HIT"))
        host_fail("a program that clpipe did not load was saved");
    clReleaseProgram(program);
}

static void constant(host *h)
{
    for (cl_uint value = 1; value <= 2; value++) {
        clpipe_spec_constant given = {7, sizeof value, &value};
        cl_program program =
            load(h, (clpipe_options){.spec_constants = &given, .spec_constant_count = 1});
        printf("%08x\n", run(h, program));
        clReleaseProgram(program);
    }
}

static void *load_in_thread(void *user)
{
    const host *h = user;
    if (clpipe_load_file(h->context, h->device, "missing.cl", NULL, NULL) ||
        !strstr(clpipe_last_error(), "missing.cl"))
        host_fail("a thread did not get its own error");
    return host_load(h, path);
}

static void threads(host *h)
{
    pthread_t all[8];
    for (size_t i = 0; i < COUNT(all); i++)
        CHECK(pthread_create(&all[i], NULL, load_in_thread, h));
    void *programs[COUNT(all)];
    for (size_t i = 0; i < COUNT(all); i++)
        CHECK(pthread_join(all[i], &programs[i]));
    for (size_t i = 0; i < COUNT(all); i++) {
        printf("%08x\n", run(h, programs[i]));
        clReleaseProgram(programs[i]);
    }
}

static void *save_in_thread(void *program)
{
    for (int i = 0; i < 10; i++)
        if (clpipe_cache_save(program))
            host_fail("%s", clpipe_last_error());
    return NULL;
}

static void savers(host *h)
{
    pthread_t all[8];
    cl_program program = load(h, (clpipe_options){0});
    for (size_t i = 0; i < COUNT(all); i++)
        CHECK(pthread_create(&all[i], NULL, save_in_thread, program));
    for (size_t i = 0; i < COUNT(all); i++)
        CHECK(pthread_join(all[i], NULL));
    printf("%08x\n", run(h, program));
    clReleaseProgram(program);
}

static void devices(host *h)
{
    cl_platform_id platform;
    cl_device_id two[2];
    cl_uint count;
    CHECK(clGetPlatformIDs(1, &platform, NULL));
    CHECK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 2, two, &count));
    if (count < 2)
        host_fail("the platform has one device");
    h->context = clCreateContext(NULL, 2, two, NULL, NULL, NULL);
    cl_program both = load(h, (clpipe_options){0});
    cl_program second = load(h, (clpipe_options){.devices = &two[1], .device_count = 1});
    for (size_t i = 0; i < 3; i++) {
        h->queue = clCreateCommandQueue(h->context, two[i > 0], 0, NULL);
        printf("%08x\n", run(h, i < 2 ? both : second));
    }
}

/* Makes every kernel, and launches none. */
static void kernels(host *h)
{
    static cl_kernel all[1 << 12];
    cl_uint count, arguments;
    CHECK(clCreateKernelsInProgram(load(h, (clpipe_options){0}), COUNT(all), all, &count));
    for (cl_uint i = 0; i < count; i++) {
        char name[1024];
        CHECK(clGetKernelInfo(all[i], CL_KERNEL_FUNCTION_NAME, sizeof name, name, NULL));
        CHECK(clGetKernelInfo(all[i], CL_KERNEL_NUM_ARGS, sizeof arguments, &arguments, NULL));
        printf("kernel %s %u\n", name, arguments);
    }
}

static void time_load(const host *h, clpipe_options options)
{
    clpipe_report *report;
    options.struct_size = sizeof options;
    options.build_options = getenv("HOST_OPTIONS");
    clock_t ticks = clock();
    double start = host_seconds();
    cl_program program = clpipe_load(h->context, &options, &report, NULL);
    double seconds = host_seconds() - start;
    ticks = clock() - ticks;
    if (!program)
        host_fail("%s", clpipe_last_error());
    printf("%s image %zu %.6f %.6f\n", report->cache_hit ? "hit" : "miss", report->image,
           (double)ticks / CLOCKS_PER_SEC, seconds);
    clpipe_report_free(report);
    clReleaseProgram(program);
}

/* Says which image a load takes, and its seconds of CPU time and on the clock. */
static void file(host *h)
{
    time_load(h, (clpipe_options){.path = path});
}

/* The same from memory, at an odd address. */
static void memory(host *h)
{
    size_t size;
    char *aligned = host_read(path, &size), *bytes = host_alloc(size + 1);
    memcpy(bytes + 1, aligned, size);
    free(aligned);
    time_load(h, (clpipe_options){.data = bytes + 1, .size = size});
    free(bytes);
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*run)(host *);
    } modes[] = {{"report", report},   {"save", save},     {"constant", constant},
                 {"threads", threads}, {"savers", savers}, {"devices", devices},
                 {"kernels", kernels}, {"file", file},     {"memory", memory}};
    for (size_t i = 0; argc == 3 && i < COUNT(modes); i++)
        if (strcmp(argv[1], modes[i].name) == 0) {
            host h = host_open();
            path = argv[2];
            modes[i].run(&h);
            return 0;
        }
    host_fail("usage: loads report|save|constant|threads|savers|devices|kernels|file|memory FILE");
}
