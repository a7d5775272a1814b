/* Reads the user's inputs and writes outputs, each whole or not at all, and says why if that fails.
 * It tells clashes.h of what it reads, and asks before it writes, so that no output replaces an
 * input. */
#ifndef DRIVER_WHOLE_FILES_H
#define DRIVER_WHOLE_FILES_H

#include "common/message.h"

/* Reads a whole input, or standard input for "-". No output may then replace that file. */
exit_status read_input(const char *path, clp_buf *out);
/* Fails if an output would replace an input or another output. */
exit_status check_outputs_are_safe(void);
/* Makes a folder for outputs, with its parents, unless it is there. */
exit_status make_output_folder(const char *path);
/* Writes a whole output, to standard output for "-". Every output must be planned with clashes_plan
 * before the first is written. */
exit_status write_output(const char *path, clp_span data);
/* The same, for a file that only its owner may read. */
exit_status write_private_output(const char *path, clp_span data);
/* Keeps a copy of an output for write_held_outputs. An output is held back while the command may
 * still read files, since it might turn out to be one of them. */
void hold_output(const char *path, clp_span data);
/* Writes the held outputs in their order, up to the first failure. */
exit_status write_held_outputs(void);
/* Writes to standard output and frees `text`. */
exit_status print_and_free(clp_buf *text);

#endif
