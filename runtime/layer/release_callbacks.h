/* clSetProgramReleaseCallback, for a program that is the layer's own.
 *
 * A rebuild may replace the driver's program that stands for it. So the callbacks go to an empty
 * program of the driver's, the `callback_holder`, which is released only with the application's.
 * The driver thus decides whether it has such callbacks, and in which order it calls them. */
#ifndef CLP_LAYER_RELEASE_CALLBACKS_H
#define CLP_LAYER_RELEASE_CALLBACKS_H

#include "opencl/opencl.h"

void layer_add_release_callbacks(cl_icd_dispatch *table);

#endif
