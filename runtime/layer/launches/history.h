/* What the recorder knows of each kernel's launches, and which of them it samples.
 *
 * Only a few launches can be kept with their memory, but the tuner needs to know about all of them:
 * how much time each sample stands for, and which sizes and values were *steady*, that is the same
 * in every launch. All of these functions run under the recorder's lock. */
#ifndef CLP_LAYER_HISTORY_H
#define CLP_LAYER_HISTORY_H

#include "format/recording.h"
#include "layer/launches/watching.h"

/* The launches of one kernel of one program on one device, whichever cl_kernel they came through.
 * It is never freed. */
typedef struct layer_history {
    struct layer_history *next;
    clp_recorded recorded; /* what the recording's index gets */
    cl_device_id device;
    clp_launch first;      /* the first launch, marked with what is steady; it has no blocks */
    clp_buf sampled_sizes; /* the work-items of each launch that was sampled, as doubles */
} layer_history;

/* The list of them all. */
layer_history *layer_histories(void);
/* Makes the history if there is none. NULL when memory runs out. */
layer_history *layer_history_of(layer_kernel *kernel, cl_device_id device);
/* Decides whether the next launch is to be sampled, and remembers that. */
bool layer_history_choose_sample(layer_history *history, const clp_range *range);
/* Counts a launch that the driver has taken, and notes what is no longer steady. */
void layer_history_note(layer_history *history, const layer_kernel *kernel, const clp_range *range);
/* Adds the time of a launch that has ended to its kernel, and to the sample that stands for it. */
void layer_history_add_time(layer_history *history, uint64_t ordinal, double work_items,
                            uint64_t nanoseconds);

#endif
