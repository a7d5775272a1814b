/* Makes every kind of call on programs, and prints what an application would see. The tests compare
 * the output with and without the layer. */
#include "host.h"

#include <pthread.h>
#include <semaphore.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *SOURCE[] = {"kernel void k(global uint *restrict out, global const uint *in)",
                               "{ out[get_global_id(0)] = in[1] + N; }"};
static host h;
static sem_t called;

static cl_program create(const char *text)
{
    return clCreateProgramWithSource(h.context, text ? 1 : 2, text ? &text : SOURCE, NULL, NULL);
}

static void CL_CALLBACK notify(cl_program program, void *expected)
{
    printf("callback with %s program\n", program == expected ? "the" : "another");
    sem_post(&called);
}

static void wait_for_callback(void)
{
    sem_wait(&called);
}

static void show_state(const char *title, cl_program program)
{
    char source[256] = "", options[256] = "", names[64] = "";
    cl_build_status status = 9;
    cl_program_binary_type type = 9;
    cl_uint references = 0;
    clGetProgramInfo(program, CL_PROGRAM_SOURCE, sizeof source, source, NULL);
    clGetProgramInfo(program, CL_PROGRAM_REFERENCE_COUNT, sizeof references, &references, NULL);
    cl_int error = clGetProgramInfo(program, CL_PROGRAM_KERNEL_NAMES, sizeof names, names, NULL);
    clGetProgramBuildInfo(program, h.device, CL_PROGRAM_BUILD_STATUS, sizeof status, &status, NULL);
    clGetProgramBuildInfo(program, h.device, CL_PROGRAM_BUILD_OPTIONS, sizeof options, options,
                          NULL);
    if (status == CL_BUILD_SUCCESS)
        clGetProgramBuildInfo(program, h.device, CL_PROGRAM_BINARY_TYPE, sizeof type, &type, NULL);
    printf("%s: status %d, type %d, options '%s', kernels %d '%s', references %u, source '%s'\n",
           title, status, (int)type, options, error, names, references, source);
}

static uint32_t run(cl_program program)
{
    cl_kernel kernel = host_kernel(program, "k");
    uint32_t sum = host_run_case(&h, kernel);
    CHECK(clReleaseKernel(kernel));
    return sum;
}

static void show_arguments(cl_kernel kernel)
{
    for (cl_uint i = 0; i < 3; i++) {
        char name[16] = "", type[16] = "";
        cl_uint space = 0;
        cl_kernel_arg_type_qualifier qualifiers = 0;
        cl_int error = clGetKernelArgInfo(kernel, i, CL_KERNEL_ARG_NAME, sizeof name, name, NULL);
        clGetKernelArgInfo(kernel, i, CL_KERNEL_ARG_TYPE_NAME, sizeof type, type, NULL);
        clGetKernelArgInfo(kernel, i, CL_KERNEL_ARG_ADDRESS_QUALIFIER, sizeof space, &space, NULL);
        clGetKernelArgInfo(kernel, i, CL_KERNEL_ARG_TYPE_QUALIFIER, sizeof qualifiers, &qualifiers,
                           NULL);
        printf("argument %u: %d %s %s %x %d\n", i, error != 0, type, name, space, (int)qualifiers);
    }
}

static void through_binary(cl_program program)
{
    size_t size;
    CHECK(clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL));
    const unsigned char *binary = host_alloc(size);
    CHECK(clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof binary, &binary, NULL));
    cl_program again =
        clCreateProgramWithBinary(h.context, 1, &h.device, &size, &binary, NULL, NULL);
    CHECK(clBuildProgram(again, 0, NULL, NULL, NULL, NULL));
    printf("from its binary: %08x\n", run(again));
    CHECK(clReleaseProgram(again));
}

