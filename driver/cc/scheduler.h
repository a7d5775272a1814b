/* Compiles the units of all jobs, as many at once as -j allows, and writes each job's output. */
#ifndef CC_SCHEDULER_H
#define CC_SCHEDULER_H

#include "cc/job/job.h"

/* Returns the worst status. */
exit_status run_jobs(job *jobs, size_t count);

#endif
