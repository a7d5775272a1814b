/* How calls reach the layer: from a loader that has layers, or else by preloading.
 *
 * The layer's programs, and the saves that wait for the exit, call the loader long after the
 * application may have closed it with dlclose. ocl-icd gives no notice of that. Khronos's loader
 * does, but from inside dlclose, where waiting for a driver's threads could deadlock. So the layer
 * keeps its loader in memory, and a second dlopen finds both as they were. */
#include "layer/layer.h"

#include <CL/cl_layer.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#define EXPORT __attribute__((visibility("default")))

enum { ENTRIES = sizeof(cl_icd_dispatch) / sizeof(void *) };

static clp_mutex lock;
static cl_icd_dispatch table;       /* every function, the layer's or else the one below */
static cl_icd_dispatch own_entries; /* the layer's alone; a loader fills in the rest */
static const void *loader;          /* the library that `layer_below` leads to, until it ends */
static bool is_preloaded;           /* `layer_below` has that library's public functions */
static atomic_bool is_started, is_exiting;

static void note_exit(void)
{
    is_exiting = true;
}

static void start(void)
{
    layer_count_failed_allocations();
    table = layer_below;
    layer_add_programs(&table);
    layer_add_queries(&table);
    layer_add_kernels(&table);
    layer_add_building(&table);
    layer_add_objects(&table);
    layer_add_linking(&table);
    layer_add_launches(&table);
    layer_add_release_callbacks(&table);
    layer_add_extensions(&table);
    void **all = (void **)&table, **below = (void **)&layer_below, **own = (void **)&own_entries;
    for (size_t i = 0; i < ENTRIES; i++)
        own[i] = all[i] == below[i] ? NULL : all[i];
    if (!is_started)
        (void)atexit(note_exit);
    is_started = true;
    layer_saves_at_exit(); /* this is often the main thread, and later calls may not be */
    layer_count("start", 0);
}

/* Only the main thread can arrange that a recording is finished at exit, and it may never call
 * OpenCL. It does run this, where the layer is preloaded. */
__attribute__((constructor)) static void prepare_recording(void)
{
    if (clp_os_env("CLPIPE_RECORD"))
        layer_saves_at_exit();
}

EXPORT cl_int clGetLayerInfo(cl_layer_info name, size_t room, void *out, size_t *written)
{
    static const cl_layer_api_version version = CL_LAYER_API_VERSION_100;
    if (name == CL_LAYER_NAME)
        return layer_answer("clpipe", sizeof "clpipe", room, out, written);
    return name == CL_LAYER_API_VERSION ? layer_answer(&version, sizeof version, room, out, written)
                                        : CL_INVALID_VALUE;
}

/* A process may have a second loader, as a Python wheel brings. The layer serves that one through
 * the first, which can pass on a call for any driver's object. */
static cl_int join_chain(const void *caller, cl_uint count, const cl_icd_dispatch *target,
                         cl_uint *own_count, const cl_icd_dispatch **own)
{
    if (!target || !own_count || !own)
        return CL_INVALID_VALUE;
    *own_count = count < ENTRIES ? count : ENTRIES;
    const void *library = clp_os_keep_library(caller);
    clp_os_lock(&lock);
    /* In a second place in one chain, the layer would call itself. */
    bool is_in_chain = is_preloaded || library == loader;
    if (!is_in_chain && !loader) {
        loader = library;
        memcpy(&layer_below, target, *own_count * sizeof(void *));
        start();
    }
    clp_os_unlock(&lock);
    *own = is_in_chain ? target : &own_entries;
    return CL_SUCCESS;
}

EXPORT cl_int clInitLayer(cl_uint count, const cl_icd_dispatch *target, cl_uint *own_count,
                          const cl_icd_dispatch **own)
{
    return join_chain(__builtin_return_address(0), count, target, own_count, own);
}

/* What newer Khronos loaders call. No property concerns this layer. */
EXPORT cl_int clInitLayerWithProperties(cl_uint count, const cl_icd_dispatch *target,
                                        cl_uint *own_count, const cl_icd_dispatch **own,
                                        const cl_properties *properties)
{
    (void)properties;
    return join_chain(__builtin_return_address(0), count, target, own_count, own);
}

/* Those loaders call this before they let go of their drivers. At exit that is too late to save
 * anything, since the drivers' own destructors have run. */
EXPORT cl_int clDeinitLayer(void)
{
    if (!is_exiting)
        layer_save_all();
    clp_os_lock(&lock);
    loader = NULL;
    clp_os_unlock(&lock);
    return CL_SUCCESS;
}

