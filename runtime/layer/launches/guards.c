/* Decides at each launch whether a tuned copy may stand for its kernel. */
#include "layer/launches/launches.h"

#include <stdatomic.h>

static atomic_ullong guarded, missed;

static bool fits_range(const clp_copy *tuned, const layer_call *call)
{
    clp_range range;
    return !call->is_task &&
           clp_range_of(call->dimensions, call->offset, call->global, call->local, &range) &&
           clp_copy_fits_range(tuned, &range);
}

static bool overlaps_another(const layer_kernel *k, const layer_argument *a)
{
    for (const layer_argument *b = k->arguments; b < k->arguments + k->count; b++)
        if (b != a && b->memory && layer_extents_overlap(&a->extent, &b->extent))
            return true;
    return false;
}

static bool fits_arguments(const clp_copy *tuned, const layer_kernel *k)
{
    for (cl_uint i = 0; i < k->count; i++) {
        const clp_launch_argument *wanted = &tuned->guard.launch.arguments[i];
        const layer_argument *a = &k->arguments[i];
        if (!clp_copy_fits_value(tuned, i, clp_buf_span(&a->value)))
            return false;
        if (tuned->guard.needs_distinct && wanted->shape.is_written && a->memory &&
            overlaps_another(k, a))
            return false;
    }
    return true;
}

cl_int layer_enqueue_plainly(const layer_call *c)
{
    return c->is_task
               ? clp_cl->clEnqueueTask(c->queue, c->kernel, c->wait_count, c->waits, c->event)
               : clp_cl->clEnqueueNDRangeKernel(c->queue, c->kernel, c->dimensions, c->offset,
                                                c->global, c->local, c->wait_count, c->waits,
                                                c->event);
}

cl_int layer_enqueue(const layer_kernel *k, const layer_call *call)
{
    if (!k->copy)
        return layer_enqueue_plainly(call);
    const clp_copy *tuned = k->copy->tuned.copies;
    layer_call special = *call;
    special.kernel = k->special ? k->special : k->handle;
    special.local = tuned->change.group[0] ? tuned->change.group : call->local;
    if (layer_knows_arguments(k) && fits_range(tuned, call) && fits_arguments(tuned, k) &&
        layer_has_device(&k->copy->devices, layer_queue_device(call->queue)) &&
        layer_enqueue_plainly(&special) == CL_SUCCESS) {
        atomic_fetch_add_explicit(&guarded, 1, memory_order_relaxed);
        return CL_SUCCESS;
    }
    cl_int error = layer_enqueue_plainly(call);
    atomic_fetch_add_explicit(&missed, !error, memory_order_relaxed);
    return error;
}

void layer_count_guards(void)
{
    layer_count_many("guarded", atomic_exchange(&guarded, 0));
    layer_count_many("unguarded", atomic_exchange(&missed, 0));
}
