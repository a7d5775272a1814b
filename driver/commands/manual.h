/* The manual page and bash's completion, made from the tables of commands and options. The build
 * gets both from `clpipe --print-manual`, so that they cannot disagree with the tables. */
#ifndef DRIVER_MANUAL_H
#define DRIVER_MANUAL_H

#include "commands/commands.h"

/* Prints the completion if `kind` is "bash", and otherwise the manual page, in roff. */
exit_status print_manual(const char *kind, const command *commands);

#endif
