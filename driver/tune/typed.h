/* `clpipe tune FILE KERNEL ARG...`: finds the best flags for one kernel of the user's own, on a
 * launch that is typed on the command line. The result is a file of flags, and no copy, so it
 * assumes no facts. The report is saved after each candidate, and the same command resumes from it.
 */
#ifndef TUNE_TYPED_H
#define TUNE_TYPED_H

#include "options/options.h"

/* Call it with interrupts held. */
exit_status tune_typed(const tune_options *o);

#endif