static void build_and_rebuild(void)
{
    cl_program program = create(NULL), owner;
    show_state("new", program);
    CHECK(clBuildProgram(program, 0, NULL, "-DN=1", notify, program));
    wait_for_callback();
    show_state("built", program);
    printf("%08x\n", run(program));
    through_binary(program);
    CHECK(clFinish(h.queue));
    CHECK(clReleaseProgram(program));

    program = create(NULL);
    CHECK(clBuildProgram(program, 1, &h.device, "-DN=1", NULL, NULL));
    CHECK(clBuildProgram(program, 1, &h.device, "-DN=2 -cl-kernel-arg-info", NULL, NULL));
    cl_kernel kernel = host_kernel(program, "k");
    printf("build with a kernel: %d\n", clBuildProgram(program, 0, NULL, "-DN=3", NULL, NULL));
    CHECK(clRetainProgram(program));
    show_state("rebuilt and retained", program);
    CHECK(clReleaseProgram(program));
    CHECK(clReleaseProgram(program));
    CHECK(clGetKernelInfo(kernel, CL_KERNEL_PROGRAM, sizeof(cl_program), &owner, NULL));
    printf("released, kept by its kernel: %d %08x\n", owner == program, host_run_case(&h, kernel));
    show_arguments(kernel);
    CHECK(clReleaseKernel(kernel));
}

static void fail_to_build(void)
{
    static char log[1 << 14];
    cl_int error;
    cl_program program = create("kernel void k() { oops; }");
    printf("bad source: %d\n", clBuildProgram(program, 0, NULL, "", NULL, NULL));
    CHECK(clGetProgramBuildInfo(program, h.device, CL_PROGRAM_BUILD_LOG, sizeof log, log, NULL));
    clCreateKernel(program, "k", &error);
    printf("log names it: %d, kernel: %d\n", strstr(log, "'oops'") != NULL, error);
    show_state("failed", program);
    CHECK(clReleaseProgram(program));
}

static void compile_and_link(void)
{
    const char *name = "lib/n.h";
    cl_program header = create("uint n(void);");
    cl_program parts[] = {create("#include \"lib/n.h\"\nkernel void k(global uint *out, global "
                                 "uint *in) { *out = n(); }"),
                          create("uint n(void) { return 42; }")};
    CHECK(clCompileProgram(parts[0], 0, NULL, "", 1, &header, &name, notify, parts[0]));
    wait_for_callback();
    CHECK(clCompileProgram(parts[1], 0, NULL, "", 0, NULL, NULL, NULL, NULL));
    parts[1] = clLinkProgram(h.context, 0, NULL, "-create-library", 1, &parts[1], NULL, NULL, NULL);
    cl_int error;
    cl_program program = clLinkProgram(h.context, 0, NULL, "", 2, parts, NULL, NULL, &error);
    CHECK(error);
    printf("linked: %08x\n", run(program));
    CHECK(clReleaseProgram(program));
}

static void *build_in_thread(void *unused)
{
    cl_program program = create(NULL);
    (void)unused;
    CHECK(clBuildProgram(program, 0, NULL, "-DN=4", NULL, NULL));
    return program;
}

/* The programs are never released, which leaves their saving to the exit. */
static void build_in_threads(void)
{
    pthread_t threads[4];
    void *programs[COUNT(threads)];
    for (size_t i = 0; i < COUNT(threads); i++)
        CHECK(pthread_create(&threads[i], NULL, build_in_thread, NULL));
    for (size_t i = 0; i < COUNT(threads); i++)
        CHECK(pthread_join(threads[i], &programs[i]));
    for (size_t i = 0; i < COUNT(threads); i++)
        printf("thread: %08x\n", run(programs[i]));
}

static void build_on_two_devices(void)
{
    cl_platform_id platform;
    cl_device_id two[2];
    size_t sizes[2];
    CHECK(clGetPlatformIDs(1, &platform, NULL));
    CHECK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 2, two, NULL));
    h.context = clCreateContext(NULL, 2, two, NULL, NULL, NULL);
    cl_program program = create(NULL);
    CHECK(clBuildProgram(program, 0, NULL, "-DN=5", NULL, NULL));
    for (size_t i = 0; i < 2; i++) {
        h.queue = clCreateCommandQueue(h.context, h.device = two[i], 0, NULL);
        printf("device %zu: %08x\n", i, run(program));
    }
    CHECK(clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof sizes, sizes, NULL));
    printf("binaries: %d\n", sizes[0] && sizes[1]);
    if (getenv("CALLS_MIXED"))
        printf("other options for one: %d\n", clBuildProgram(program, 1, two, "-DN=6", NULL, NULL));
}

int main(void)
{
    h = host_open();
    sem_init(&called, 0, 0);
    if (getenv("POCL_DEVICES")) {
        build_on_two_devices();
        return 0;
    }
    build_and_rebuild();
    fail_to_build();
    compile_and_link();
    build_in_threads();
    return 0;
}
