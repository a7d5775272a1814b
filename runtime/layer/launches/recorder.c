/* One lock guards the state here, and all of history.c and keeping.c. A driver may run the
 * application's callbacks inside any call, and those may launch kernels or release programs. So the
 * lock is never held while a command is enqueued or an event is touched. */
#include "layer/launches/recorder.h"

#include "layer/common/settings.h"
#include "layer/launches/guards.h"
#include "layer/launches/keeping.h"
#include "layer/launches/snapshot.h"
#include "os/os.h"

#include <stdatomic.h>
#include <stdlib.h>

enum { LEAST_LAUNCHES_BETWEEN_COLLECTIONS = 64 };
#define SECONDS_BETWEEN_SAVES 1.0
#define SECONDS_BETWEEN_POLLS 1e-3
#define LONGEST_WAIT_SECONDS 2.0

typedef struct pending_launch {
    struct pending_launch *next;
    cl_event event; /* NULL where the launch was refused, and only its snapshot is under way */
    layer_history *history;
    uint64_t ordinal; /* among the history's launches, from 1 */
    double work_items;
    layer_snapshot *snapshot; /* or NULL */
    bool is_sampled;          /* the reads of all of the snapshot's memory were enqueued */
} pending_launch;

static clp_mutex lock;
static pending_launch *pending, **pending_end = &pending; /* the oldest first */
static size_t launches_until_collection;
static uint64_t snapshot_bytes; /* of all pending launches */
static double last_save;
static bool has_news;        /* a launch has ended since the last save */
static atomic_bool is_stuck; /* a wait for room was in vain, and no snapshot has ended since */

/* Sleeps a little. False once the wait that began at `start` has lasted too long. */
static bool keep_waiting(double start)
{
    clp_os_sleep(SECONDS_BETWEEN_POLLS);
    return clp_os_seconds() < start + LONGEST_WAIT_SECONDS;
}

/* CL_COMPLETE, or a negative error, or a positive number while the command is under way. */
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

static bool is_being_filled(const layer_snapshot *snapshot)
{
    const cl_event *events = layer_snapshot_events(snapshot);
    for (cl_uint i = 0; i < layer_snapshot_event_count(snapshot); i++)
        if (status_of(events[i]) > CL_COMPLETE)
            return true;
    return false;
}

/* The caller holds the lock. */
static void keep_snapshot(const pending_launch *launch, uint64_t nanoseconds)
{
    clp_sample sample = {.ordinal = launch->ordinal};
    clp_launch_copy(&launch->snapshot->launch, &sample.launch);
    if (!sample.launch.failed)
        layer_keep(launch->history, &sample, nanoseconds);
    clp_launch_free(&sample.launch);
    last_save = 0; /* so that the next launch writes the index */
}

/* Notes a launch that has ended, whether it ran or failed. */
static void note_ended(const pending_launch *launch, bool has_run)
{
    uint64_t nanoseconds = has_run ? nanoseconds_of(launch->event) : 0;
    clp_os_lock(&lock);
    if (launch->is_sampled && has_run)
        keep_snapshot(launch, nanoseconds);
    if (launch->snapshot && launch->snapshot->bytes) {
        CLP_ASSERT(snapshot_bytes >= launch->snapshot->bytes);
        snapshot_bytes -= launch->snapshot->bytes;
        is_stuck = false;
    }
    if (launch->event)
        layer_history_add_time(launch->history, launch->ordinal, launch->work_items, nanoseconds);
    has_news = true;
    clp_os_unlock(&lock);
}

/* Notes the launch and frees it. False while it is under way. */
static bool finish(pending_launch *launch)
{
    cl_int status = CL_INVALID_EVENT;
    if (launch->event)
        status = status_of(launch->event);
    if (status > CL_COMPLETE)
        return false;
    /* A launch that ran has waited for its snapshot, but one that failed may not have. */
    bool has_run = status == CL_COMPLETE;
    if (!has_run && launch->snapshot && is_being_filled(launch->snapshot))
        return false;
    note_ended(launch, has_run);
    if (launch->event)
        clp_cl->clReleaseEvent(launch->event);
    if (launch->snapshot)
        layer_snapshot_free(launch->snapshot);
    free(launch->snapshot);
    free(launch);
    return true;
}

/* Finishes the pending launches that have ended. It takes the whole list, goes through it without
 * the lock, and puts back the rest before any that were added meanwhile. */
