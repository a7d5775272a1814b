/* What `clpipe exec` says when its program has ended.
 *
 * The layer appends a line "EVENT NUMBER" to a file for all that it does, from every process of the
 * application. The number is the microseconds that a build saved, or for "guarded" and "unguarded"
 * a count of launches. This adds the lines up, and warns if they show that the layer was idle. */
#ifndef DRIVER_EXEC_SUMMARY_H
#define DRIVER_EXEC_SUMMARY_H

#include "options/options.h"

/* `path` is the file of events, which is missing if there were none. */
void exec_summarise(const exec_options *o, const char *path);
/* Prints the table of the kernels that were recorded in `folder`. */
void exec_show_recording(const char *folder);
/* Whether the folder has a file with this ending. `folder` may be NULL. */
bool exec_folder_holds(const char *folder, const char *ending);

#endif
