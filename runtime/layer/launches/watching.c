#include "layer/launches/watching.h"

#include "base/map.h"
#include "layer/common/settings.h"
#include "os/os.h"

#include <stdatomic.h>
#include <stdlib.h>

static clp_mutex lock;
static clp_map watched; /* from a handle to the address of its record */

/* Most launches are of kernels that are not watched, and should not wait for the lock. So handles
 * are sorted into classes by their remainder, and each class has a count of its watched kernels,
 * which can be read without the lock. The number is a prime, since handles are aligned. */
enum { CLASS_COUNT = 4093 };
static atomic_uint watched_in_class[CLASS_COUNT];

static atomic_uint *class_count_of(cl_kernel handle)
{
    return &watched_in_class[(uintptr_t)handle % CLASS_COUNT];
}

layer_kernel *layer_watched(cl_kernel handle)
{
    if (atomic_load(class_count_of(handle)) == 0)
        return NULL;
    size_t address = 0;
    clp_os_lock(&lock);
    clp_map_get(&watched, handle, &address);
    clp_os_unlock(&lock);
    return (layer_kernel *)address; /* NOLINT(performance-no-int-to-ptr) */
}

/* False when memory runs out. */
static bool add_watched(layer_kernel *kernel)
{
    clp_os_lock(&lock);
    bool is_added = clp_map_put(&watched, kernel->handle, (size_t)kernel);
    if (is_added)
        atomic_fetch_add(class_count_of(kernel->handle), 1);
    clp_os_unlock(&lock);
    return is_added;
}

/* The caller holds the lock. */
static void remove_watched(const layer_kernel *kernel)
{
    clp_map_remove(&watched, kernel->handle);
    atomic_fetch_sub(class_count_of(kernel->handle), 1);
}

static void free_kernel(layer_kernel *kernel)
{
    for (cl_uint i = 0; kernel->arguments && i < kernel->argument_count; i++)
        clp_buf_free(&kernel->arguments[i].value);
    for (size_t i = 0; i < kernel->copy_count; i++)
        if (kernel->copies[i].handle)
            clp_cl->clReleaseKernel(kernel->copies[i].handle);
    free(kernel->copies);
    clp_buf_free(&kernel->name);
    clp_buf_free(&kernel->program_name);
    free(kernel->arguments);
    free(kernel);
}

/* NULL when memory runs out. */
static layer_kernel *new_kernel(cl_kernel handle)
{
    layer_kernel *kernel = clp_zalloc(1, sizeof *kernel);
    if (!kernel)
        return NULL;
    *kernel = (layer_kernel){.handle = handle, .references = 1};
    clp_cl->clGetKernelInfo(handle, CL_KERNEL_NUM_ARGS, sizeof kernel->argument_count,
                            &kernel->argument_count, NULL);
    clp_kernel_string(handle, CL_KERNEL_FUNCTION_NAME, &kernel->name);
    kernel->arguments = clp_zalloc(kernel->argument_count, sizeof *kernel->arguments);
    if (!kernel->arguments || kernel->name.failed) {
        free_kernel(kernel);
        return NULL;
    }
    return kernel;
}

/* Takes over a new record. It is freed if there is nothing to watch the kernel for. */
static void start_watching(layer_kernel *kernel)
{
    bool is_needed = kernel->copy_count || layer_settings_get()->record;
    if (!is_needed || !add_watched(kernel))
        free_kernel(kernel);
}

static bool is_result_for(const layer_tuned_kernel *result, const layer_kernel *kernel)
{
    const clp_tuned *tuned = &result->tuned;
    if (!clp_span_is(tuned->kernel, clp_buf_str(&kernel->name)))
        return false;
    for (size_t i = 0; i < tuned->count; i++)
        if (tuned->copies[i].guard.launch.count != kernel->argument_count)
            return false;
    return true;
}

/* Each guard says how the arguments are passed, so the driver need not describe them. */
static void take_passing(layer_kernel *kernel, const clp_guard *guard)
{
    CLP_ASSERT(guard->launch.count == kernel->argument_count);
    for (cl_uint i = 0; i < kernel->argument_count; i++) {
        const clp_shape *shape = &guard->launch.arguments[i].shape;
        kernel->arguments[i].passing = clp_shape_is_memory(shape) ? CLP_BUFFER : shape->passing;
    }
}

/* Gives the kernel the copies of the first result in the list that is for it. A copy whose kernel
 * cannot be made is left out. */
static void attach_copies(layer_kernel *kernel, const layer_tuned_kernel *list)
{
    const layer_tuned_kernel *result = list;
    while (result && !is_result_for(result, kernel))
        result = result->next;
    if (!result)
        return;
    kernel->copies = clp_zalloc(result->tuned.count, sizeof *kernel->copies);
    if (!kernel->copies)
        return;
    kernel->result = result;
    for (size_t i = 0; i < result->tuned.count; i++) {
        layer_copy copy = {.tuned = &result->tuned.copies[i]};
        if (result->programs[i]) {
            copy.handle = clp_cl->clCreateKernel(result->programs[i], kernel->name.data, NULL);
            if (!copy.handle)
                continue;
        }
        kernel->copies[kernel->copy_count++] = copy;
    }
    if (kernel->copy_count)
        take_passing(kernel, &kernel->copies[0].tuned->guard);
}

