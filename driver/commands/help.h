/* --help, made from the tables of commands and options, so that it cannot disagree with them. */
#ifndef DRIVER_HELP_H
#define DRIVER_HELP_H

#include "commands/commands.h"

/* Prints the help of `chosen`, which is a row of the table `commands`. */
exit_status print_help(const command *chosen, const command *commands);

/* The manual page shares these two. The first appends "-o FILE" or "--emit=FORM", say. The second
 * appends each way to call the command, with `separator` between them. */
void put_option_spelling(const option_spec *spec, clp_buf *out);
void put_usage(const command *c, const char *separator, clp_buf *out);

#endif
