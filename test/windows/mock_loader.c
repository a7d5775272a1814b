/* An OpenCL.dll of version 3.0 whose one driver is the mock. Wine's own has no IL. */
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
FORWARD(cl_int, clGetPlatformIDs, (cl_uint a, cl_platform_id *b, cl_uint *c), (a, b, c))
FORWARD(cl_int, clGetDeviceIDs, (cl_platform_id a, cl_device_type b, cl_uint c, cl_device_id *d, cl_uint *e), (a, b, c, d, e))
FORWARD(cl_context, clCreateContext, (const cl_context_properties *a, cl_uint b, const cl_device_id *c, on_error d, void *e, cl_int *f), (a, b, c, d, e, f))
FORWARD(cl_command_queue, clCreateCommandQueue, (cl_context a, cl_device_id b, cl_command_queue_properties c, cl_int *d), (a, b, c, d))
FORWARD(cl_program, clCreateProgramWithIL, (cl_context a, const void *b, size_t c, cl_int *d), (a, b, c, d))
FORWARD(cl_program, clCreateProgramWithBinary, (cl_context a, cl_uint b, const cl_device_id *c, const size_t *d, const unsigned char **e, cl_int *f, cl_int *g), (a, b, c, d, e, f, g))
FORWARD(cl_int, clBuildProgram, (cl_program a, cl_uint b, const cl_device_id *c, const char *d, on_build e, void *f), (a, b, c, d, e, f))
FORWARD(cl_int, clGetProgramBuildInfo, (cl_program a, cl_device_id b, cl_uint c, size_t d, void *e, size_t *f), (a, b, c, d, e, f))
FORWARD(cl_int, clReleaseProgram, (cl_program a), (a))
FORWARD(void *, clGetExtensionFunctionAddressForPlatform, (cl_platform_id a, const char *b), (a, b))
