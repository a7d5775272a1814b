/* The plan of a compile: what it is for, which forms it writes, in what kind of file, and under
 * what name. Many options have a say in these, such as --emit, -S, -c, -E and the ending of -o.
 * They are weighed once, here, and the command and clpipe-cc then ask the plan. */
#ifndef DRIVER_OUTPUT_H
#define DRIVER_OUTPUT_H

#include "forms/bundle.h"
#include "options/options.h"

typedef enum {
    GOAL_COMPILE,
    GOAL_CHECK,      /* -fsyntax-only: report what is wrong with each input */
    GOAL_PREPROCESS, /* -E */
    GOAL_DESCRIBE,   /* wrap a compiled file, unchanged, in a bundle that says what it holds */
    GOAL_RAW_OBJECT, /* read an object of an application, for a link that does the rest */
    GOAL_LIBRARY,    /* make a target's library of builtins, when clpipe itself is built */
} compile_goal;

/* How images are stored in the output file. */
typedef enum {
    WRAP_NONE, /* one image, as it is */
    WRAP_TEXT, /* one image, as text */
    WRAP_BUNDLE,
    WRAP_C_SOURCE, /* a bundle, as an array in a .c file */
    WRAP_C_HEADER, /* the same in a .h file */
} output_wrap;

typedef struct {
    compile_goal goal;
    bool writes_output;
    bool keeps_inputs_apart; /* each input is a program of its own, and they are not linked */
    bool needs_targets;      /* the targets must be able to write `forms` */
    bool has_one_unit;       /* a program is read once, and not for each variant and target */

    clp_form_set forms;
    bool is_default; /* nobody named the forms, so a form that cannot be made is left out */
    output_wrap wrap;
    bool is_text;       /* people can read the output, so it may go to a terminal */
    const char *ending; /* of an output that -o does not name */
} output_plan;

/* Fails if the options contradict each other. */
exit_status output_plan_of(const compile_options *o, output_plan *plan);
/* Whether the output is a bundle, embedded or not, rather than one bare image. */
bool output_is_bundle(const output_plan *plan);
/* Appends the output's path for a program whose first input is `input`. */
void output_path(const compile_options *o, const output_plan *plan, const char *input,
                 clp_buf *path);
/* Holds the images for write_held_outputs as a bundle, embedded if the plan says so. */
exit_status output_hold_bundle(const compile_options *o, const output_plan *plan,
                               const clp_bundle *bundle, const char *path);

#endif
