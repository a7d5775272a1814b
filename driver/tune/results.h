/* What tuning an application leaves: a file for the layer about each kernel, and the report. */
#ifndef TUNE_RESULTS_H
#define TUNE_RESULTS_H

#include "tune/search.h"

/* One kernel of the recording. */
typedef struct {
    search search; /* with no subject where it has no launch to replay */
    clp_buf label;
    double share; /* of the device's time */
    uint64_t launches;
    double seconds;   /* of them all, as recorded */
    clp_buf why_left; /* why it stays as it is, or empty */
    bool has_begun;
    double gain; /* over the driver's build, once that is confirmed; else 0 */
} hot_kernel;

/* Makes the folder, and refuses one where a report would replace a file of the user's. */
exit_status results_plan(const char *folder);
exit_status results_write(const experiment *e, const hot_kernel *kernels, size_t count,
                          const char *folder);

#endif
