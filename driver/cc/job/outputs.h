/* Tells common/clashes.h what the jobs read and write, as far as that is known before
 * they run. So an output that would replace an input is refused before any time is spent. Headers
 * are known only afterwards, and finish.c notes those. */
#ifndef CC_OUTPUTS_H
#define CC_OUTPUTS_H

#include "cc/job/job.h"

/* Fails on a clash, and on binary output for a terminal. The jobs share their options and plan. */
exit_status outputs_plan(const job *jobs, size_t count);
/* Appends what the names of the files of --save-temps start with: "out/k" for out/k.spv. */
void outputs_temp_stem(const job *j, clp_buf *stem);

#endif
