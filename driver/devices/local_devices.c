#include "devices/local_devices.h"

#include <stdlib.h>
#include <string.h>

static void add_devices_of(cl_platform_id platform, device_list *devices)
{
    cl_uint count = 0;
    if (clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 0, NULL, &count))
        return;
    cl_device_id *ids = clp_zalloc(count, sizeof(cl_device_id));
    if (clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, count, ids, NULL))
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
    if (clGetPlatformIDs(0, NULL, &count) || !count)
        return fail(STATUS_BAD_INPUT, "no OpenCL platform is installed; install a driver, such as "
                                      "the package pocl-opencl-icd, or check OCL_ICD_VENDORS");
    cl_platform_id *platforms = clp_zalloc(count, sizeof(cl_platform_id));
    if (clGetPlatformIDs(count, platforms, NULL) == CL_SUCCESS)
        for (cl_uint i = 0; i < count; i++)
            add_devices_of(platforms[i], devices);
    free(platforms);
    return devices->count ? STATUS_DONE
                          : fail(STATUS_BAD_INPUT, "no OpenCL platform here has a device");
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
    uint64_t number = 0;
    if (!wanted || clp_parse_count(wanted, &number))
        return number == index;
    return strcasestr(name, wanted) || strcasestr(platform, wanted);
}

exit_status session_open_recorded(const char *wanted, const char *recorded, device_session *s)
{
    *s = (device_session){0};
    exit_status status = devices_find(&s->all);
    clp_buf platform = {0};
    for (size_t i = 0; !wanted && !s->device && i < s->all.count; i++)
        if (clp_equal(clp_device_digest(&s->all.items[i]).hex, recorded))
            s->device = &s->all.items[i];
    for (size_t i = 0; !s->device && i < s->all.count; i++) {
        const clp_device *d = &s->all.items[i];
        clp_buf_truncate(&platform, 0);
        clp_buf_printf(&platform, "%s %s", clp_buf_str(&d->platform_name),
                       clp_buf_str(&d->platform_version));
        if (device_matches(wanted, i, clp_buf_str(&d->name), platform.data))
            s->device = d;
    }
    clp_buf_free(&platform);
    if (status)
        return status;
    if (!s->device)
        return fail(STATUS_BAD_USAGE, "--device=%s matches no device; 'clpipe devices' lists them",
                    wanted);
    cl_int error;
    s->context = clCreateContext(NULL, 1, &s->device->id, NULL, NULL, &error);
    return check_cl(error, "clCreateContext");
}

exit_status session_open(const char *wanted, device_session *s)
{
    return session_open_recorded(wanted, "", s);
}

void session_close(device_session *s)
{
    if (s->context)
        clReleaseContext(s->context);
    devices_free(&s->all);
    *s = (device_session){0};
}

exit_status check_cl(cl_int error, const char *what)
{
    return error ? fail(STATUS_BAD_INPUT, "%s gave %s (%d)", what, clp_error_name(error), error)
                 : STATUS_DONE;
}
