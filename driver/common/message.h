/* What the commands say on standard error, and how they end. */
#ifndef DRIVER_MESSAGE_H
#define DRIVER_MESSAGE_H

#include "base/strings.h"

typedef enum {
    STATUS_DONE,
    STATUS_BAD_INPUT,
    STATUS_BAD_USAGE,
    STATUS_INTERNAL,
} exit_status;

/* Makes running out of memory end the process, so that commands need not check allocations,
 * and makes the file size limit an error like any other. */
void message_start(void);
/* Gets the text of each error. The default reports it to the program that asked for a compile. */
extern void (*message_on_error)(const char *text);
/* Prints "clpipe: error: ..." and returns `status`. */
exit_status fail(exit_status status, const char *format, ...) CLP_PRINTF(2);
void warn(const char *format, ...) CLP_PRINTF(1);
void inform(const char *format, ...) CLP_PRINTF(1);
/* Prints to standard error as it is. */
void say(const char *format, ...) CLP_PRINTF(1);

/* Prints the diagnostics in `log` that `earlier` lacks, and adds them to it. */
void say_once(const char *log, clp_buf *earlier);

/* The kind of a unit's message that is told once for a whole command. */
#define ADVICE_KIND "advice"
/* Copies the messages, less the advice that an earlier call has let through. */
void drop_old_advice(const char *messages, clp_buf *out);

/* Reads a whole input, which no output may then replace, or says why not. */
exit_status read_input(const char *path, clp_buf *out);
/* Fails if the guard has met a clash. */
exit_status check_outputs_are_safe(void);
/* Writes a whole output, to standard output for "-", or says why not. Plan it with the guard
 * before the first output is written. */
exit_status write_output(const char *path, clp_span data);
/* The same, for a file that only its owner may read. */
exit_status write_private_output(const char *path, clp_span data);
/* Keeps a copy of an output for write_held_outputs, by which time all that is read is known. */
void hold_output(const char *path, clp_span data);
/* Writes them in their order, up to the first failure. */
exit_status write_held_outputs(void);
/* Writes to standard output and frees `text`. */
exit_status print_and_free(clp_buf *text);

#endif
