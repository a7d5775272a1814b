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
    exit_status (*run)(const options *o);
} command;

exit_status command_compile(const options *o);
exit_status command_passes(const options *o);
exit_status command_targets(const options *o);
exit_status command_run(const options *o);
exit_status command_inspect(const options *o);
exit_status command_exec(const options *o);
exit_status command_compare(const options *o);
exit_status command_tune(const options *o);
exit_status command_cache(const options *o);
exit_status command_devices(const options *o);

/* captured.c. Whether the only input is a folder of captured programs, and their files. */
bool find_captured(const options *o, clp_list *names);
exit_status compile_captured(const options *o, const clp_list *names);

/* manual.c. The manual page, or bash's completion. `commands` ends with one that has no `run`. */
exit_status print_manual(const char *kind, const command *commands);
/* help.c */
void put_option_spelling(const option_spec *spec, clp_buf *out);
void put_usage(const command *c, const char *separator, clp_buf *out);
exit_status print_help(const command *chosen, const command *commands);

#endif