static void collect(void)
{
    clp_os_lock(&lock);
    pending_launch *taken = pending;
    pending = NULL;
    pending_end = &pending;
    clp_os_unlock(&lock);

    size_t left = 0;
    pending_launch **link = &taken;
    while (*link) {
        pending_launch *next = (*link)->next;
        if (finish(*link)) {
            *link = next;
        } else {
            link = &(*link)->next;
            left++;
        }
    }

    clp_os_lock(&lock);
    if (left && !pending)
        pending_end = link;
    *link = pending;
    pending = taken;
    /* The next collection comes when the list has doubled, so a long queue costs linear time. */
    launches_until_collection = left + LEAST_LAUNCHES_BETWEEN_COLLECTIONS;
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

/* This runs at exit too. The lock never comes free if a signal's handler has called exit in the
 * thread that holds it, so the save is given up unless the lock is seen to be free. */
void layer_save_recording(void)
{
    double start = clp_os_seconds();
    while (!clp_os_try_lock(&lock))
        if (!keep_waiting(start))
            return;
    clp_os_unlock(&lock);
    save();
}

/* Snapshots under way take no more memory than the recording may take of the disk, so a new one may
 * have to wait until others end. The wait has a limit, since they may depend on this very thread:
 * on a user event that it has yet to set, a queue that it has yet to flush, or the return of the
 * callback that it is in. */
static bool reserve_room(cl_command_queue queue, size_t bytes)
{
    uint64_t limit = layer_settings_get()->record_limit;
    if (bytes > limit)
        return false;
    double start = clp_os_seconds();
    for (;;) {
        collect();
        clp_os_lock(&lock);
        bool has_room = snapshot_bytes + bytes <= limit;
        if (has_room)
            snapshot_bytes += bytes;
        bool gives_up = is_stuck;
        clp_os_unlock(&lock);
        if (has_room || gives_up)
            return has_room;
        clp_cl->clFlush(queue); /* a driver may hold back what is waited for */
        if (!keep_waiting(start))
            is_stuck = true; /* the next round is the last */
    }
}

/* Returns NULL, or why the launch cannot be kept. */
static const char *plan_and_reserve(const layer_kernel *kernel, const layer_launch_call *call,
                                    const clp_range *range, layer_snapshot *snapshot)
{
    const char *why_unkept = layer_snapshot_plan(kernel, range, snapshot);
    if (why_unkept)
        return why_unkept;
    for (size_t i = 0; i < snapshot->launch.block_count; i++)
        if (snapshot->launch.blocks[i].data.size > CLP_MAX_FILE_SIZE)
            return "a buffer is larger than 1 GiB";
    if (!reserve_room(call->queue, snapshot->bytes))
        return LAYER_NO_ROOM;
    return NULL;
}

/* Returns NULL, or why the launch cannot be kept. */
static const char *take_snapshot(const layer_kernel *kernel, const layer_launch_call *call,
                                 const clp_range *range, pending_launch *launch)
{
    launch->snapshot = clp_zalloc(1, sizeof *launch->snapshot);
    if (!launch->snapshot)
        return "memory ran out";
    const char *why_unkept = plan_and_reserve(kernel, call, range, launch->snapshot);
    if (why_unkept) {
        launch->snapshot->bytes = 0; /* no room was reserved, so none is to be given back */
        return why_unkept;
    }
    launch->is_sampled = layer_snapshot_start(kernel, call, launch->snapshot);
    return launch->is_sampled ? NULL : "its memory could not be read";
}

/* Enqueues the launch with an event of the recorder's, which the application shares if it asked for
 * one. The launch waits for the snapshot's reads, which wait for all that it was to wait for. */
static cl_int enqueue_timed(const layer_kernel *kernel, const layer_launch_call *call,
                            pending_launch *launch)
{
    layer_launch_call timed = *call;
    timed.event = &launch->event;
    if (launch->snapshot && layer_snapshot_event_count(launch->snapshot)) {
        timed.wait_count = layer_snapshot_event_count(launch->snapshot);
        timed.waits = layer_snapshot_events(launch->snapshot);
    }
    cl_int error = layer_enqueue_guarded(kernel, &timed);
    if (error) {
        launch->event = NULL;
    } else if (call->event) {
        *call->event = launch->event;
        clp_cl->clRetainEvent(launch->event);
    }
    return error;
}

/* Hands the launch over to the list, and saves or collects if it is time for that. */
static void add_pending(const layer_kernel *kernel, const clp_range *range, pending_launch *launch,
                        const char *why_unkept)
{
    clp_recorded *recorded = &launch->history->recorded;
    clp_os_lock(&lock);
    if (why_unkept && !recorded->why_unkept.size)
        clp_buf_puts(&recorded->why_unkept, why_unkept);
    if (launch->event)
        layer_history_note(launch->history, kernel, range);
    launch->ordinal = recorded->tally.count;
    CLP_ASSERT(!*pending_end);
    *pending_end = launch;
    pending_end = &launch->next;
    bool saves = clp_os_seconds() > last_save + SECONDS_BETWEEN_SAVES;
    bool collects = launches_until_collection == 0;
    if (collects) /* no other launch is to start a collection, until this one's has ended */
        launches_until_collection = SIZE_MAX;
    else
        launches_until_collection--;
    clp_os_unlock(&lock);
    if (saves)
        save();
    else if (collects)
        collect();
}

/* A launch that cannot be recorded is still made. */
cl_int layer_enqueue_recorded(layer_kernel *kernel, const layer_launch_call *call)
{
    clp_range range;
    cl_device_id device = layer_launch_device(call);
    if (!device || !layer_launch_range(call, &range))
        return layer_enqueue_guarded(kernel, call);

    bool wants_sample = false;
    clp_os_lock(&lock);
    layer_history *history = layer_history_of(kernel, device);
    if (history && !kernel->why_unkept)
        wants_sample = layer_history_choose_sample(history, &range);
    clp_os_unlock(&lock);
    if (!history)
        return layer_enqueue_guarded(kernel, call);

    pending_launch *launch = clp_zalloc(1, sizeof *launch);
    if (!launch)
        return layer_enqueue_guarded(kernel, call);
    *launch = (pending_launch){.history = history, .work_items = clp_range_items(&range)};
    const char *why_unkept = NULL;
    if (wants_sample)
        why_unkept = take_snapshot(kernel, call, &range, launch);
    cl_int error = enqueue_timed(kernel, call, launch);
    add_pending(kernel, &range, launch, why_unkept);
    return error;
}
