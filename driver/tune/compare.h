/* `clpipe run --compare`: each --compare is a candidate with the user's flags. All are checked
 * against the driver's own build, timed beside it in one trial, and printed as a table. With
 * --bisect, bisect.h then explains each row. */
#ifndef TUNE_COMPARE_H
#define TUNE_COMPARE_H

#include "options/options.h"

/* Fails unless every candidate gives the driver's results. */
exit_status compare_builds(const run_options *o);

#endif
