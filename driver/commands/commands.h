/* The subcommands. Each is a file of its name, and main.c lists them. */
#ifndef DRIVER_COMMANDS_H
#define DRIVER_COMMANDS_H

#include "options/options.h"

typedef struct {
    const char *name;  /* NULL for compiling, which has none */
    const char *usage; /* a line for each form */
    const char *summary;
    const char *details; /* printed after the options */
    unsigned groups;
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

/* captured.c. Whether the only input is a folder of captured programs, and their files. */
bool find_captured(const compile_options *o, clp_list *names);
exit_status compile_captured(const compile_options *o, const clp_list *names);

/* manual.c. The manual page, or bash's completion. `commands` ends with one that has no `run`. */
exit_status print_manual(const char *kind, const command *commands);
/* help.c */
void put_option_spelling(const option_spec *spec, clp_buf *out);
void put_usage(const command *c, const char *separator, clp_buf *out);
exit_status print_help(const command *chosen, const command *commands);

#endif