/* The driver's clone of a copy's kernel has the arguments that the copy was given. A copy that
 * cannot be cloned is left out. */
static void clone_copies(const layer_kernel *original, layer_kernel *clone)
{
    if (!original->copy_count)
        return;
    clone->copies = clp_zalloc(original->copy_count, sizeof *clone->copies);
    if (!clone->copies)
        return;
    clone->result = original->result;
    for (size_t i = 0; i < original->copy_count; i++) {
        layer_copy copy = original->copies[i];
        if (copy.handle) {
            copy.handle = clp_cl->clCloneKernel(copy.handle, NULL);
            if (!copy.handle)
                continue;
        }
        clone->copies[clone->copy_count++] = copy;
    }
}

static bool is_sampler(cl_kernel handle, cl_uint index, const layer_kernel_origin *origin)
{
    char type[sizeof "sampler_t"] = "";
    size_t size = 0;
    if (origin->ask_argument(handle, index, CL_KERNEL_ARG_TYPE_NAME, 0, NULL, &size))
        return false;
    if (size != sizeof type)
        return false;
    origin->ask_argument(handle, index, CL_KERNEL_ARG_TYPE_NAME, sizeof type, type, NULL);
    return clp_equal(type, "sampler_t");
}

/* False if the argument is not described. */
static bool ask_passing(cl_kernel handle, cl_uint index, const layer_kernel_origin *origin,
                        clp_passing *passing)
{
    cl_kernel_arg_address_qualifier space;
    if (origin->ask_argument(handle, index, CL_KERNEL_ARG_ADDRESS_QUALIFIER, sizeof space, &space,
                             NULL))
        return false;
    if (is_sampler(handle, index, origin))
        *passing = CLP_SAMPLER;
    else if (space == CL_KERNEL_ARG_ADDRESS_LOCAL)
        *passing = CLP_LOCAL;
    else if (space == CL_KERNEL_ARG_ADDRESS_PRIVATE)
        *passing = CLP_VALUE;
    else
        *passing = CLP_BUFFER;
    return true;
}

static void prepare_recording(layer_kernel *kernel, const layer_kernel_origin *origin)
{
    CLP_ASSERT((origin->recorded_as == NULL) != (origin->why_unkept == NULL));
    kernel->why_unkept = origin->why_unkept;
    if (kernel->why_unkept)
        return;
    clp_buf_puts(&kernel->program_name, origin->recorded_as);
    if (kernel->copy_count) /* a guard has said how the arguments are passed */
        return;
    for (cl_uint i = 0; i < kernel->argument_count; i++)
        if (!ask_passing(kernel->handle, i, origin, &kernel->arguments[i].passing)) {
            kernel->why_unkept = "the driver does not describe its arguments";
            return;
        }
}

void layer_watch(cl_kernel handle, const layer_kernel_origin *origin)
{
    bool records = layer_settings_get()->record != NULL;
    if (!records && !origin->tuned_kernels)
        return;
    layer_kernel *kernel = new_kernel(handle);
    if (!kernel)
        return;
    attach_copies(kernel, origin->tuned_kernels);
    if (records)
        prepare_recording(kernel, origin);
    start_watching(kernel);
}

static void clone_argument(const layer_argument *original, layer_argument *clone)
{
    *clone = *original;
    clone->value = (clp_buf){0};
    clp_buf_add(&clone->value, original->value.data, original->value.size);
    if (clone->value.failed)
        clone->is_set = false;
}

void layer_watch_clone(cl_kernel original, cl_kernel clone)
{
    const layer_kernel *from = layer_watched(original);
    if (!from)
        return;
    layer_kernel *kernel = new_kernel(clone);
    if (!kernel)
        return;
    for (cl_uint i = 0; i < kernel->argument_count && i < from->argument_count; i++)
        clone_argument(&from->arguments[i], &kernel->arguments[i]);
    kernel->has_other_memory = from->has_other_memory;
    kernel->why_unkept = from->why_unkept;
    clp_buf_puts(&kernel->program_name, clp_buf_str(&from->program_name));
    clone_copies(from, kernel);
    start_watching(kernel);
}

void layer_watch_references(cl_kernel handle, int change)
{
    CLP_ASSERT(change == 1 || change == -1);
    layer_kernel *kernel = layer_watched(handle);
    if (!kernel)
        return;
    clp_os_lock(&lock);
    kernel->references += (cl_uint)change;
    bool is_unused = kernel->references == 0;
    if (is_unused)
        remove_watched(kernel);
    clp_os_unlock(&lock);
    if (is_unused)
        free_kernel(kernel);
}
