/* Tells the guard what the jobs read and write, as far as that is known before they run. */
#ifndef CC_OUTPUTS_H
#define CC_OUTPUTS_H

#include "cc/job/job.h"

exit_status outputs_plan(const job *jobs, size_t count);
/* Appends what the names of the files of --save-temps start with. */
void outputs_temp_stem(const job *j, clp_buf *stem);

#endif
