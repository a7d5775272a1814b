#include "layer/launches/guards.h"

#include "layer/common/device_set.h"
#include "layer/common/summary.h"
#include "layer/launches/argument_calls.h"

#include <stdatomic.h>

/* Launches of tuned kernels that went to a copy, and that did not. */
static atomic_ullong guarded, missed;

static bool overlaps_another(const layer_kernel *kernel, cl_uint index)
{
    const layer_argument *argument = &kernel->arguments[index];
    if (!argument->memory)
        return false;
    for (cl_uint i = 0; i < kernel->argument_count; i++) {
        const layer_argument *other = &kernel->arguments[i];
        if (i != index && other->memory && layer_extents_overlap(&argument->extent, &other->extent))
            return true;
    }
    return false;
}

static bool guard_holds(const clp_copy *copy, const layer_kernel *kernel, const clp_range *range)
{
    if (!clp_copy_fits_range(copy, range))
        return false;
    size_t alignment = layer_alignment_of_buffers(kernel, kernel->result->buffer_alignment);
    if (!clp_copy_fits_alignment(copy, alignment))
        return false;
    for (cl_uint i = 0; i < kernel->argument_count; i++) {
        if (!clp_copy_fits_value(copy, i, clp_buf_span(&kernel->arguments[i].value)))
            return false;
        bool is_written = copy->guard.launch.arguments[i].shape.is_written;
        if (copy->guard.needs_distinct && is_written && overlaps_another(kernel, i))
            return false;
    }
    return true;
}

static const layer_copy *first_copy_for(const layer_kernel *kernel, const clp_range *range)
{
    for (size_t i = 0; i < kernel->copy_count; i++)
        if (guard_holds(kernel->copies[i].tuned, kernel, range))
            return &kernel->copies[i];
    return NULL;
}

/* False if no copy's guard holds, or the driver refuses the copy's launch. */
static bool launch_copy(const layer_kernel *kernel, const layer_launch_call *call)
{
    clp_range range;
    if (!layer_knows_arguments(kernel) || call->is_task || !layer_launch_range(call, &range))
        return false;
    const layer_copy *copy = first_copy_for(kernel, &range);
    if (!copy || !layer_has_device(&kernel->result->devices, layer_launch_device(call)))
        return false;

    clp_launch_change_apply(&copy->tuned->change, &range);
    layer_launch_call changed = *call;
    if (copy->handle)
        changed.kernel = copy->handle;
    changed.global = range.global;
    changed.local = range.local[0] ? range.local : NULL;
    if (call->offset)
        changed.offset = range.offset;
    return layer_enqueue_below(&changed) == CL_SUCCESS;
}

cl_int layer_enqueue_guarded(const layer_kernel *kernel, const layer_launch_call *call)
{
    if (!kernel->copy_count)
        return layer_enqueue_below(call);
    if (launch_copy(kernel, call)) {
        atomic_fetch_add_explicit(&guarded, 1, memory_order_relaxed);
        return CL_SUCCESS;
    }
    /* This runs after a copy was refused too, so that the application gets its own call's error. */
    cl_int error = layer_enqueue_below(call);
    if (!error)
        atomic_fetch_add_explicit(&missed, 1, memory_order_relaxed);
    return error;
}

void layer_count_guards(void)
{
    layer_count_launches("guarded", atomic_exchange(&guarded, 0));
    layer_count_launches("unguarded", atomic_exchange(&missed, 0));
}
