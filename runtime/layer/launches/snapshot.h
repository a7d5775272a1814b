/* Takes a launch's arguments and memory as they are just before it runs, so that it can be
 * replayed.
 *
 * There are two steps. The plan, in snapshot_plan.c, describes the arguments and lays out *blocks*
 * of the host's memory for them, so that arguments which overlap in the application overlap in the
 * replay too. The start, in snapshot.c, enqueues the reads that fill the blocks. Nothing here
 * waits, since the launch may depend on an event that the application has yet to set. */
#ifndef CLP_LAYER_SNAPSHOT_H
#define CLP_LAYER_SNAPSHOT_H

#include "layer/launches/enqueue.h"
#include "layer/launches/watching.h"

typedef struct {
    clp_launch launch; /* its blocks borrow from `contents` */
    clp_buf *contents; /* one for each block */
    size_t bytes;      /* of all blocks */
    clp_buf events;    /* the cl_event of each command that was enqueued to fill them */
} layer_snapshot;

/* Sets the snapshot's `launch` and `bytes`. Returns NULL, or why the launch cannot be kept. */
const char *layer_snapshot_plan(const layer_kernel *kernel, const clp_range *range,
                                layer_snapshot *snapshot);
/* Enqueues the reads on the call's queue, after the events that the call waits for. Even after
 * failure, the snapshot must stay until its events have ended. */
bool layer_snapshot_start(const layer_kernel *kernel, const layer_launch_call *call,
                          layer_snapshot *snapshot);
void layer_snapshot_free(layer_snapshot *snapshot);

static inline const cl_event *layer_snapshot_events(const layer_snapshot *snapshot)
{
    return (const cl_event *)(const void *)snapshot->events.data;
}

static inline cl_uint layer_snapshot_event_count(const layer_snapshot *snapshot)
{
    return (cl_uint)(snapshot->events.size / sizeof(cl_event));
}

#endif
