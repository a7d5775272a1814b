/* Keeps a command from replacing a file that it has read, as `clpipe k.cl -o k.cl` would, and from
 * writing two outputs to one file. Either is a *clash*, and after a clash nothing is written.
 *
 * This module is told of each file that the process reads or will write. It knows a file by its
 * device and inode, so it sees through other spellings of a path, and through links. */
#ifndef DRIVER_CLASHES_H
#define DRIVER_CLASHES_H

#include "base/buffer.h"

void clashes_note_read(const char *path);
/* Notes that the file will be written. A second call for one file is a clash. Devices, pipes and
 * "-" never clash. */
void clashes_plan(const char *path);
/* The same for an output that the user did not name, such as a depfile. A file that is there
 * already must be empty, or have content that `is_ours` knows for clpipe's. */
void clashes_plan_beside(const char *path, bool (*is_ours)(clp_span content));
/* Lets this file be both read and written. Call it before either is noted. */
void clashes_allow_in_place(const char *path);
/* The message for the first clash so far, or NULL. */
const char *clashes_first(void);
/* Adds the options that tell clpipe-cc what this process reads and writes. */
void clashes_add_args(clp_list *args);

#endif
