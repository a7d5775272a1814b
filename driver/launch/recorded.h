/* A folder that `clpipe exec --record` wrote, with the runs of all processes put together. */
#ifndef LAUNCH_RECORDED_H
#define LAUNCH_RECORDED_H

#include "common/message.h"
#include "format/recording.h"

/* The kernels come by falling time. A folder with no run gives none. Free it after failure too. */
exit_status recording_open(const char *folder, clp_recording *recording);
/* The same, but no kernel is an error. */
exit_status recording_open_to_replay(const char *folder, clp_recording *recording);
uint64_t recording_nanoseconds(const clp_recording *recording);
/* Appends the kernel's name, with @PROGRAM where another program has that name too. */
void recording_label(const clp_recording *recording, const clp_recorded *kernel, clp_buf *out);
/* The hottest kernel with that name or label, if it has a launch to replay. */
exit_status recording_find(const clp_recording *recording, const char *folder, const char *name,
                           clp_recorded **kernel);
/* For a kernel with no launch to replay. */
const char *recording_why_unkept(const clp_recorded *kernel);
void recording_table(const clp_recording *recording, clp_buf *out);

exit_status recording_read_block(const char *folder, const clp_block *block, clp_buf *out);
/* Reads the words of a captured program's file NAME.ENDING. */
exit_status captured_words(const char *folder, const char *name, const char *ending,
                           clp_list *words);

#endif
