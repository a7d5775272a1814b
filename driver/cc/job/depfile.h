/* A depfile, from -MD or -MF, tells a build system which files an output was made from:
 *
 *     k.spv: \
 *       k.cl \
 *       common.h
 *
 * It keeps to the syntax that Make and Ninja share, and a name that they would misread is refused.
 * Both functions do nothing unless the options ask for a depfile. */
#ifndef CC_DEPFILE_H
#define CC_DEPFILE_H

#include "cc/job/job.h"

/* Tells common/clashes.h that the depfile will be written. */
void depfile_plan(const job *j);
/* Holds the depfile for write_held_outputs. `files` are those that the job read. */
exit_status depfile_hold(const job *j, const clp_list *files);

#endif
