/* An ordinary OpenCL application, which knows nothing of clpipe. It blurs a picture ten times. */
#ifndef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 120
#endif
#include <CL/cl.h>
#include <stdio.h>

enum { WIDTH = 528, INNER = 512 };

static const char *source =
    "kernel void blur(global const uint *from, global uint *to, int width, int taps) {\n"
    "    int at = get_global_id(1) * width + get_global_id(0);\n"
    "    uint sum = 0;\n"
    "    for (int y = 0; y < taps; y++)\n"
    "        for (int x = 0; x < taps; x++)\n"
    "            sum += from[at + y * width + x];\n"
    "    to[at] = sum / (taps * taps);\n"
    "}\n";

int main(void)
{
    static cl_uint pixels[WIDTH * WIDTH];
    for (cl_uint i = 0; i < WIDTH * WIDTH; i++)
        pixels[i] = i * i % 251;

    cl_platform_id platform;
    cl_device_id device;
    if (clGetPlatformIDs(1, &platform, NULL) ||
        clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL)) {
        puts("no OpenCL device");
        return 1;
    }
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    cl_int error = clBuildProgram(program, 1, &device, NULL, NULL, NULL);
    cl_kernel kernel = clCreateKernel(program, "blur", NULL);
    cl_mem pictures[2];
    for (int i = 0; i < 2; i++)
        pictures[i] = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof pixels, pixels, NULL);

    for (int i = 0; i < 10; i++) {
        error |= clSetKernelArg(kernel, 0, sizeof(cl_mem), &pictures[i % 2]);
        error |= clSetKernelArg(kernel, 1, sizeof(cl_mem), &pictures[1 - i % 2]);
        error |= clSetKernelArg(kernel, 2, sizeof(cl_int), &(cl_int){WIDTH});
        error |= clSetKernelArg(kernel, 3, sizeof(cl_int), &(cl_int){5});
        error |= clEnqueueNDRangeKernel(queue, kernel, 2, NULL, (size_t[]){INNER, INNER}, NULL, 0,
                                        NULL, NULL);
    }
    error |=
        clEnqueueReadBuffer(queue, pictures[0], CL_TRUE, 0, sizeof pixels, pixels, 0, NULL, NULL);
    cl_uint sum = 0;
    for (int i = 0; i < WIDTH * WIDTH; i++)
        sum += pixels[i];
    printf(error ? "OpenCL failed\n" : "the pixels sum to %u\n", sum);
    return error != 0;
}
