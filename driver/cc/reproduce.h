/* Makes an internal failure easy to report. It saves a temporary folder with the job's inputs, and
 * with a response file, "args", with which `clpipe @FOLDER/args` repeats the job. */
#ifndef CC_REPRODUCE_H
#define CC_REPRODUCE_H

#include "cc/job/job.h"

/* Saves that folder, and says where it is. `was_fallback` tells that the unit failed on its second
 * try, at -O0. */
void save_reproducer(job *j, bool was_fallback);

#endif
