/* Depfiles, in the syntax that Make and Ninja share. */
#ifndef CC_DEPFILE_H
#define CC_DEPFILE_H

#include "cc/job.h"

/* Does nothing unless the options ask for one. */
exit_status write_depfile(const job *j, const clp_list *files);

#endif
