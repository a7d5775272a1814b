/* Makes the bytes of an argument that was typed on the command line, from what follows its =. That
 * is a pattern, a value, or @FILE for a NumPy file or a file of raw values. The argument must have
 * its type already, and `out` must be empty. */
#ifndef LAUNCH_CONTENTS_H
#define LAUNCH_CONTENTS_H

#include "common/message.h"
#include "format/launch.h"

/* `how` is "zero", "iota" for 0, 1, 2 and so on, "random", or a value for every element. The same
 * `seed` always gives the same random numbers. */
exit_status contents_fill(const clp_launch_argument *a, const char *how, uint64_t seed,
                          clp_buf *out);
/* The file must have as much data as the argument. An argument of size 0 takes the file's size. */
exit_status contents_load(clp_launch_argument *a, const char *path, clp_buf *out);
/* Refuses a file whose name or content shows that it holds no raw values, such as a table in text.
 * Its bytes would otherwise be taken for numbers without a word. */
exit_status contents_check_raw(const clp_launch_argument *a, const char *path, clp_span content);

#endif
