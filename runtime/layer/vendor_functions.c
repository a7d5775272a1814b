/* Vendors' functions that take a program, which may be the layer's own.
 *
 * An application gets a vendor's function by name, and calls it past the loader. So for each one
 * that takes a program, it is given a wrapper that passes the driver's program instead. */
#include "layer/layer.h"

/* Where the search for a function goes on. */
static void *(*find_next)(const char *);
static void *(*find_next_for_platform)(cl_platform_id, const char *);

/* The program that kernels come from. With no build, the driver has the right error. */
static cl_program drivers_program(cl_program handle, cl_int *err)
{
    layer_program *p = layer_find(handle);
    *err = CL_SUCCESS;
    if (!p)
        return handle;
    clp_os_lock(&p->lock);
    cl_program program = p->build.built;
    if (p->build.has_failed)
        *err = CL_INVALID_PROGRAM_EXECUTABLE;
    else if (!program)
        program = layer_native(p, err);
    clp_os_unlock(&p->lock);
    return program;
}

/* Several platforms may have a function of one name, so each call looks for its own. */
static cl_int find_for_device(cl_device_id device, const char *name, void **function)
{
    cl_platform_id platform;
    cl_int error = clp_cl->clGetDeviceInfo(device, CL_DEVICE_PLATFORM, sizeof(cl_platform_id),
                                           &platform, NULL);
    if (error)
        return error;
    *function = clp_cl->clGetExtensionFunctionAddressForPlatform(platform, name);
    return *function ? CL_SUCCESS : CL_INVALID_DEVICE;
}

static cl_int find_for_queue(cl_command_queue queue, const char *name, void **function)
{
    cl_device_id device;
    cl_int error =
        clp_cl->clGetCommandQueueInfo(queue, CL_QUEUE_DEVICE, sizeof(cl_device_id), &device, NULL);
    return error ? error : find_for_device(device, name, function);
}

/* Those of Khronos's headers, and those that only Intel's own declare. Each starts with a device
 * or a queue, and the program. */
/* clang-format off */
#define TAKE_A_PROGRAM(X) \
    X(clGetDeviceFunctionPointerINTEL, find_for_device, (cl_device_id a, cl_program program, const char *c, cl_ulong *d), (a, program, c, d)) \
    X(clGetDeviceGlobalVariablePointerINTEL, find_for_device, (cl_device_id a, cl_program program, const char *c, size_t *d, void **e), (a, program, c, d, e)) \
    X(clGetProfileDataDeviceIntelFPGA, find_for_device, (cl_device_id a, cl_program program, cl_bool c, cl_bool d, cl_bool e, size_t f, void *g, size_t *h, cl_int *i), (a, program, c, d, e, f, g, h, i)) \
    X(clEnqueueReadGlobalVariableINTEL, find_for_queue, (cl_command_queue a, cl_program program, const char *c, cl_bool d, size_t e, size_t f, void *g, cl_uint h, const cl_event *i, cl_event *j), (a, program, c, d, e, f, g, h, i, j)) \
    X(clEnqueueWriteGlobalVariableINTEL, find_for_queue, (cl_command_queue a, cl_program program, const char *c, cl_bool d, size_t e, size_t f, const void *g, cl_uint h, const cl_event *i, cl_event *j), (a, program, c, d, e, f, g, h, i, j)) \
    X(clEnqueueReadHostPipeINTEL, find_for_queue, (cl_command_queue a, cl_program program, const char *c, cl_bool d, void *e, size_t f, cl_uint g, const cl_event *h, cl_event *i), (a, program, c, d, e, f, g, h, i)) \
    X(clEnqueueWriteHostPipeINTEL, find_for_queue, (cl_command_queue a, cl_program program, const char *c, cl_bool d, const void *e, size_t f, cl_uint g, const cl_event *h, cl_event *i), (a, program, c, d, e, f, g, h, i))

#define DEFINE_WRAPPER(name, find, parameters, arguments) \
    static cl_int wrap_##name parameters \
    { \
        __typeof__(wrap_##name) *function; \
        cl_int error = find(a, #name, (void **)&function); \
        if (!error) \
            program = drivers_program(program, &error); \
        return error ? error : function arguments; \
    }
#define WRAPPER_ROW(name, find, parameters, arguments) {#name, (void (*)(void))wrap_##name},
/* clang-format on */

TAKE_A_PROGRAM(DEFINE_WRAPPER)

static const struct {
    const char *name;
    void (*function)(void);
} WRAPPERS[] = {TAKE_A_PROGRAM(WRAPPER_ROW)};

static void *wrapped(const char *name, void *function)
{
    for (size_t i = 0; function && i < CLP_COUNT(WRAPPERS); i++)
        if (clp_equal(name, WRAPPERS[i].name))
            return *(void *const *)&WRAPPERS[i].function;
    return function;
}

static void *find_function(const char *name)
{
    return wrapped(name, find_next(name));
}

static void *find_platform_function(cl_platform_id platform, const char *name)
{
    return wrapped(name, find_next_for_platform(platform, name));
}

void layer_add_extensions(cl_icd_dispatch *table)
{
    find_next = table->clGetExtensionFunctionAddress;
    find_next_for_platform = table->clGetExtensionFunctionAddressForPlatform;
    table->clGetExtensionFunctionAddress = find_function;
    table->clGetExtensionFunctionAddressForPlatform = find_platform_function;
}
