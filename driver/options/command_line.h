/* A command line, split into operands and options, each checked against the table. It knows nothing
 * of what the options mean: options.h turns it into the type that a command needs. */
#ifndef DRIVER_COMMAND_LINE_H
#define DRIVER_COMMAND_LINE_H

#include "common/message.h"
#include "options/option_table.h"

/* The value of a count or a size that was not given. */
#define UNSET UINT64_MAX

typedef struct {
    const option_spec *spec;
    const char *value; /* "" for an option that takes none */
    uint64_t number;   /* the value of a count or a size */
} given_option;

typedef struct {
    clp_list operands;
    size_t operands_after_dashes; /* how many of them follow "--" */
    given_option *given;          /* in their order */
    size_t count, capacity;

    /* What the values, and the options that are filled from the line, borrow from. */
    clp_list words; /* with response files expanded */
    clp_list *kept;
    size_t kept_count, kept_capacity;
} command_line;

/* Takes the options of `groups` and the general ones. Free the line even after failure. */
exit_status command_line_parse(char *const *args, unsigned groups, command_line *line);
void command_line_free(command_line *line);

/* Stores the options of `groups` in `fields`, which has the type of those groups and is all zeros.
 * Counts and sizes that were not given become UNSET. */
void command_line_fill(command_line *line, unsigned groups, void *fields);
/* Adds the option as one word, which parses to the same option. */
void command_line_spell_option(const given_option *option, clp_list *words);
/* The options of `groups` as one word each, for another process. The line owns the list. */
clp_list command_line_spell(command_line *line, unsigned groups);
/* Makes the line the owner of a list that no longer changes. */
void command_line_keep(command_line *line, clp_list list);

#endif
