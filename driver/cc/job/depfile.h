/* Depfiles, in the syntax that Make and Ninja share. */
#ifndef CC_DEPFILE_H
#define CC_DEPFILE_H

#include "cc/job/job.h"

/* These do nothing unless the options ask for one. The first tells the guard of it, and the second
 * holds it for write_held_outputs. */
void depfile_plan(const job *j);
exit_status depfile_hold(const job *j, const clp_list *files);

#endif
