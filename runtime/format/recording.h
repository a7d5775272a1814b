/* What `clpipe exec --record` keeps of one process: for each kernel, the time of all its launches,
 * and a few sample launches with their arguments. The layer writes this, and the command's `run`
 * and `tune` read it. docs/formats.md has the layout. */
#ifndef CLP_RECORDING_H
#define CLP_RECORDING_H

#include "format/launch.h"

/* A process keeps at most so many launches of each kernel. */
enum { CLP_MOST_SAMPLES = 4 };

/* Each process has a folder, which holds this index and a file for each block. */
#define CLP_RUN_FOLDER "run"
#define CLP_RUN_INDEX "launches"
#define CLP_BLOCK_ENDING ".data"
/* The default for the bytes of all blocks. */
#define CLP_RECORD_LIMIT ((uint64_t)1 << 30)

typedef struct {
    uint64_t count, nanoseconds;
} clp_tally;

typedef struct {
    clp_launch launch;
    clp_tally tally;  /* of the launches that it stands for */
    uint64_t ordinal; /* among its kernel's launches, from 1 */
} clp_sample;

/* One kernel of one program on one device. */
typedef struct {
    clp_buf name;
    clp_buf program;             /* as captured, or empty */
    clp_buf device, device_name; /* the first is a digest of its identity */
    clp_buf why_unkept;          /* why a launch could not be kept */
    clp_tally tally;
    clp_sample *samples;
    size_t count, capacity;
} clp_recorded;

typedef struct {
    clp_recorded *kernels;
    size_t count, capacity;
} clp_recording;

/* Begin on an empty buffer, add each kernel, and end with clp_records_end. */
void clp_recording_begin(clp_buf *out);
void clp_recording_add(clp_buf *out, const clp_recorded *kernel);
/* Appends the index's kernels. Free the recording even after failure. */
bool clp_recording_read(clp_span index, clp_recording *recording, clp_buf *error);

/* Takes what `sample` owns. False when memory ran out. */
bool clp_recorded_add(clp_recorded *kernel, clp_sample *sample);
void clp_recorded_free(clp_recorded *kernel);
void clp_recording_free(clp_recording *recording);

#endif
