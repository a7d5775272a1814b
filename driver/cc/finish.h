/* The end of a job, in the parent process. The messages of the job's units are printed, and their
 * images become the output, both in the order of the units. So neither depends on which unit's
 * process happened to end first. */
#ifndef CC_FINISH_H
#define CC_FINISH_H

#include "cc/worker.h"

/* All `count` tasks have ended. The tasks after the first that failed are passed over, so that the
 * messages are the same with any -j. The outputs are only held, for write_held_outputs. */
exit_status finish_job(job *j, const unit_task *tasks, size_t count);

#endif
