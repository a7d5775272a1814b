/* The calls that launch a kernel. With nothing to record or to serve, they are the driver's own. */
#include "layer/launches/launches.h"

static bool records;

static cl_int enqueue(const layer_call *call)
{
    layer_kernel *k = layer_watched(call->kernel);
    if (!k)
        return layer_enqueue_plainly(call);
    return records ? layer_enqueue_recorded(k, call) : layer_enqueue(k, call);
}

static cl_int enqueue_range(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                            const size_t *offset, const size_t *global, const size_t *local,
                            cl_uint wait_count, const cl_event *waits, cl_event *event)
{
    return enqueue(&(layer_call){queue, kernel, dimensions, offset, global, local, wait_count,
                                 waits, event, false});
}

static cl_int enqueue_task(cl_command_queue queue, cl_kernel kernel, cl_uint wait_count,
                           const cl_event *waits, cl_event *event)
{
    static const size_t one = 1;
    return enqueue(
        &(layer_call){queue, kernel, 1, NULL, &one, &one, wait_count, waits, event, true});
}

void layer_add_launches(cl_icd_dispatch *table)
{
    const layer_settings *settings = layer_settings_get();
    records = settings->record;
    if (!records && !settings->tuned.count)
        return;
    table->clEnqueueNDRangeKernel = enqueue_range;
    table->clEnqueueTask = enqueue_task;
    layer_add_watching(table);
    if (records)
        layer_add_recording(table);
}

void layer_report_launches(void)
{
    layer_count_guards();
    if (records)
        layer_save_recording();
}
