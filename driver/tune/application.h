/* Tunes the kernels of an application's recording, within one budget of time.
 *
 * Every kernel first gets its likeliest gain, which is all its facts at once. The searches then
 * share what is left of the budget by the time that each kernel takes. Last, each leader is
 * simplified, confirmed in fresh processes, and held against what an earlier tuning left. */
#ifndef TUNE_APPLICATION_H
#define TUNE_APPLICATION_H

#include "options/options.h"

/* Tunes the kernel `name` of the recording in `folder`, or the hottest ones for NULL. The results
 * go to the folder `output`. Call it with interrupts held. */
exit_status tune_application(const tune_options *o, const char *folder, const char *name,
                             const char *output);

#endif
