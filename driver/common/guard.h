/* The one place that decides whether a file may be replaced. It knows what the command has read and
 * what it will write, whatever paths and links lead there. After a clash, nothing is written. */
#ifndef DRIVER_GUARD_H
#define DRIVER_GUARD_H

#include "base/buffer.h"

void guard_note_read(const char *path);
/* Each output is planned once. Devices, pipes and "-" never clash. */
void guard_plan(const char *path);
/* For an output that the user did not name. What is there already must be empty, or ours. */
void guard_plan_beside(const char *path, bool (*is_ours)(clp_span content));
/* Lets this file be both read and written. Call it before either is noted. */
void guard_allow_in_place(const char *path);
/* The first clash so far, or NULL. */
const char *guard_clash(void);
/* Adds the options that tell a compiler process all this. */
void guard_add_args(clp_list *args);

#endif
