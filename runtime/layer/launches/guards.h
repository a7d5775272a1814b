/* Decides at each launch whether a tuned copy may stand for its kernel.
 *
 * A copy is right only for launches that pass its guard, which may ask for certain sizes, certain
 * values of arguments, and buffers that are aligned or do not overlap. This runs at every launch of
 * a tuned kernel, so it allocates nothing and takes no lock. */
#ifndef CLP_LAYER_GUARDS_H
#define CLP_LAYER_GUARDS_H

#include "layer/launches/enqueue.h"
#include "layer/launches/watching.h"

/* Launches the first copy whose guard holds, and else the application's own kernel. */
cl_int layer_enqueue_guarded(const layer_kernel *kernel, const layer_launch_call *call);
/* Adds the launches of tuned kernels since the last call to the summary. */
void layer_count_guards(void);

#endif
