/* The kernels whose arguments the layer follows, and the calls that set those. */
#include "layer/launches/launches.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum { BUCKET_BITS = 12 };

static clp_mutex lock;
static layer_kernel *_Atomic buckets[1 << BUCKET_BITS];
/* The application has a vendor's function that sets arguments, which no layer sees. */
static atomic_bool is_bypassed;

static layer_kernel *_Atomic *bucket_of(cl_kernel handle)
{
    return &buckets[(uint64_t)(uintptr_t)handle * 0x9e3779b97f4a7c15 >> (64 - BUCKET_BITS)];
}

layer_kernel *layer_watched(cl_kernel handle)
{
    if (!*bucket_of(handle))
        return NULL;
    clp_os_lock(&lock);
    layer_kernel *k = *bucket_of(handle);
    while (k && k->handle != handle)
        k = k->next;
    clp_os_unlock(&lock);
    return k;
}

bool layer_knows_arguments(const layer_kernel *k)
{
    bool knows = !k->has_other_memory && !is_bypassed;
    for (cl_uint i = 0; i < k->count; i++)
        knows &= k->arguments[i].is_set;
    return knows;
}

static void free_kernel(layer_kernel *k)
{
    for (cl_uint i = 0; k->arguments && i < k->count; i++)
        clp_buf_free(&k->arguments[i].value);
    if (k->special)
        clp_cl->clReleaseKernel(k->special);
    clp_buf_free(&k->name);
    clp_buf_free(&k->program);
    free(k->arguments);
    free(k);
}

static layer_kernel *new_kernel(cl_kernel handle)
{
    layer_kernel *k = clp_zalloc(1, sizeof *k);
    if (!k)
        return NULL;
    *k = (layer_kernel){.handle = handle, .references = 1};
    clp_cl->clGetKernelInfo(handle, CL_KERNEL_NUM_ARGS, sizeof k->count, &k->count, NULL);
    clp_kernel_string(handle, CL_KERNEL_FUNCTION_NAME, &k->name);
    if ((k->arguments = clp_zalloc(k->count, sizeof *k->arguments)) && !k->name.failed)
        return k;
    free_kernel(k);
    return NULL;
}

static void add_kernel(layer_kernel *k)
{
    if (!k->copy && !layer_settings_get()->record) {
        free_kernel(k);
        return;
    }
    clp_os_lock(&lock);
    k->next = *bucket_of(k->handle);
    *bucket_of(k->handle) = k;
    clp_os_unlock(&lock);
}

static void attach_copy(layer_kernel *k, const layer_copy *copy)
{
    while (copy && !(clp_span_is(copy->tuned.kernel, clp_buf_str(&k->name)) &&
                     copy->tuned.copies->guard.launch.count == k->count))
        copy = copy->next;
    if (!copy || (copy->program &&
                  !(k->special = clp_cl->clCreateKernel(copy->program, k->name.data, NULL))))
        return;
    k->copy = copy;
    for (cl_uint i = 0; i < k->count; i++) {
        const clp_shape *shape = &copy->tuned.copies->guard.launch.arguments[i].shape;
        k->arguments[i].passing = clp_shape_is_memory(shape) ? CLP_BUFFER : shape->passing;
    }
}

static bool ask_passing(layer_kernel *k, cl_uint index, layer_argument_query ask)
{
    cl_kernel_arg_address_qualifier space;
    char type[sizeof "sampler_t"] = "";
    if (ask(k->handle, index, CL_KERNEL_ARG_ADDRESS_QUALIFIER, sizeof space, &space, NULL))
        return false;
    size_t size = 0;
    if (!ask(k->handle, index, CL_KERNEL_ARG_TYPE_NAME, 0, NULL, &size) && size == sizeof type)
        ask(k->handle, index, CL_KERNEL_ARG_TYPE_NAME, sizeof type, type, NULL);
    k->arguments[index].passing = clp_equal(type, "sampler_t")             ? CLP_SAMPLER
                                  : space == CL_KERNEL_ARG_ADDRESS_LOCAL   ? CLP_LOCAL
                                  : space == CL_KERNEL_ARG_ADDRESS_PRIVATE ? CLP_VALUE
                                                                           : CLP_BUFFER;
    return true;
}

