/* Times every launch by its event, and collects the results of those that have ended. */
#include "layer/launches/launches.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum { LEAST_BATCH = 64, MOST_PROPERTIES = 32 };
#define SECONDS_BETWEEN_SAVES 1.0

typedef struct {
    cl_event event; /* NULL where the launch was refused, and only its snapshot is under way */
    layer_history *history;
    uint64_t ordinal;
    double items;
    layer_snapshot *snapshot; /* or NULL */
    bool is_sampled;          /* the snapshot is whole */
} pending_launch;

static clp_mutex lock;
static pending_launch *pending;
static size_t pending_count, pending_capacity, next_collection;
static uint64_t snapshot_bytes;
static double last_save;
static bool has_news;
static atomic_bool has_user_events;

static cl_int status_of(cl_event event)
{
    cl_int status = CL_INVALID_EVENT;
    clp_cl->clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL);
    return status;
}

static uint64_t nanoseconds_of(cl_event event)
{
    cl_ulong start = 0, end = 0;
    clp_cl->clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_START, sizeof start, &start, NULL);
    clp_cl->clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof end, &end, NULL);
    return end > start ? end - start : 0;
}

static const cl_event *events_of(const layer_snapshot *s, cl_uint *count)
{
    *count = s ? (cl_uint)(s->events.size / sizeof(cl_event)) : 0;
    return *count ? (const cl_event *)(void *)s->events.data : NULL;
}

static void finish_snapshot(pending_launch *p, uint64_t nanoseconds)
{
    clp_sample sample = {.ordinal = p->ordinal};
    if (p->is_sampled) {
        clp_launch_copy(&p->snapshot->launch, &sample.launch);
        if (!sample.launch.failed)
            layer_keep(p->history, &sample, nanoseconds);
        last_save = 0;
    }
    clp_launch_free(&sample.launch);
    snapshot_bytes -= p->snapshot->bytes;
    layer_snapshot_free(p->snapshot);
    free(p->snapshot);
}

/* False while it is under way. */
static bool finish(pending_launch *p)
{
    cl_uint count;
    const cl_event *copies = events_of(p->snapshot, &count);
    cl_int status = p->event ? status_of(p->event) : CL_INVALID_EVENT;
    for (cl_uint i = 0; status < CL_COMPLETE && i < count; i++)
        if (status_of(copies[i]) > CL_COMPLETE)
            return false;
    if (status > CL_COMPLETE)
        return false;
    uint64_t nanoseconds = status == CL_COMPLETE ? nanoseconds_of(p->event) : 0;
    p->is_sampled &= status == CL_COMPLETE;
    if (p->snapshot)
        finish_snapshot(p, nanoseconds);
    if (p->event) {
        layer_history_add_time(p->history, p->ordinal, p->items, nanoseconds);
        clp_cl->clReleaseEvent(p->event);
    }
    return true;
}

/* The next comes when the list has doubled, so that a long queue costs linear time. */
static void collect(void)
{
    size_t left = 0;
    for (size_t i = 0; i < pending_count; i++)
        if (!finish(&pending[i]))
            pending[left++] = pending[i];
    has_news |= left < pending_count;
    pending_count = left;
    next_collection = 2 * left + LEAST_BATCH;
}

static void save(void)
{
    collect();
    if (has_news)
        layer_write_index();
    has_news = false;
    last_save = clp_os_seconds();
}

void layer_save_recording(void)
{
    clp_os_lock(&lock);
    save();
    clp_os_unlock(&lock);
}

/* Snapshots under way take no more memory than the recording may take of the disk. Waiting for them
 * is safe only while no event depends on the application. The lock is let go meanwhile, since an
 * event's callback may launch a kernel. */
static bool make_room(size_t bytes)
{
    uint64_t limit = layer_settings_get()->record_limit;
    for (collect(); bytes <= limit && snapshot_bytes + bytes > limit && !has_user_events;
         collect()) {
        size_t i = 0;
        while (i < pending_count && !(pending[i].snapshot && pending[i].event))
            i++;
        if (i == pending_count)
            break;
        cl_event event = pending[i].event;
        clp_cl->clRetainEvent(event);
        clp_os_unlock(&lock);
        cl_int error = clp_cl->clWaitForEvents(1, &event);
        clp_cl->clReleaseEvent(event);
        clp_os_lock(&lock);
        if (error)
            break;
    }
    return snapshot_bytes + bytes <= limit;
}

