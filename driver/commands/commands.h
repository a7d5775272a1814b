/* The subcommands of clpipe. Each is a file of its name, and has a row in the table in main.c, from
 * which help.h and manual.h also make the help, the manual page and bash's completion. */
#ifndef DRIVER_COMMANDS_H
#define DRIVER_COMMANDS_H

#include "options/options.h"

/* A table of these starts with the row for compiling, and ends with a row that has no `run`. */
typedef struct {
    const char *name;  /* NULL for compiling, which has none */
    const char *usage; /* a line for each way to call it */
    const char *summary;
    const char *details; /* printed after the options */
    unsigned groups;     /* of the options that it takes: see options/option_table.h */
    exit_status (*run)(command_line *line);
} command;

exit_status command_compile(command_line *line);
exit_status command_passes(command_line *line);
exit_status command_targets(command_line *line);
exit_status command_run(command_line *line);
exit_status command_inspect(command_line *line);
exit_status command_exec(command_line *line);
exit_status command_tune(command_line *line);
exit_status command_cache(command_line *line);
exit_status command_devices(command_line *line);

#endif
