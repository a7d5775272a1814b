/* Prints what the calls give that take a program and are no part of building it: Intel's
 * functions for a program's variables and functions, and clSetProgramReleaseCallback. */
#include "host.h"

#include <stdio.h>

static const char *SOURCE = "global int counter = 5;\n"
                            "__attribute__((noinline)) int twice(int x) { return 2 * x; }\n"
                            "kernel void k(void) { counter = twice(counter); }\n";

static host h;

static void *find(const char *name)
{
    cl_platform_id platform;
    CHECK(clGetDeviceInfo(h.device, CL_DEVICE_PLATFORM, sizeof(cl_platform_id), &platform, NULL));
    return clGetExtensionFunctionAddressForPlatform(platform, name);
}

static void show_variable(cl_program program, void *found)
{
    cl_int (*get)(cl_device_id, cl_program, const char *, size_t *, void **);
    *(void **)&get = found;
    size_t size = 0;
    void *address = NULL;
    if (!get)
        return;
    cl_int error = get(h.device, program, "counter", &size, &address);
    printf("variable: error %d, %zu bytes, value %d\n", error, size, error ? 0 : *(int *)address);
}

static void show_function(cl_program program)
{
    cl_int (*get)(cl_device_id, cl_program, const char *, cl_ulong *);
    *(void **)&get = find("clGetDeviceFunctionPointerINTEL");
    cl_ulong address = 0;
    if (!get)
        return;
    cl_int error = get(h.device, program, "k", &address);
    printf("function: error %d, found %d\n", error, address != 0);
}

static void copy_variable(cl_program program, const char *name, int value)
{
    cl_int (*copy)(cl_command_queue, cl_program, const char *, cl_bool, size_t, size_t, void *,
                   cl_uint, const cl_event *, cl_event *);
    *(void **)&copy = find(name);
    if (!copy)
        return;
    cl_int error =
        copy(h.queue, program, "counter", CL_TRUE, sizeof value, 0, &value, 0, NULL, NULL);
    printf("%s: error %d, value %d\n", name, error, value);
}

static cl_program watched;

static void CL_CALLBACK note_release(cl_program program, void *name)
{
    printf("released: %s, own handle %d\n", (const char *)name, program == watched);
}

int main(void)
{
    cl_int error;
    h = host_open();
    cl_program program = watched = clCreateProgramWithSource(h.context, 1, &SOURCE, NULL, &error);
    CHECK(error);
    printf("callback: error %d\n", clSetProgramReleaseCallback(program, note_release, "first"));
    printf("no callback: error %d\n", clSetProgramReleaseCallback(program, NULL, NULL));
    show_variable(program, find("clGetDeviceGlobalVariablePointerINTEL"));
    CHECK(clBuildProgram(program, 0, NULL, "-cl-std=CL2.0", NULL, NULL));
    printf("callback: error %d\n", clSetProgramReleaseCallback(program, note_release, "second"));
    show_variable(program, find("clGetDeviceGlobalVariablePointerINTEL"));
    show_function(program);

    copy_variable(program, "clEnqueueWriteGlobalVariableINTEL", 21);
    cl_kernel kernel = clCreateKernel(program, "k", NULL);
    if (kernel) { /* the mock has none */
        CHECK(clEnqueueTask(h.queue, kernel, 0, NULL, NULL));
        CHECK(clFinish(h.queue));
        CHECK(clReleaseKernel(kernel));
    }
    copy_variable(program, "clEnqueueReadGlobalVariableINTEL", 0);
    show_variable(program, clGetExtensionFunctionAddress("clGetDeviceGlobalVariablePointerINTEL"));
    CHECK(clReleaseProgram(program));
    puts("done");
    return 0;
}