static void take_snapshot(const layer_kernel *k, const layer_call *call, const clp_range *range,
                          pending_launch *p)
{
    layer_snapshot *s = clp_zalloc(1, sizeof *s);
    if (!s)
        return;
    const char *why = layer_snapshot_plan(k, range, s);
    for (size_t i = 0; !why && i < s->launch.block_count; i++)
        if (s->launch.blocks[i].data.size > CLP_MAX_FILE_SIZE)
            why = "a buffer is larger than 1 GiB";
    if (!why && !make_room(s->bytes))
        why = "there was no room for it; raise --record-limit";
    if (why)
        s->bytes = 0;
    else if (!(p->is_sampled = layer_snapshot_start(k, call, s)))
        why = "its memory could not be read";
    if (why && !p->history->recorded.why_unkept.size)
        clp_buf_puts(&p->history->recorded.why_unkept, why);
    snapshot_bytes += s->bytes;
    p->snapshot = s;
}

/* The launch waits for the copies, which wait for all that it was to wait for. */
static cl_int launch(const layer_kernel *k, layer_call call, pending_launch *p)
{
    cl_event *wanted = call.event;
    cl_uint count;
    const cl_event *copies = events_of(p->snapshot, &count);
    if (count) {
        call.wait_count = count;
        call.waits = copies;
    }
    call.event = &p->event;
    cl_int error = layer_enqueue(k, &call);
    if (error)
        p->event = NULL;
    else if (wanted)
        clp_cl->clRetainEvent(*wanted = p->event);
    return error;
}

static void add_pending(const pending_launch *p)
{
    /* Without room, the snapshot's memory must stay for good. */
    if ((p->event || p->snapshot) &&
        clp_reserve(&pending, &pending_capacity, pending_count + 1, sizeof *p))
        pending[pending_count++] = *p;
    if (clp_os_seconds() > last_save + SECONDS_BETWEEN_SAVES)
        save();
    else if (pending_count >= next_collection)
        collect();
}

cl_int layer_enqueue_recorded(layer_kernel *k, const layer_call *call)
{
    clp_range range;
    cl_device_id device = layer_queue_device(call->queue);
    if (!device || !clp_range_of(call->dimensions, call->offset, call->global, call->local, &range))
        return layer_enqueue(k, call);
    clp_os_lock(&lock);
    pending_launch p = {.history = layer_history_of(k, device), .items = clp_range_items(&range)};
    if (p.history && !k->why_unkept && layer_history_wants_sample(p.history, &range))
        take_snapshot(k, call, &range, &p);
    clp_os_unlock(&lock);
    if (!p.history)
        return layer_enqueue(k, call);
    cl_int error = launch(k, *call, &p);
    clp_os_lock(&lock);
    if (!error)
        layer_history_note(p.history, k, &range);
    p.ordinal = p.history->recorded.tally.count;
    add_pending(&p);
    clp_os_unlock(&lock);
    return error;
}

static cl_command_queue create_queue(cl_context context, cl_device_id device,
                                     cl_command_queue_properties properties, cl_int *err)
{
    return clp_cl->clCreateCommandQueue(context, device, properties | CL_QUEUE_PROFILING_ENABLE,
                                        err);
}

static cl_command_queue create_queue_with(cl_context context, cl_device_id device,
                                          const cl_queue_properties *given, cl_int *err)
{
    cl_queue_properties all[MOST_PROPERTIES + 3] = {CL_QUEUE_PROPERTIES, CL_QUEUE_PROFILING_ENABLE};
    size_t count = 2;
    for (const cl_queue_properties *at = given; at && *at; at += 2) {
        if (count > MOST_PROPERTIES || (*at == CL_QUEUE_PROPERTIES && at[1] & CL_QUEUE_ON_DEVICE))
            return clp_cl->clCreateCommandQueueWithProperties(context, device, given, err);
        if (*at == CL_QUEUE_PROPERTIES) {
            all[1] |= at[1];
        } else {
            all[count++] = at[0];
            all[count++] = at[1];
        }
    }
    return clp_cl->clCreateCommandQueueWithProperties(context, device, all, err);
}

static cl_event create_user_event(cl_context context, cl_int *err)
{
    has_user_events = true;
    return clp_cl->clCreateUserEvent(context, err);
}

void layer_add_recording(cl_icd_dispatch *table)
{
    table->clCreateCommandQueue = create_queue;
    table->clCreateCommandQueueWithProperties = create_queue_with;
    table->clCreateUserEvent = create_user_event;
}