static void prepare_recording(layer_kernel *k, const layer_program *p, layer_argument_query ask)
{
    if (!p)
        k->why_unkept = "its program came from a binary; empty the application's own cache";
    else if (p->is_linked)
        k->why_unkept = "its program was linked from objects";
    else if (!p->build.recorded_as.size)
        k->why_unkept = "its program could not be captured";
    else
        clp_buf_puts(&k->program, p->build.recorded_as.data);
    for (cl_uint i = 0; !k->why_unkept && !k->copy && i < k->count; i++)
        if (!ask_passing(k, i, ask))
            k->why_unkept = "the driver does not describe its arguments";
}

void layer_watch(cl_kernel handle, const layer_program *p, layer_argument_query ask)
{
    bool records = layer_settings_get()->record;
    layer_kernel *k = records || (p && p->build.copies) ? new_kernel(handle) : NULL;
    if (!k)
        return;
    attach_copy(k, p ? p->build.copies : NULL);
    if (records)
        prepare_recording(k, p, ask);
    add_kernel(k);
}

void layer_watch_clone(cl_kernel original, cl_kernel clone)
{
    const layer_kernel *from = layer_watched(original);
    layer_kernel *k = from ? new_kernel(clone) : NULL;
    if (!k)
        return;
    for (cl_uint i = 0; i < k->count && i < from->count; i++) {
        layer_argument *a = &k->arguments[i];
        *a = from->arguments[i];
        a->value = (clp_buf){0};
        clp_buf_add(&a->value, from->arguments[i].value.data, from->arguments[i].value.size);
        a->is_set &= !a->value.failed;
    }
    k->has_other_memory = from->has_other_memory;
    k->why_unkept = from->why_unkept;
    clp_buf_puts(&k->program, clp_buf_str(&from->program));
    if (!from->special || (k->special = clp_cl->clCloneKernel(from->special, NULL)))
        k->copy = from->copy;
    add_kernel(k);
}

void layer_watch_references(cl_kernel handle, int change)
{
    layer_kernel *k = layer_watched(handle);
    if (!k)
        return;
    clp_os_lock(&lock);
    bool is_unused = !(k->references += (cl_uint)change);
    layer_kernel *before = *bucket_of(handle);
    while (is_unused && before != k && before->next != k)
        before = before->next;
    if (is_unused && before == k)
        *bucket_of(handle) = k->next;
    else if (is_unused)
        before->next = k->next;
    clp_os_unlock(&lock);
    if (is_unused)
        free_kernel(k);
}

static bool note_argument(layer_argument *a, size_t size, const void *value)
{
    a->size = size;
    a->memory = NULL;
    clp_buf_truncate(&a->value, 0);
    if (value && a->passing != CLP_BUFFER)
        clp_buf_add(&a->value, value, size);
    else if (value && size == sizeof(cl_mem))
        memcpy(&a->memory, value, size);
    return !a->value.failed && (!a->memory || layer_extent_of(a->memory, &a->extent));
}

/* The copy gets the argument now, since a driver may keep a buffer alive from this call on. */
static cl_int set_argument(cl_kernel handle, cl_uint index, size_t size, const void *value)
{
    cl_int error = clp_cl->clSetKernelArg(handle, index, size, value);
    layer_kernel *k = layer_watched(handle);
    if (!k || index >= k->count)
        return error;
    layer_argument *a = &k->arguments[index];
    bool is_same = a->is_set && a->passing == CLP_VALUE && value && size == a->value.size &&
                   memcmp(value, a->value.data, size) == 0;
    a->is_set =
        !error &&
        (is_same || (note_argument(a, size, value) &&
                     !(k->special && clp_cl->clSetKernelArg(k->special, index, size, value))));
    return error;
}

static cl_int set_shared_pointer(cl_kernel handle, cl_uint index, const void *pointer)
{
    layer_kernel *k = layer_watched(handle);
    if (k && index < k->count)
        k->arguments[index].is_set = false;
    return clp_cl->clSetKernelArgSVMPointer(handle, index, pointer);
}

static cl_int set_execution_info(cl_kernel handle, cl_kernel_exec_info name, size_t size,
                                 const void *value)
{
    layer_kernel *k = layer_watched(handle);
    if (k)
        k->has_other_memory = true;
    return clp_cl->clSetKernelExecInfo(handle, name, size, value);
}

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

void layer_add_watching(cl_icd_dispatch *table)
{
    table->clSetKernelArg = set_argument;
    table->clSetKernelArgSVMPointer = set_shared_pointer;
    table->clSetKernelExecInfo = set_execution_info;
    table->clGetExtensionFunctionAddress = find_function;
    table->clGetExtensionFunctionAddressForPlatform = find_platform_function;
}
