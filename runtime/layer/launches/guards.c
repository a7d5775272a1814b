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
    for (cl_uint i = 0; i < kernel->argument_count; i++) {
        if (!clp_copy_fits_value(copy, i, clp_buf_span(&kernel->arguments[i].value)))
            return false;
        bool is_written = copy->guard.launch.arguments[i].shape.is_written;
        if (copy->guard.needs_distinct && is_written && overlaps_another(kernel, i))
            return false;
    }
    return true;
}

/* False if no copy's guard holds, or the driver refuses the copy's launch. */
static bool launch_copy(const layer_kernel *kernel, const layer_launch_call *call)
{
    clp_range range;
    if (!layer_knows_arguments(kernel) || call->is_task || !layer_launch_range(call, &range))
        return false;
    const clp_copy *copy = kernel->result->tuned.copies;
    if (!guard_holds(copy, kernel, &range))
        return false;
    if (!layer_has_device(&kernel->result->devices, layer_launch_device(call)))
        return false;

    layer_launch_call changed = *call;
    if (kernel->copy_handle)
        changed.kernel = kernel->copy_handle;
    if (copy->change.group[0])
        changed.local = copy->change.group;
    return layer_enqueue_below(&changed) == CL_SUCCESS;
}

cl_int layer_enqueue_guarded(const layer_kernel *kernel, const layer_launch_call *call)
{
    if (!kernel->result)
        return layer_enqueue_below(call);
    if (launch_copy(kernel, call)) {
        atomic_fetch_add_explicit(&guarded, 1, memory_order_relaxed);
        return CL_SUCCESS;
    }
    /* So any error that the application gets is that of its own call. */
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
