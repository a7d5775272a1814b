/* Takes OpenCL's functions from the ICD loader that the process has already, so that this code also
 * starts on a machine with no loader, where it can still compile. The command uses this file in
 * place of api/posix/opencl.c, and so does the shared library of a release.
 *
 * Any loader will do whose file name starts with libOpenCL. PyOpenCL's wheels bring one of their
 * own, which they rename. */
#include "api/loader.h"
#include "os/system/system.h"

/* What the command calls besides, all of OpenCL 1.2. */
/* clang-format off */
#define COMMAND_FUNCTIONS(X) \
    X(clGetPlatformIDs) X(clGetDeviceIDs) X(clCreateContext) X(clReleaseContext) \
    X(clCreateSubBuffer) X(clCreateImage) X(clGetImageInfo) X(clRetainMemObject) \
    X(clCreateSampler) X(clReleaseSampler) X(clEnqueueWriteBuffer) X(clEnqueueWriteImage) \
    X(clEnqueueReadImage) X(clGetKernelWorkGroupInfo) X(clWaitForEvents) \
    X(clGetEventProfilingInfo) X(clReleaseEvent)
/* clang-format on */

static cl_icd_dispatch table;
const cl_icd_dispatch *clp_cl = &table;

/* Whether the function was found. A preloaded library comes first, as it would for a linked
 * call. */
static bool look_up(const char *name, void **entry)
{
    *entry = clp_system_function(name);
    if (!*entry)
        *entry = clp_os_next_symbol("libOpenCL", name);
    return *entry != NULL;
}

static bool fill_table(void)
{
    bool is_whole = true;
#define LOOK_UP(name) look_up(#name, (void **)&table.name);
#define NEED(name) is_whole = is_whole && LOOK_UP(name)
    CLP_LOADER_FUNCTIONS(NEED)
    COMMAND_FUNCTIONS(NEED)
    CLP_LATER_LOADER_FUNCTIONS(LOOK_UP)
    return is_whole;
}

/* A failure is not remembered, since the process may open a loader later. */
bool clp_loader_open(void)
{
    static clp_mutex lock;
    static bool is_filled;
    clp_os_lock(&lock);
    if (!is_filled)
        is_filled = fill_table();
    bool is_open = is_filled;
    clp_os_unlock(&lock);
    return is_open;
}
