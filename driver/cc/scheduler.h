/* Compiles the units of all jobs, each in a child process, as many at once as -j allows.
 *
 * Units start in their order, job after job. A job begins, and has its inputs read, only when a
 * child is free for its first unit, and it is finished as soon as its last unit has ended. */
#ifndef CC_SCHEDULER_H
#define CC_SCHEDULER_H

#include "cc/job/job.h"

/* A job that fails does not stop the others. Returns the worst status of any job. The outputs are
 * only held, for write_held_outputs. */
exit_status run_jobs(job *jobs, size_t count);

#endif
