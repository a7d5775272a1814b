/* `clpipe a.clb b.clb -o all.clb`: merges bundles, so that a build system can compile a large
 * matrix in parts. Nothing is compiled again, so this needs no compiler.
 *
 * The result serves loads as if one command had compiled all the parts' variants. So the parts must
 * be of one program (common/fingerprint.h), with the same late constants, and no two may have
 * images for the same load (common/rivals.h). */
#ifndef DRIVER_MERGE_H
#define DRIVER_MERGE_H

#include "options/options.h"

/* Whether the first input is a bundle. */
bool merge_is_asked(const compile_options *o);
/* `o` are the options of `line`. */
exit_status merge_bundles(const command_line *line, const compile_options *o);

#endif
