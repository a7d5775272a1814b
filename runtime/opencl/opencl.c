#include "opencl/opencl.h"

#include <stdlib.h>
#include <string.h>

const char *clp_error_name(cl_int error)
{
#define NAME(code)                                                                                 \
    case code:                                                                                     \
        return #code
    switch (error) {
        NAME(CL_SUCCESS);
        NAME(CL_DEVICE_NOT_FOUND);
        NAME(CL_DEVICE_NOT_AVAILABLE);
        NAME(CL_COMPILER_NOT_AVAILABLE);
        NAME(CL_MEM_OBJECT_ALLOCATION_FAILURE);
        NAME(CL_OUT_OF_RESOURCES);
        NAME(CL_OUT_OF_HOST_MEMORY);
        NAME(CL_BUILD_PROGRAM_FAILURE);
        NAME(CL_COMPILE_PROGRAM_FAILURE);
        NAME(CL_LINK_PROGRAM_FAILURE);
        NAME(CL_INVALID_VALUE);
        NAME(CL_INVALID_DEVICE);
        NAME(CL_INVALID_CONTEXT);
        NAME(CL_INVALID_BINARY);
        NAME(CL_INVALID_BUILD_OPTIONS);
        NAME(CL_INVALID_PROGRAM);
        NAME(CL_INVALID_PROGRAM_EXECUTABLE);
        NAME(CL_INVALID_KERNEL_NAME);
        NAME(CL_INVALID_ARG_INDEX);
        NAME(CL_INVALID_ARG_VALUE);
        NAME(CL_INVALID_ARG_SIZE);
        NAME(CL_INVALID_KERNEL_ARGS);
        NAME(CL_INVALID_WORK_GROUP_SIZE);
        NAME(CL_INVALID_WORK_ITEM_SIZE);
        NAME(CL_INVALID_OPERATION);
        NAME(CL_INVALID_BUFFER_SIZE);
        NAME(CL_INVALID_GLOBAL_WORK_SIZE);
        NAME(CL_INVALID_SPEC_ID);
        NAME(CL_INVALID_IMAGE_SIZE);
        NAME(CL_IMAGE_FORMAT_NOT_SUPPORTED);
        NAME(CL_INVALID_IMAGE_FORMAT_DESCRIPTOR);
        NAME(CL_INVALID_SAMPLER);
        NAME(CL_MISALIGNED_SUB_BUFFER_OFFSET);
    default:
        return "an unexpected OpenCL error";
    }
#undef NAME
}

size_t clp_buffer_alignment(cl_device_id device)
{
    enum { BITS_IN_BYTE = 8 };
    return clp_device_number(device, CL_DEVICE_MEM_BASE_ADDR_ALIGN) / BITS_IN_BYTE;
}

bool clp_device_is_gpu(cl_device_id device)
{
    cl_device_type type = 0;
    clp_cl->clGetDeviceInfo(device, CL_DEVICE_TYPE, sizeof type, &type, NULL);
    return type & CL_DEVICE_TYPE_GPU;
}

unsigned clp_device_number(cl_device_id device, cl_device_info what)
{
    cl_uint value = 0;
    cl_int error = clp_cl->clGetDeviceInfo(device, what, sizeof value, &value, NULL);
    return error ? 0 : value;
}

/* Every string query asks for the size and then for the text. `query` is the function, and the
 * arguments after it are those that say what is asked. */
#define APPEND_STRING(out, query, ...)                                                             \
    do {                                                                                           \
        size_t size = 0, start = (out)->size;                                                      \
        size_t length = 0;                                                                         \
        if (query(__VA_ARGS__, 0, NULL, &size) != CL_SUCCESS)                                      \
            break;                                                                                 \
        char *room = clp_buf_grow(out, size);                                                      \
        if (room && size && query(__VA_ARGS__, size, room, NULL) == CL_SUCCESS)                    \
            length = strnlen(room, size);                                                          \
        clp_buf_truncate(out, start + length);                                                     \
    } while (0)

void clp_platform_string(cl_platform_id platform, cl_platform_info what, clp_buf *out)
{
    APPEND_STRING(out, clp_cl->clGetPlatformInfo, platform, what);
}

