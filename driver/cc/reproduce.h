/* After an internal failure: a folder with the inputs and a response file that repeats the job. */
#ifndef CC_REPRODUCE_H
#define CC_REPRODUCE_H

#include "cc/job/job.h"

/* Saves that folder, and says where. */
void save_reproducer(job *j, bool was_fallback);

#endif
