/* distance FILE LENGTH [squared]
 *
 * A program that computes its build options at run time, from the device's vendor and from the job.
 * FILE is distance.cl, or a bundle of it. It prints the distances of the first four rows. */
#define CL_TARGET_OPENCL_VERSION 120
#include <clpipe/clpipe.h>
#include <stdio.h>
#include <stdlib.h>

enum { ROWS = 128, MAX_LENGTH = 256, AMD = 0x1002, NVIDIA = 0x10de };

static const char *vendor_options(cl_device_id device)
{
    cl_uint vendor = 0;
    clGetDeviceInfo(device, CL_DEVICE_VENDOR_ID, sizeof vendor, &vendor, NULL);
    if (vendor == AMD)
        return "-DGROUP=64 -DUSE_SAD";
    if (vendor == NVIDIA)
        return "-DGROUP=128";
    return "-DGROUP=16";
}

static cl_int run(cl_context context, cl_device_id device, cl_program program, int length,
                  cl_uint out[ROWS])
{
    static cl_uchar bytes[ROWS * MAX_LENGTH * 4];
    for (int i = 0; i < ROWS * length * 4; i++)
        bytes[i] = i % 251;

    cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
    cl_mem rows = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof bytes, bytes, NULL);
    cl_mem sums = clCreateBuffer(context, CL_MEM_WRITE_ONLY, ROWS * sizeof *out, NULL, NULL);
    cl_kernel kernel = clCreateKernel(program, "distances", NULL);
    size_t count = ROWS;
    size_t group[3];
    return clGetKernelWorkGroupInfo(kernel, device, CL_KERNEL_COMPILE_WORK_GROUP_SIZE, sizeof group,
                                    group, NULL) ||
           clSetKernelArg(kernel, 0, sizeof(cl_mem), &rows) ||
           clSetKernelArg(kernel, 1, sizeof(cl_mem), &sums) ||
           clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &count, group, 0, NULL, NULL) ||
           clEnqueueReadBuffer(queue, sums, CL_TRUE, 0, ROWS * sizeof *out, out, 0, NULL, NULL);
}

static int fail(const char *message)
{
    fprintf(stderr, "%s\n", message);
    return 1;
}

int main(int argc, char **argv)
{
    int length = argc > 2 ? atoi(argv[2]) : 0;
    if (length < 1 || length > MAX_LENGTH)
        return fail("usage: distance FILE LENGTH [squared], with a LENGTH of 1 to 256");

    cl_platform_id platform;
    cl_device_id device;
    if (clGetPlatformIDs(1, &platform, NULL) ||
        clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL))
        return fail("no OpenCL device");
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);

    char options[100];
    snprintf(options, sizeof options, "%s -DLENGTH=%du%s", vendor_options(device), length,
             argc > 3 ? " -DSQUARED" : "");
    cl_program program = clpipe_load_file(context, device, argv[1], options, NULL);
    if (!program)
        return fail(clpipe_last_error());

    cl_uint out[ROWS];
    if (run(context, device, program, length, out))
        return fail("the kernel did not run");
    printf("%u %u %u %u\n", out[0], out[1], out[2], out[3]);
    return 0;
}
