#include "devices/local_devices.h"

#include "api/loader.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

/* The command does not link the ICD loader, since a compile needs none. The loader's functions are
 * made global, as a linked one's are, for a preloaded library that passes calls on to them. */
static exit_status open_loader(void)
{
    static const char loader[] = "libOpenCL.so.1";
    if (!dlopen(loader, RTLD_LAZY | RTLD_GLOBAL))
        return fail(STATUS_BAD_INPUT,
                    "a device needs OpenCL's loader and a driver; install the packages "
                    "ocl-icd-libopencl1 and pocl-opencl-icd, or your GPU's driver (%s)",
                    dlerror());
    if (!clp_loader_open())
        return fail(STATUS_BAD_INPUT,
                    "this %s is older than OpenCL 1.2; install the package ocl-icd-libopencl1",
                    loader);
    return STATUS_DONE;
}

/* A platform or a device that does not answer is passed over. */
static void add_devices_of(cl_platform_id platform, device_list *devices)
{
    cl_uint count = 0;
    if (clp_cl->clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 0, NULL, &count))
        return;
    cl_device_id *ids = clp_zalloc(count, sizeof(cl_device_id));
    if (clp_cl->clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, count, ids, NULL))
        count = 0;
    clp_reserve(&devices->items, &devices->capacity, devices->count + count, sizeof(clp_device));
    for (cl_uint i = 0; i < count; i++)
        if (clp_device_query(ids[i], &devices->items[devices->count]) == CL_SUCCESS)
            devices->count++;
    free(ids);
}

exit_status devices_find(device_list *devices)
{
    cl_uint count = 0;
    *devices = (device_list){0};
    exit_status status = open_loader();
    if (status)
        return status;
    if (clp_cl->clGetPlatformIDs(0, NULL, &count) || !count)
        return fail(STATUS_BAD_INPUT, "no OpenCL platform is installed; install a driver, such as "
                                      "the package pocl-opencl-icd, or check OCL_ICD_VENDORS");
    cl_platform_id *platforms = clp_zalloc(count, sizeof(cl_platform_id));
    if (clp_cl->clGetPlatformIDs(count, platforms, NULL) == CL_SUCCESS)
        for (cl_uint i = 0; i < count; i++)
            add_devices_of(platforms[i], devices);
    free(platforms);
    if (!devices->count)
        return fail(STATUS_BAD_INPUT, "no OpenCL platform here has a device");
    return STATUS_DONE;
}

void devices_free(device_list *devices)
{
    for (size_t i = 0; i < devices->count; i++)
        clp_device_free(&devices->items[i]);
    free(devices->items);
    *devices = (device_list){0};
}

bool device_matches(const char *wanted, size_t index, const char *name, const char *platform)
{
    if (!wanted)
        return index == 0;
    uint64_t number;
    if (clp_parse_count(wanted, &number))
        return number == index;
    return strcasestr(name, wanted) || strcasestr(platform, wanted);
}

static const clp_device *find_by_digest(const device_list *devices, const char *digest)
{
    for (size_t i = 0; i < devices->count; i++)
        if (clp_equal(clp_device_digest(&devices->items[i]).hex, digest))
            return &devices->items[i];
    return NULL;
}

static const clp_device *find_matching(const device_list *devices, const char *wanted)
{
    const clp_device *found = NULL;
    for (size_t i = 0; !found && i < devices->count; i++) {
        const clp_device *d = &devices->items[i];
        clp_buf platform = {0};
        clp_buf_printf(&platform, "%s %s", clp_buf_str(&d->platform_name),
                       clp_buf_str(&d->platform_version));
        if (device_matches(wanted, i, clp_buf_str(&d->name), platform.data))
            found = d;
        clp_buf_free(&platform);
    }
    return found;
}

exit_status session_open_recorded(const char *wanted, const char *recorded, device_session *s)
{
    *s = (device_session){0};
    exit_status status = devices_find(&s->all);
    if (status)
        return status;
    if (!wanted)
        s->device = find_by_digest(&s->all, recorded);
    if (!s->device)
        s->device = find_matching(&s->all, wanted);
    if (!s->device)
        return fail(STATUS_BAD_USAGE, "--device=%s matches no device; 'clpipe devices' lists them",
                    wanted);
    cl_int error;
    s->context = clp_cl->clCreateContext(NULL, 1, &s->device->id, NULL, NULL, &error);
    return check_cl(error, "clCreateContext");
}

exit_status session_open(const char *wanted, device_session *s)
{
    return session_open_recorded(wanted, "", s);
}

void session_close(device_session *s)
{
    if (s->context)
        clp_cl->clReleaseContext(s->context);
    devices_free(&s->all);
    *s = (device_session){0};
}

exit_status check_cl(cl_int error, const char *what)
{
    if (error)
        return fail(STATUS_BAD_INPUT, "%s gave %s (%d)", what, clp_error_name(error), error);
    return STATUS_DONE;
}
