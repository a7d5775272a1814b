/* The end of a job: its units' messages and results become the output. */
#ifndef CC_FINISH_H
#define CC_FINISH_H

#include "cc/worker.h"

/* The tasks have ended, up to the first that failed. Those after it are passed over, so that the
 * messages are the same with any -j. */
exit_status finish_job(job *j, const unit_task *tasks, size_t count);

#endif
