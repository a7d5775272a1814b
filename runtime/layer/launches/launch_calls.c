#include "layer/launches/launch_calls.h"

#include "layer/common/settings.h"
#include "layer/launches/argument_calls.h"
#include "layer/launches/guards.h"
#include "layer/launches/profiling.h"
#include "layer/launches/recorder.h"

/* This repeats a setting, since reading the settings takes a lock. */
static bool records;

static cl_int enqueue(const layer_launch_call *call)
{
    layer_kernel *kernel = layer_watched(call->kernel);
    if (!kernel)
        return layer_enqueue_below(call);
    if (records)
        return layer_enqueue_recorded(kernel, call);
    return layer_enqueue_guarded(kernel, call);
}

static cl_int enqueue_range(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                            const size_t *offset, const size_t *global, const size_t *local,
                            cl_uint wait_count, const cl_event *waits, cl_event *event)
{
    layer_launch_call call = {.queue = queue,
                              .kernel = kernel,
                              .dimensions = dimensions,
                              .offset = offset,
                              .global = global,
                              .local = local,
                              .wait_count = wait_count,
                              .waits = waits,
                              .event = event};
    return enqueue(&call);
}

static cl_int enqueue_task(cl_command_queue queue, cl_kernel kernel, cl_uint wait_count,
                           const cl_event *waits, cl_event *event)
{
    static const size_t one = 1;
    layer_launch_call call = {.queue = queue,
                              .kernel = kernel,
                              .dimensions = 1,
                              .global = &one,
                              .local = &one,
                              .wait_count = wait_count,
                              .waits = waits,
                              .event = event,
                              .is_task = true};
    return enqueue(&call);
}

void layer_add_launch_calls(cl_icd_dispatch *table)
{
    const layer_settings *settings = layer_settings_get();
    records = settings->record != NULL;
    if (!records && !settings->tuned_files.count && !settings->serves)
        return;
    table->clEnqueueNDRangeKernel = enqueue_range;
    table->clEnqueueTask = enqueue_task;
    layer_add_argument_calls(table);
    if (records)
        layer_add_profiling(table);
}

void layer_report_launches(void)
{
    layer_count_guards();
    if (records)
        layer_save_recording();
}
