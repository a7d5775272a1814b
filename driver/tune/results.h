/* What tuning an application leaves: in its folder, a file of copies for each kernel and the
 * report; on standard output, a table. */
#ifndef TUNE_RESULTS_H
#define TUNE_RESULTS_H

#include "tune/hot_kernel.h"

/* Makes the folder, and refuses one where a report would replace a file of the user's. */
exit_status results_plan(const char *folder);
exit_status results_write(const experiment *e, const hot_kernel *kernels, size_t count,
                          const char *folder);

#endif