void clp_device_string(cl_device_id device, cl_device_info what, clp_buf *out)
{
    APPEND_STRING(out, clp_cl->clGetDeviceInfo, device, what);
}

void clp_program_string(cl_program program, cl_program_info what, clp_buf *out)
{
    APPEND_STRING(out, clp_cl->clGetProgramInfo, program, what);
}

void clp_build_string(cl_program program, cl_device_id device, cl_program_build_info what,
                      clp_buf *out)
{
    APPEND_STRING(out, clp_cl->clGetProgramBuildInfo, program, device, what);
}

void clp_kernel_string(cl_kernel kernel, cl_kernel_info what, clp_buf *out)
{
    APPEND_STRING(out, clp_cl->clGetKernelInfo, kernel, what);
}

void clp_argument_string(cl_kernel kernel, cl_uint index, cl_kernel_arg_info what, clp_buf *out)
{
    APPEND_STRING(out, clp_cl->clGetKernelArgInfo, kernel, index, what);
}

cl_int clp_context_devices(cl_context context, clp_buf *ids)
{
    size_t size = 0;
    if (clp_cl->clGetContextInfo(context, CL_CONTEXT_DEVICES, 0, NULL, &size) || !size)
        return CL_INVALID_CONTEXT;
    if (!clp_buf_grow(ids, size))
        return CL_OUT_OF_HOST_MEMORY;
    return clp_cl->clGetContextInfo(context, CL_CONTEXT_DEVICES, size, ids->data, NULL);
}

cl_device_id clp_program_first_device(cl_program program)
{
    size_t size = 0;
    cl_device_id first = NULL;
    if (clp_cl->clGetProgramInfo(program, CL_PROGRAM_DEVICES, 0, NULL, &size) || !size)
        return NULL;
    cl_device_id *all = clp_zalloc(size, 1);
    if (all && !clp_cl->clGetProgramInfo(program, CL_PROGRAM_DEVICES, size, all, NULL))
        first = all[0];
    free(all);
    return first;
}

/* Some drivers write every device's binary even where the pointer is NULL, so each gets room. */
static cl_int fetch_binaries(cl_program program, size_t count, size_t *sizes, char **binaries)
{
    cl_int error = clp_cl->clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, count * sizeof *sizes,
                                            sizes, NULL);
    if (error)
        return error;
    for (size_t i = 0; i < count; i++) {
        binaries[i] = clp_zalloc(sizes[i], 1);
        if (!binaries[i])
            return CL_OUT_OF_HOST_MEMORY;
    }
    return clp_cl->clGetProgramInfo(program, CL_PROGRAM_BINARIES, count * sizeof *binaries,
                                    binaries, NULL);
}

cl_int clp_program_binary(cl_program program, cl_device_id device, clp_buf *out)
{
    cl_uint count = 0, index = 0;
    cl_int error =
        clp_cl->clGetProgramInfo(program, CL_PROGRAM_NUM_DEVICES, sizeof count, &count, NULL);
    cl_device_id *devices = clp_zalloc(count, sizeof(cl_device_id));
    size_t *sizes = clp_zalloc(count, sizeof *sizes);
    char **binaries = clp_zalloc(count, sizeof *binaries);
    if (!error && (!devices || !sizes || !binaries))
        error = CL_OUT_OF_HOST_MEMORY;
    if (!error)
        error = clp_cl->clGetProgramInfo(program, CL_PROGRAM_DEVICES, count * sizeof(cl_device_id),
                                         devices, NULL);
    while (!error && index < count && devices[index] != device)
        index++;
    if (!error && index == count)
        error = CL_INVALID_DEVICE;
    if (!error)
        error = fetch_binaries(program, count, sizes, binaries);
    if (!error) {
        clp_buf_add(out, binaries[index], sizes[index]);
        error = sizes[index] ? CL_SUCCESS : CL_INVALID_PROGRAM_EXECUTABLE;
    }
    for (cl_uint i = 0; binaries && i < count; i++)
        free(binaries[i]);
    free(binaries);
    free(sizes);
    free(devices);
    return out->failed ? CL_OUT_OF_HOST_MEMORY : error;
}