/* clang-format off */
#define INTERCEPTED(X) \
    X(cl_program, clCreateProgramWithSource, (cl_context a, cl_uint b, const char **c, const size_t *d, cl_int *e), (a, b, c, d, e)) \
    X(cl_int, clRetainProgram, (cl_program a), (a)) \
    X(cl_int, clReleaseProgram, (cl_program a), (a)) \
    X(cl_int, clBuildProgram, (cl_program a, cl_uint b, const cl_device_id *c, const char *d, layer_notify e, void *f), (a, b, c, d, e, f)) \
    X(cl_int, clCompileProgram, (cl_program a, cl_uint b, const cl_device_id *c, const char *d, cl_uint e, const cl_program *f, const char **g, layer_notify h, void *i), (a, b, c, d, e, f, g, h, i)) \
    X(cl_program, clLinkProgram, (cl_context a, cl_uint b, const cl_device_id *c, const char *d, cl_uint e, const cl_program *f, layer_notify g, void *h, cl_int *i), (a, b, c, d, e, f, g, h, i)) \
    X(cl_int, clGetProgramInfo, (cl_program a, cl_program_info b, size_t c, void *d, size_t *e), (a, b, c, d, e)) \
    X(cl_int, clGetProgramBuildInfo, (cl_program a, cl_device_id b, cl_program_build_info c, size_t d, void *e, size_t *f), (a, b, c, d, e, f)) \
    X(cl_kernel, clCreateKernel, (cl_program a, const char *b, cl_int *c), (a, b, c)) \
    X(cl_int, clCreateKernelsInProgram, (cl_program a, cl_uint b, cl_kernel *c, cl_uint *d), (a, b, c, d)) \
    X(cl_int, clRetainKernel, (cl_kernel a), (a)) \
    X(cl_int, clReleaseKernel, (cl_kernel a), (a)) \
    X(cl_int, clGetKernelInfo, (cl_kernel a, cl_kernel_info b, size_t c, void *d, size_t *e), (a, b, c, d, e)) \
    X(cl_int, clGetKernelArgInfo, (cl_kernel a, cl_uint b, cl_kernel_arg_info c, size_t d, void *e, size_t *f), (a, b, c, d, e, f)) \
    X(cl_int, clSetKernelArg, (cl_kernel a, cl_uint b, size_t c, const void *d), (a, b, c, d)) \
    X(cl_int, clEnqueueNDRangeKernel, (cl_command_queue a, cl_kernel b, cl_uint c, const size_t *d, const size_t *e, const size_t *f, cl_uint g, const cl_event *h, cl_event *i), (a, b, c, d, e, f, g, h, i)) \
    X(cl_int, clEnqueueTask, (cl_command_queue a, cl_kernel b, cl_uint c, const cl_event *d, cl_event *e), (a, b, c, d, e)) \
    X(cl_command_queue, clCreateCommandQueue, (cl_context a, cl_device_id b, cl_command_queue_properties c, cl_int *d), (a, b, c, d)) \
    X(void *, clGetExtensionFunctionAddress, (const char *a), (a)) \
    X(void *, clGetExtensionFunctionAddressForPlatform, (cl_platform_id a, const char *b), (a, b))
/* The functions that a loader of OpenCL 1.2 lacks. */
#define INTERCEPTED_LATER(X) \
    X(cl_int, clSetProgramReleaseCallback, (cl_program a, layer_notify b, void *c), (a, b, c)) \
    X(cl_int, clSetProgramSpecializationConstant, (cl_program a, cl_uint b, size_t c, const void *d), (a, b, c, d)) \
    X(cl_kernel, clCloneKernel, (cl_kernel a, cl_int *b), (a, b)) \
    X(cl_int, clSetKernelArgSVMPointer, (cl_kernel a, cl_uint b, const void *c), (a, b, c)) \
    X(cl_int, clSetKernelExecInfo, (cl_kernel a, cl_kernel_exec_info b, size_t c, const void *d), (a, b, c, d)) \
    X(cl_command_queue, clCreateCommandQueueWithProperties, (cl_context a, cl_device_id b, const cl_queue_properties *c, cl_int *d), (a, b, c, d))
#define ALSO_CALLED(X) \
    X(, clGetPlatformInfo, , ) X(, clGetDeviceInfo, , ) X(, clGetContextInfo, , ) X(, clRetainContext, , ) \
    X(, clReleaseContext, , ) X(, clCreateProgramWithBinary, , ) X(, clCreateProgramWithIL, , ) \
    X(, clGetCommandQueueInfo, , ) X(, clGetMemObjectInfo, , ) X(, clGetImageInfo, , ) X(, clGetSamplerInfo, , ) \
    X(, clCreateBuffer, , ) X(, clReleaseMemObject, , ) X(, clEnqueueReadBuffer, , ) X(, clEnqueueReadImage, , ) \
    X(, clEnqueueCopyBuffer, , ) X(, clEnqueueCopyImageToBuffer, , ) X(, clGetEventInfo, , ) \
    X(, clGetEventProfilingInfo, , ) X(, clFlush, , ) X(, clRetainEvent, , ) X(, clReleaseEvent, , ) \
    X(, clReleaseCommandQueue, , )

#define LOOK_UP(result, name, parameters, arguments) \
    *(void **)&layer_below.name = clp_os_next_symbol("libOpenCL", #name);
/* A program that looks up a later function finds the layer's, so that must work whatever the loader. It
 * does what a loader would: every object starts with its driver's table. */
#define DEFINE_DIRECT(result, name, parameters, arguments) \
    static result direct_##name parameters { return (*(const cl_icd_dispatch **)a)->name arguments; }
#define LOOK_UP_LATER(result, name, parameters, arguments) \
    LOOK_UP(result, name, parameters, arguments) \
    if (!layer_below.name) layer_below.name = direct_##name;
#define DEFINE(result, name, parameters, arguments) \
    EXPORT result name parameters { return preloaded()->name arguments; }
/* clang-format on */

INTERCEPTED_LATER(DEFINE_DIRECT)

/* If no loader has started the layer by now, the loader's public functions are what lies below.
 * One that starts it later gets its own table back. */
static const cl_icd_dispatch *preloaded(void)
{
    if (is_started)
        return &table;
    clp_os_lock(&lock);
    if (!is_started) {
        INTERCEPTED(LOOK_UP)
        INTERCEPTED_LATER(LOOK_UP_LATER)
        ALSO_CALLED(LOOK_UP)
        loader = clp_os_keep_library(*(void **)&layer_below.clBuildProgram);
        is_preloaded = true;
        start();
    }
    clp_os_unlock(&lock);
    return &table;
}

INTERCEPTED(DEFINE)
INTERCEPTED_LATER(DEFINE)
