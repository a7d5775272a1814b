/* The calls that give a kernel its arguments.
 *
 * The driver always gets the call as it is. For a watched kernel, the layer also notes the argument
 * in the kernel's record, and gives it to the tuned copies. Some ways of passing memory cannot be
 * followed, such as shared virtual memory. Launches that may use them are neither kept in a
 * recording nor given to a copy. */
#ifndef CLP_LAYER_ARGUMENT_CALLS_H
#define CLP_LAYER_ARGUMENT_CALLS_H

#include "layer/launches/watching.h"

void layer_add_argument_calls(cl_icd_dispatch *table);
/* Whether the record has all that the kernel would get in a launch now. */
bool layer_knows_arguments(const layer_kernel *kernel);
/* The largest power of two that all of the kernel's buffers start at multiples of, on a device that
 * aligns its own buffers to `of_device`. The arguments must be known. */
size_t layer_alignment_of_buffers(const layer_kernel *kernel, size_t of_device);

#endif
