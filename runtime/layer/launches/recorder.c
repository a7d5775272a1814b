/* Times every launch by its event, and collects the results of those that have ended. A driver may
 * run the application's callbacks inside any call, and those may launch kernels or release
 * programs. So the lock is never held while a command is enqueued or an event is touched. */
#include "layer/launches/launches.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum { LEAST_BATCH = 64, MOST_PROPERTIES = 32 };
#define SECONDS_BETWEEN_SAVES 1.0
#define LONGEST_WAIT_SECONDS 2.0

typedef struct pending_launch {
    struct pending_launch *next;
    cl_event event; /* NULL where the launch was refused, and only its snapshot is under way */
    layer_history *history;
    uint64_t ordinal;
    double items;
    layer_snapshot *snapshot; /* or NULL */
    bool is_sampled;          /* the snapshot is whole */
} pending_launch;

static clp_mutex lock;
static pending_launch *pending, **pending_end = &pending; /* the oldest first */
static size_t until_collection;
static uint64_t snapshot_bytes;
static double last_save;
static bool has_news;
static atomic_bool is_stuck; /* a wait for room was in vain, and no snapshot has ended since */

/* Sleeps a little. False once the wait that began at `start` has lasted too long. */
static bool keep_waiting(double start)
{
    clp_os_sleep(1e-3);
    return clp_os_seconds() < start + LONGEST_WAIT_SECONDS;
}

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

static void keep_snapshot(const pending_launch *p, uint64_t nanoseconds)
{
    clp_sample sample = {.ordinal = p->ordinal};
    clp_launch_copy(&p->snapshot->launch, &sample.launch);
    if (!sample.launch.failed)
        layer_keep(p->history, &sample, nanoseconds);
    clp_launch_free(&sample.launch);
    last_save = 0;
}

/* Counts the launch and frees it. False while it is under way. */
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
    clp_os_lock(&lock);
    if (p->is_sampled && status == CL_COMPLETE)
        keep_snapshot(p, nanoseconds);
    if (p->snapshot && p->snapshot->bytes) {
        snapshot_bytes -= p->snapshot->bytes;
        is_stuck = false;
    }
    if (p->event)
        layer_history_add_time(p->history, p->ordinal, p->items, nanoseconds);
    has_news = true;
    clp_os_unlock(&lock);
    if (p->event)
        clp_cl->clReleaseEvent(p->event);
    if (p->snapshot)
        layer_snapshot_free(p->snapshot);
    free(p->snapshot);
    free(p);
    return true;
}

/* The next comes when the list has doubled, so that a long queue costs linear time. */
static void collect(void)
{
    clp_os_lock(&lock);
    pending_launch *taken = pending, **end = &taken;
    *(pending_end = &pending) = NULL;
    clp_os_unlock(&lock);
    size_t left = 0;
    while (*end) {
        pending_launch *next = (*end)->next;
        if (finish(*end)) {
            *end = next;
        } else {
            end = &(*end)->next;
            left++;
        }
    }
    clp_os_lock(&lock);
    if (left && !pending)
        pending_end = end;
    *end = pending;
    pending = taken;
    until_collection = left + LEAST_BATCH;
    clp_os_unlock(&lock);
}

static void save(void)
{
    collect();
    clp_os_lock(&lock);
    if (has_news)
        layer_write_index();
    has_news = false;
    last_save = clp_os_seconds();
    clp_os_unlock(&lock);
}

/* The lock never comes free if a signal's handler calls exit in the thread that holds it. */
void layer_save_recording(void)
{
    for (double start = clp_os_seconds(); !clp_os_try_lock(&lock);)
        if (!keep_waiting(start))
            return;
    clp_os_unlock(&lock);
    save();
}

/* Snapshots under way take no more memory than the recording may take of the disk. The wait has a
 * limit, since they may depend on this very thread: on a user event that it has yet to set, a queue
 * that it has yet to flush, or the return of the callback that it is in. */
static bool reserve_room(cl_command_queue queue, size_t bytes)
{
    uint64_t limit = layer_settings_get()->record_limit;
    bool has_room = false, may_wait = bytes <= limit;
    for (double start = clp_os_seconds(); !has_room && may_wait;) {
        collect();
        clp_os_lock(&lock);
        has_room = snapshot_bytes + bytes <= limit;
        snapshot_bytes += has_room ? bytes : 0;
        may_wait = !is_stuck;
        clp_os_unlock(&lock);
        if (!has_room && may_wait)
            clp_cl->clFlush(queue); /* a driver may hold back what is waited for */
        if (!has_room && may_wait && !keep_waiting(start))
            is_stuck = true;
    }
    return has_room;
}

/* Returns NULL, or why the launch cannot be kept. */
static const char *take_snapshot(const layer_kernel *k, const layer_call *call,
                                 const clp_range *range, pending_launch *p)
{
    layer_snapshot *s = p->snapshot = clp_zalloc(1, sizeof *s);
    if (!s)
        return "memory ran out";
    const char *why = layer_snapshot_plan(k, range, s);
    for (size_t i = 0; !why && i < s->launch.block_count; i++)
        if (s->launch.blocks[i].data.size > CLP_MAX_FILE_SIZE)
            why = "a buffer is larger than 1 GiB";
    if (!why && !reserve_room(call->queue, s->bytes))
        why = LAYER_NO_ROOM;
    if (why)
        s->bytes = 0;
    else if (!(p->is_sampled = layer_snapshot_start(k, call, s)))
        why = "its memory could not be read";
    return why;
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

static void add_pending(const layer_kernel *k, const clp_range *range, pending_launch *p,
                        const char *why_unkept)
{
    clp_recorded *recorded = &p->history->recorded;
    clp_os_lock(&lock);
    if (why_unkept && !recorded->why_unkept.size)
        clp_buf_puts(&recorded->why_unkept, why_unkept);
    if (p->event)
        layer_history_note(p->history, k, range);
    p->ordinal = recorded->tally.count;
    *pending_end = p;
    pending_end = &p->next;
    bool saves = clp_os_seconds() > last_save + SECONDS_BETWEEN_SAVES;
    bool collects = !until_collection--;
    clp_os_unlock(&lock);
    if (saves)
        save();
    else if (collects)
        collect();
}

cl_int layer_enqueue_recorded(layer_kernel *k, const layer_call *call)
{
    clp_range range;
    cl_device_id device = layer_queue_device(call->queue);
    if (!device || !clp_range_of(call->dimensions, call->offset, call->global, call->local, &range))
        return layer_enqueue(k, call);
    clp_os_lock(&lock);
    layer_history *history = layer_history_of(k, device);
    bool is_wanted = history && !k->why_unkept && layer_history_wants_sample(history, &range);
    clp_os_unlock(&lock);
    pending_launch *p = history ? clp_zalloc(1, sizeof *p) : NULL;
    if (!p)
        return layer_enqueue(k, call);
    *p = (pending_launch){.history = history, .items = clp_range_items(&range)};
    const char *why_unkept = is_wanted ? take_snapshot(k, call, &range, p) : NULL;
    cl_int error = launch(k, *call, p);
    add_pending(k, &range, p, why_unkept);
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

void layer_add_recording(cl_icd_dispatch *table)
{
    table->clCreateCommandQueue = create_queue;
    table->clCreateCommandQueueWithProperties = create_queue_with;
}
