/* The variants of a compile. A *variant* is one build of the program, with options and a plan of
 * its own, and a bundle holds the images of them all. A compile that asks for none has one.
 *
 * Each --variant is taken once for each --profile, and once for each combination of the values of
 * --vary. Its own --arch, --emit and --profile replace the command's, and its other options follow
 * the command's. The result is parsed as if it were a whole command line, so every option means in
 * a variant what it means in a command.
 *
 * The command and clpipe-cc make the same list from the same options. The command does so to
 * describe each variant's device: see devices/variant_devices.h. */
#ifndef DRIVER_VARIANTS_H
#define DRIVER_VARIANTS_H

#include "options/output.h"

enum { MOST_VARIANTS = 4096 };

typedef struct {
    compile_options options;
    output_plan plan;
    const char *typed; /* the value of its --variant, or "" */
    clp_buf name;      /* for messages: that value, with its profile and its values of --vary */

    /* The build options in two parts: the variant's own -D and -U, and all the others. */
    clp_list macros, other_build_options;
    clp_list own_arches; /* those of its own --arch, which say what it is meant for */
    command_line line;   /* what `options` borrows from */
} variant;

typedef struct {
    variant *items;
    size_t count, capacity;
} variant_list;

/* `o` are the options of `line`, and both must outlive the list. Free it even after failure. */
exit_status variants_of(const command_line *line, const compile_options *o, variant_list *list);
void variants_free(variant_list *list);

/* Adds a note that says which variant the last error was about, unless there is no choice. */
void variant_take_blame(const variant *v);

#endif
