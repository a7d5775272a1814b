/* The sizes on the command line: those of --global, --local and --offset, and of arguments.
 *
 * A size is an expression of whole numbers and macros, with C's + - * / % << >> and brackets, as in
 * `-DTILE=16 --global=1024/TILE,64`. So a launch can follow a macro that the tuner varies. */
#ifndef LAUNCH_SIZES_H
#define LAUNCH_SIZES_H

#include "format/signature.h"
#include "format/tuned.h"
#include "options/options.h"

/* Reads up to three sizes, with a comma or an x between them, and returns how many. Macros come
 * from the -D options among `flags`. After an error it returns 0, and the empty `why` gets the
 * cause. */
unsigned sizes_parse(const char *text, const clp_list *flags, size_t sizes[3], clp_buf *why);

/* Sets what --global, --local and --offset give. The rest of a recorded range stays as it is. */
exit_status range_parse(const launch_options *o, const clp_list *flags, clp_range *range);
/* If the kernel requires a group size, this gives the range that size, or checks the size that the
 * range has. `signature` may be NULL. */
exit_status range_fit(clp_range *range, const clp_kernel *signature);
/* Turns the range of the kernel as it was written into the one that a build of it is launched with:
 * in groups of `group` unless that is zeros, and divided if the build's `signature`, which may be
 * NULL, says that it is coarsened. This is the one place where the command divides a launch. */
exit_status range_of_build(clp_range *range, const size_t group[3], const clp_kernel *signature);
/* Appends the options --global and --local that give the range. */
void range_format(const clp_range *range, clp_buf *out);
/* Appends sizes as in "64,4". */
void sizes_format(const size_t *sizes, unsigned count, clp_buf *out);

#endif
