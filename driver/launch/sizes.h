/* Sizes as the command line gives them: C's arithmetic on whole numbers and on macros. */
#ifndef LAUNCH_SIZES_H
#define LAUNCH_SIZES_H

#include "format/launch.h"
#include "format/signature.h"
#include "options/options.h"

/* Reads up to three, with commas or an x between them, and returns how many. Macros come from the
 * -D options among `flags`. After 0, `why` has the cause. */
unsigned sizes_parse(const char *text, const clp_list *flags, size_t sizes[3], clp_buf *why);

/* Changes what --global, --local and --offset say of the range. */
exit_status range_parse(const launch_options *o, const clp_list *flags, clp_range *range);
/* Takes the kernel's required group size, or checks the range against it. */
exit_status range_fit(clp_range *range, const clp_kernel *signature);
/* Appends "64,4". */
void sizes_format(const size_t *sizes, unsigned count, clp_buf *out);

#endif
