/* Launches, which the layer sees only to record them or to serve tuned copies of their kernels. The
 * application's kernel stays the driver's object, and a copy is launched in its place. */
#ifndef CLP_LAUNCHES_H
#define CLP_LAUNCHES_H

#include "format/recording.h"
#include "format/tuned.h"
#include "layer/layer.h"

/* Why a launch is not kept, whether memory or the disk is at the limit. */
#define LAYER_NO_ROOM "there was no room for it; raise --record-limit"

/* The bytes of a buffer or an image. With no root, the range is in the host's memory. */
typedef struct {
    cl_mem root;
    uintptr_t start, end;
} layer_extent;

/* memory.c. False for what is no memory object. */
bool layer_extent_of(cl_mem memory, layer_extent *extent);
bool layer_extents_overlap(const layer_extent *a, const layer_extent *b);
/* What a sub-buffer or an image is made from, or NULL. */
cl_mem layer_parent_of(cl_mem memory);
cl_device_id layer_queue_device(cl_command_queue queue);

struct layer_copy {
    layer_copy *next;
    clp_buf file;
    clp_tuned tuned;    /* it borrows from `file` */
    clp_buf devices;    /* the ids of those that it is for */
    cl_program program; /* NULL where only the group size differs */
};

typedef struct {
    clp_passing passing; /* CLP_BUFFER stands for any memory object */
    bool is_set;         /* by clSetKernelArg */
    size_t size;
    clp_buf value;
    cl_mem memory; /* NULL for a null buffer */
    layer_extent extent;
} layer_argument;

typedef struct layer_history layer_history;

/* A kernel whose arguments the layer follows. */
typedef struct layer_kernel {
    struct layer_kernel *next;
    cl_kernel handle;
    cl_uint references;
    layer_argument *arguments;
    cl_uint count;
    bool has_other_memory; /* from clSetKernelExecInfo */

    const layer_copy *copy; /* or NULL */
    cl_kernel special;      /* of the copy's program; it gets every argument too */

    /* For the recorder. */
    clp_buf name, program;
    const char *why_unkept; /* for all of its launches, or NULL */
    layer_history *history; /* of its last launch, under the recorder's lock */
} layer_kernel;

/* watching.c. NULL for any other kernel, which costs no lock. */
layer_kernel *layer_watched(cl_kernel handle);
/* Whether the layer knows all that the kernel will get. */
bool layer_knows_arguments(const layer_kernel *k);
void layer_add_watching(cl_icd_dispatch *table);

/* What clEnqueueNDRangeKernel or clEnqueueTask was given. */
typedef struct {
    cl_command_queue queue;
    cl_kernel kernel;
    cl_uint dimensions;
    const size_t *offset, *global, *local;
    cl_uint wait_count;
    const cl_event *waits;
    cl_event *event;
    bool is_task;
} layer_call;

/* guards.c. Launches the copy if its guard holds, and else the kernel. */
cl_int layer_enqueue(const layer_kernel *k, const layer_call *call);
cl_int layer_enqueue_plainly(const layer_call *call);
/* Adds the launches since the last call to the summary. */
void layer_count_guards(void);

/* recorder.c. The same as layer_enqueue, timed. */
cl_int layer_enqueue_recorded(layer_kernel *k, const layer_call *call);
void layer_add_recording(cl_icd_dispatch *table);
/* Writes what has ended by now. */
void layer_save_recording(void);

/* A launch with its memory, which the driver copies while the application goes on. */
typedef struct {
    clp_launch launch;
    clp_buf *contents; /* of each block */
    size_t bytes;
    clp_buf events; /* of the copies */
} layer_snapshot;

/* snapshot.c. Describes the launch, and returns NULL or why it cannot be kept. */
const char *layer_snapshot_plan(const layer_kernel *k, const clp_range *range, layer_snapshot *s);
/* Enqueues the copies. Even after failure, the snapshot must stay until its events have ended. */
bool layer_snapshot_start(const layer_kernel *k, const layer_call *call, layer_snapshot *s);
void layer_snapshot_free(layer_snapshot *s);

/* The launches of one kernel on one device. All of it is under the recorder's lock. */
struct layer_history {
    layer_history *next;
    clp_recorded recorded;
    cl_device_id device;
    clp_launch first; /* with what has been steady since; it has no blocks */
    clp_buf sampled;  /* the work-items of each launch that was sampled, as doubles */
};

/* history.c */
layer_history *layer_history_of(layer_kernel *k, cl_device_id device);
/* Counts a launch, and notes what has changed. */
void layer_history_note(layer_history *h, const layer_kernel *k, const clp_range *range);
bool layer_history_wants_sample(layer_history *h, const clp_range *range);
void layer_history_add_time(layer_history *h, uint64_t ordinal, double items, uint64_t nanoseconds);
layer_history *layer_histories(void);

/* keeping.c. Writes the sample's blocks and gives it to its kernel, if it is worth the room. */
void layer_keep(layer_history *h, clp_sample *sample, uint64_t nanoseconds);
void layer_write_index(void);

#endif
