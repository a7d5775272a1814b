#include "layer/vendor_functions.h"

#include "layer/programs/programs.h"

/* Where the search for a function goes on. */
static void *(*find_next)(const char *);
static void *(*find_next_for_platform)(cl_platform_id, const char *);

/* The driver's program that kernels come from: the one that the layer built from the cache or from
 * an image, or else the driver's own from source. If that is not built, the driver reports the
 * error. */
static cl_program drivers_program(cl_program handle, cl_int *err)
{
    layer_program *program = layer_find(handle);
    *err = CL_SUCCESS;
    if (!program)
        return handle;
    clp_os_lock(&program->lock);
    cl_program executable = program->build.built;
    /* After a compile that was put off, the driver's program is left from an earlier build. With
     * SPIR-V, there is none. */
    bool has_no_native = program->build.is_put_off || program->build.has_il || program->il.size;
    if (program->build.has_failed || (!executable && has_no_native))
        *err = CL_INVALID_PROGRAM_EXECUTABLE;
    else if (!executable)
        executable = layer_native(program, err);
    clp_os_unlock(&program->lock);
    return executable;
}

/* Several platforms may have a function of one name, so each call of a wrapper looks for the
 * function of its own device's platform. */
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
    if (error)
        return error;
    return find_for_device(device, name, function);
}

/* The functions to wrap: all such in Khronos's headers, and some that only Intel's own declare. A
 * row is X(name, find, parameters, arguments). The first parameter, `a`, is a device or a queue,
 * from which `find` gets the vendor's function. The second is named `program`. */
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
        if (error) \
            return error; \
        program = drivers_program(program, &error); \
        if (error) \
            return error; \
        return function arguments; \
    }
#define WRAPPER_ROW(name, find, parameters, arguments) {#name, (void (*)(void))wrap_##name},
/* clang-format on */

TAKE_A_PROGRAM(DEFINE_WRAPPER)

static const struct {
    const char *name;
    void (*function)(void);
} WRAPPERS[] = {TAKE_A_PROGRAM(WRAPPER_ROW)};

/* What the application gets for a function that was found, or for NULL. */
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

void layer_add_vendor_functions(cl_icd_dispatch *table)
{
    find_next = table->clGetExtensionFunctionAddress;
    find_next_for_platform = table->clGetExtensionFunctionAddressForPlatform;
    table->clGetExtensionFunctionAddress = find_function;
    table->clGetExtensionFunctionAddressForPlatform = find_platform_function;
}
