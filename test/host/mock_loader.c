/* An ICD loader of version 3.0 whose one driver is the mock. Wine's own has no IL, and Debian has
 * none for musl. It has each function that the library links, or that `checksums` calls. */
#include <CL/cl_icd.h>

static const cl_icd_dispatch *mock(void)
{
    cl_int(CL_API_CALL * list)(cl_uint, cl_platform_id *, cl_uint *);
    cl_platform_id platform = NULL;
    *(void **)&list = clGetExtensionFunctionAddress("clIcdGetPlatformIDsKHR");
    list(1, &platform, NULL);
    return *(const cl_icd_dispatch **)platform;
}

typedef void(CL_CALLBACK *on_error)(const char *, const void *, size_t, void *);
typedef void(CL_CALLBACK *on_build)(cl_program, void *);

/* clang-format off */
#define FORWARD(result, name, parameters, arguments) result name parameters { return mock()->name arguments; }
#define QUERY(name, object) FORWARD(cl_int, name, (object a, cl_uint b, size_t c, void *d, size_t *e), (a, b, c, d, e))
QUERY(clGetPlatformInfo, cl_platform_id)
QUERY(clGetDeviceInfo, cl_device_id)
QUERY(clGetContextInfo, cl_context)
QUERY(clGetProgramInfo, cl_program)
QUERY(clGetKernelInfo, cl_kernel)
FORWARD(cl_int, clGetPlatformIDs, (cl_uint a, cl_platform_id *b, cl_uint *c), (a, b, c))
FORWARD(cl_int, clGetDeviceIDs, (cl_platform_id a, cl_device_type b, cl_uint c, cl_device_id *d, cl_uint *e), (a, b, c, d, e))
FORWARD(cl_context, clCreateContext, (const cl_context_properties *a, cl_uint b, const cl_device_id *c, on_error d, void *e, cl_int *f), (a, b, c, d, e, f))
FORWARD(cl_command_queue, clCreateCommandQueue, (cl_context a, cl_device_id b, cl_command_queue_properties c, cl_int *d), (a, b, c, d))
FORWARD(cl_program, clCreateProgramWithIL, (cl_context a, const void *b, size_t c, cl_int *d), (a, b, c, d))
FORWARD(cl_program, clCreateProgramWithBinary, (cl_context a, cl_uint b, const cl_device_id *c, const size_t *d, const unsigned char **e, cl_int *f, cl_int *g), (a, b, c, d, e, f, g))
FORWARD(cl_int, clBuildProgram, (cl_program a, cl_uint b, const cl_device_id *c, const char *d, on_build e, void *f), (a, b, c, d, e, f))
FORWARD(cl_int, clGetProgramBuildInfo, (cl_program a, cl_device_id b, cl_uint c, size_t d, void *e, size_t *f), (a, b, c, d, e, f))
FORWARD(cl_program, clCreateProgramWithSource, (cl_context a, cl_uint b, const char **c, const size_t *d, cl_int *e), (a, b, c, d, e))
FORWARD(cl_int, clCompileProgram, (cl_program a, cl_uint b, const cl_device_id *c, const char *d, cl_uint e, const cl_program *f, const char **g, on_build h, void *i), (a, b, c, d, e, f, g, h, i))
FORWARD(cl_program, clLinkProgram, (cl_context a, cl_uint b, const cl_device_id *c, const char *d, cl_uint e, const cl_program *f, on_build g, void *h, cl_int *i), (a, b, c, d, e, f, g, h, i))
FORWARD(cl_kernel, clCreateKernel, (cl_program a, const char *b, cl_int *c), (a, b, c))
FORWARD(cl_int, clSetKernelArg, (cl_kernel a, cl_uint b, size_t c, const void *d), (a, b, c, d))
FORWARD(cl_mem, clCreateBuffer, (cl_context a, cl_mem_flags b, size_t c, void *d, cl_int *e), (a, b, c, d, e))
FORWARD(cl_int, clEnqueueNDRangeKernel, (cl_command_queue a, cl_kernel b, cl_uint c, const size_t *d, const size_t *e, const size_t *f, cl_uint g, const cl_event *h, cl_event *i), (a, b, c, d, e, f, g, h, i))
FORWARD(cl_int, clEnqueueReadBuffer, (cl_command_queue a, cl_mem b, cl_bool c, size_t d, size_t e, void *f, cl_uint g, const cl_event *h, cl_event *i), (a, b, c, d, e, f, g, h, i))
FORWARD(cl_int, clReleaseCommandQueue, (cl_command_queue a), (a))
FORWARD(cl_mem, clCreateImage, (cl_context a, cl_mem_flags b, const cl_image_format *c, const cl_image_desc *d, void *e, cl_int *f), (a, b, c, d, e, f))
FORWARD(cl_int, clReleaseContext, (cl_context a), (a))
FORWARD(cl_int, clReleaseKernel, (cl_kernel a), (a))
FORWARD(cl_int, clReleaseMemObject, (cl_mem a), (a))
FORWARD(cl_int, clRetainProgram, (cl_program a), (a))
FORWARD(cl_int, clReleaseProgram, (cl_program a), (a))
FORWARD(void *, clGetExtensionFunctionAddressForPlatform, (cl_platform_id a, const char *b), (a, b))
