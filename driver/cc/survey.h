/* clpipe-cc's part of `clpipe targets`. It asks each target about each of its forms, and prints
 * what this installation can build, and what to install for the rest. */
#ifndef CC_SURVEY_H
#define CC_SURVEY_H

#include "options/options.h"

exit_status print_survey(const compile_options *o);

#endif
