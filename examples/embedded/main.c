/* One executable that holds its kernel. */
#include "squares.h"

#include <clpipe/clpipe.h>
#include <stdio.h>

int main(void)
{
    cl_platform_id platform;
    cl_device_id device;
    if (clGetPlatformIDs(1, &platform, NULL) ||
        clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL)) {
        puts("no OpenCL device");
        return 1;
    }
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);

    cl_program program =
        clpipe_load_memory(context, device, squares_clb, squares_clb_size, NULL, NULL);
    if (!program) {
        puts(clpipe_last_error());
        return 1;
    }

    int out[4];
    size_t count = 4;
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
    cl_mem buffer = clCreateBuffer(context, CL_MEM_WRITE_ONLY, sizeof out, NULL, NULL);
    cl_kernel kernel = clCreateKernel(program, "squares", NULL);
    if (clSetKernelArg(kernel, 0, sizeof(cl_mem), &buffer) ||
        clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &count, NULL, 0, NULL, NULL) ||
        clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof out, out, 0, NULL, NULL))
        return 1;
    printf("%d %d %d %d\n", out[0], out[1], out[2], out[3]);
    return 0;
}
