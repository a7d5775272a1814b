#include "layer/launches/argument_calls.h"

#include <stdatomic.h>
#include <string.h>

/* The application has found a vendor's function that sets arguments, whose calls no layer sees. */
static atomic_bool is_bypassed;

bool layer_knows_arguments(const layer_kernel *kernel)
{
    if (kernel->has_other_memory || is_bypassed)
        return false;
    for (cl_uint i = 0; i < kernel->argument_count; i++)
        if (!kernel->arguments[i].is_set)
            return false;
    return true;
}

size_t layer_alignment_of_buffers(const layer_kernel *kernel, size_t of_device)
{
    size_t least = of_device;
    for (cl_uint i = 0; i < kernel->argument_count; i++) {
        const layer_argument *argument = &kernel->arguments[i];
        if (argument->memory && argument->extent.alignment < least)
            least = argument->extent.alignment;
    }
    return least;
}

/* Only plain values are compared. A new memory object or sampler may have an old one's handle. */
static bool has_value(const layer_argument *argument, size_t size, const void *value)
{
    return argument->is_set && argument->passing == CLP_VALUE && value &&
           clp_span_equal((clp_span){value, size}, clp_buf_span(&argument->value));
}

/* False if memory ran out, or the driver does not say where a memory object lies. */
static bool note_argument(layer_argument *argument, size_t size, const void *value)
{
    argument->size = size;
    argument->memory = NULL;
    clp_buf_truncate(&argument->value, 0);
    if (value && argument->passing != CLP_BUFFER)
        clp_buf_add(&argument->value, value, size);
    else if (value && size == sizeof(cl_mem))
        memcpy(&argument->memory, value, size);
    if (argument->value.failed)
        return false;
    if (!argument->memory)
        return true;
    return layer_extent_of(argument->memory, &argument->extent);
}

/* Each copy gets the argument now, and not at its launch. A driver may keep a buffer alive from
 * this call on, so the application may have released the buffer by then. */
static bool give_to_copies(const layer_kernel *kernel, cl_uint index, size_t size,
                           const void *value)
{
    for (size_t i = 0; i < kernel->copy_count; i++) {
        cl_kernel handle = kernel->copies[i].handle;
        if (handle && clp_cl->clSetKernelArg(handle, index, size, value) != CL_SUCCESS)
            return false;
    }
    return true;
}

/* Whether the record and the copies have the argument that the driver has just taken. */
static bool follow_argument(layer_kernel *kernel, cl_uint index, size_t size, const void *value)
{
    layer_argument *argument = &kernel->arguments[index];
    if (has_value(argument, size, value))
        return true;
    if (!note_argument(argument, size, value))
        return false;
    return give_to_copies(kernel, index, size, value);
}

static cl_int set_argument(cl_kernel handle, cl_uint index, size_t size, const void *value)
{
    cl_int error = clp_cl->clSetKernelArg(handle, index, size, value);
    layer_kernel *kernel = layer_watched(handle);
    if (!kernel || index >= kernel->argument_count)
        return error;
    if (error)
        kernel->arguments[index].is_set = false;
    else
        kernel->arguments[index].is_set = follow_argument(kernel, index, size, value);
    return error;
}

static cl_int set_shared_pointer(cl_kernel handle, cl_uint index, const void *pointer)
{
    layer_kernel *kernel = layer_watched(handle);
    if (kernel && index < kernel->argument_count)
        kernel->arguments[index].is_set = false;
    return clp_cl->clSetKernelArgSVMPointer(handle, index, pointer);
}

static cl_int set_execution_info(cl_kernel handle, cl_kernel_exec_info name, size_t size,
                                 const void *value)
{
    layer_kernel *kernel = layer_watched(handle);
    if (kernel)
        kernel->has_other_memory = true;
    return clp_cl->clSetKernelExecInfo(handle, name, size, value);
}

/* Notices a function such as clSetKernelArgMemPointerINTEL, and returns it. */
static void *note_function(const char *name, void *function)
{
    if (function && clp_starts_with(name, "clSetKernel"))
        is_bypassed = true;
    return function;
}

static void *find_function(const char *name)
{
    return note_function(name, clp_cl->clGetExtensionFunctionAddress(name));
}

static void *find_platform_function(cl_platform_id platform, const char *name)
{
    return note_function(name, clp_cl->clGetExtensionFunctionAddressForPlatform(platform, name));
}

void layer_add_argument_calls(cl_icd_dispatch *table)
{
    table->clSetKernelArg = set_argument;
    table->clSetKernelArgSVMPointer = set_shared_pointer;
    table->clSetKernelExecInfo = set_execution_info;
    table->clGetExtensionFunctionAddress = find_function;
    table->clGetExtensionFunctionAddressForPlatform = find_platform_function;
}
