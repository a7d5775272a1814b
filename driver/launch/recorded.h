/* Reads a *recording*: the folder that `clpipe exec --record` wrote, with an application's
 * programs, the time of each kernel, and a few launches of each that were *kept*, with their
 * memory.
 *
 * Each process that was recorded has a folder of its own in there, a *run*, with an index and
 * blocks of memory; format/recording.h has their bytes. Here the runs are put together, so that a
 * kernel of one program on one device appears once. */
#ifndef LAUNCH_RECORDED_H
#define LAUNCH_RECORDED_H

#include "common/message.h"
#include "format/recording.h"

/* The kernels come sorted with the *hottest*, which took the most time, first. A folder with no run
 * gives no kernel. Free the recording even after a failure. */
exit_status recording_open(const char *folder, clp_recording *recording);
/* The same, but it fails if there is no kernel. */
exit_status recording_open_to_replay(const char *folder, clp_recording *recording);
/* The device time of all kernels. It is at least 1, so that it can divide. */
uint64_t recording_nanoseconds(const clp_recording *recording);
/* Appends the kernel's *label*: its name, and where another program has a kernel of that name, an @
 * and the start of its own program's digest. */
void recording_label(const clp_recording *recording, const clp_recorded *kernel, clp_buf *out);
/* Finds the hottest kernel with that name or label. Fails if none of its launches was kept. The
 * recording must have a kernel, and `folder` is for messages. */
exit_status recording_find(const clp_recording *recording, const char *folder, const char *name,
                           clp_recorded **kernel);
/* Why none of the kernel's launches was kept. */
const char *recording_why_unkept(const clp_recorded *kernel);
/* Appends a table of the kernels and their times. */
void recording_table(const clp_recording *recording, clp_buf *out);
/* Prints that table to standard error. */
void recording_print_table(const clp_recording *recording);

/* Fills the empty `out` with the block's memory, from any run that has it, and checks that against
 * the block's digest. */
exit_status recording_read_block(const char *folder, const clp_block *block, clp_buf *out);
/* Adds the words of a file of a captured program, such as NAME.options. A recording holds its
 * programs as a capture does. */
exit_status captured_words(const char *folder, const char *name, const char *ending,
                           clp_list *words);

#endif
