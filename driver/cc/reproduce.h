/* Makes an internal failure easy to report. It saves a temporary folder with the job's inputs, and
 * with a response file, "args", with which `clpipe @FOLDER/args` repeats the job. */
#ifndef CC_REPRODUCE_H
#define CC_REPRODUCE_H

#include "cc/job/job.h"

/* Saves that folder for the unit that failed, and says where it is. */
void save_reproducer(job *j, const unit_request *unit);

#endif
