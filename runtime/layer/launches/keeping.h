/* Writes the recording, and decides which samples stay in it within its limit.
 *
 * Each process has a folder of its own in the recording. That holds an index of its kernels and
 * their samples, and a file for each *block* of memory. A block is named for its contents, so
 * samples with the same data share one file. When the limit is reached, the samples of kernels that
 * took less time give way. These functions run under the recorder's lock. */
#ifndef CLP_LAYER_KEEPING_H
#define CLP_LAYER_KEEPING_H

#include "layer/launches/history.h"

/* Why a launch is not kept, whether memory or the disk is at the limit. */
#define LAYER_NO_ROOM "there was no room for it; raise --record-limit"

/* If the sample is worth its room, this writes its blocks and moves it to the history. The launch
 * took `nanoseconds`, which the history does not count yet. Free `sample->launch` in any case. */
void layer_keep(layer_history *history, clp_sample *sample, uint64_t nanoseconds);
/* Writes the index anew, from all histories. */
void layer_write_index(void);

#endif
