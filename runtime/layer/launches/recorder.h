/* Records an application's launches, for `clpipe run` and `clpipe tune` to replay.
 *
 * Every launch is counted in its kernel's history (history.h), and timed by its event. A few are
 * *sampled*: their memory is read into a snapshot (snapshot.h), which may then be kept on the disk
 * (keeping.h). The application does not wait for any of that. Its launches go on a list as
 * *pending*, and later calls collect those that have ended. */
#ifndef CLP_LAYER_RECORDER_H
#define CLP_LAYER_RECORDER_H

#include "layer/launches/enqueue.h"
#include "layer/launches/watching.h"

/* Launches as layer_enqueue_guarded does, and records that. */
cl_int layer_enqueue_recorded(layer_kernel *kernel, const layer_launch_call *call);
/* Writes what has ended by now. */
void layer_save_recording(void);

#endif
