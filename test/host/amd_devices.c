/* Makes one of the devices that AMD's driver offers with no GPU the platform's only device. Those
 * build programs and launch nothing. $AMD_DEVICE names it. This file stands before the ICD loader,
 * linked into a program or preloaded. */
#include <CL/cl.h>
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

enum { CONTEXT_OFFLINE_DEVICES_AMD = 0x403F };

static cl_context_properties properties[] = {CL_CONTEXT_PLATFORM, 0, CONTEXT_OFFLINE_DEVICES_AMD, 1,
                                             0};

/* Declares `next` as the ICD loader's own function. */
#define FIND_NEXT(function)                                                                        \
    __typeof__(function) *next;                                                                    \
    *(void **)&next = dlsym(RTLD_NEXT, #function)

/* Those devices leave CL_DEVICE_IMAGE_SUPPORT false, and yet load kernels that use images. They
 * leave CL_DEVICE_ADDRESS_BITS 0 too. */
cl_int clGetDeviceInfo(cl_device_id device, cl_device_info name, size_t size, void *value,
                       size_t *written)
{
    FIND_NEXT(clGetDeviceInfo);
    cl_int error = next(device, name, size, value, written);
    if (!error && value && name == CL_DEVICE_IMAGE_SUPPORT)
        *(cl_bool *)value = CL_TRUE;
    if (!error && value && name == CL_DEVICE_ADDRESS_BITS)
        *(cl_uint *)value = 64;
    return error;
}

static cl_device_id find_device(cl_platform_id platform, const char *wanted)
{
    cl_device_id devices[1024];
    size_t size = 0;
    properties[1] = (cl_context_properties)platform;
    cl_context all = clCreateContextFromType(properties, CL_DEVICE_TYPE_ALL, NULL, NULL, NULL);
    if (all)
        clGetContextInfo(all, CL_CONTEXT_DEVICES, sizeof devices, (void *)devices, &size);
    for (size_t i = 0; wanted && i < size / sizeof(cl_device_id); i++) {
        char name[256] = "";
        clGetDeviceInfo(devices[i], CL_DEVICE_NAME, sizeof name, name, NULL);
        if (strcmp(name, wanted) == 0)
            return devices[i];
    }
    return NULL;
}

cl_int clGetDeviceIDs(cl_platform_id platform, cl_device_type type, cl_uint room, cl_device_id *ids,
                      cl_uint *count)
{
    (void)type;
    cl_device_id device = find_device(platform, getenv("AMD_DEVICE"));
    if (!device)
        return CL_DEVICE_NOT_FOUND;
    if (room)
        ids[0] = device;
    if (count)
        *count = 1;
    return CL_SUCCESS;
}

cl_context clCreateContext(const cl_context_properties *given, cl_uint count,
                           const cl_device_id *ids,
                           void(CL_CALLBACK *notify)(const char *, const void *, size_t, void *),
                           void *user, cl_int *error)
{
    (void)given;
    FIND_NEXT(clCreateContext);
    return next(properties, count, ids, notify, user, error);
}

/* They have no queues, which a program that only loads does not miss. */
cl_command_queue clCreateCommandQueue(cl_context context, cl_device_id device,
                                      cl_command_queue_properties wanted, cl_int *error)
{
    (void)context;
    (void)device;
    (void)wanted;
    if (error)
        *error = CL_SUCCESS;
    return NULL;
}
