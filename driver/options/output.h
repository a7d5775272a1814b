/* What a compile command writes: the forms, their wrapping, and the file's name. */
#ifndef DRIVER_OUTPUT_H
#define DRIVER_OUTPUT_H

#include "forms/bundle.h"
#include "options/options.h"

typedef enum {
    WRAP_NONE, /* one image, as it is */
    WRAP_TEXT, /* one image, as text */
    WRAP_BUNDLE,
    WRAP_C_SOURCE,
    WRAP_C_HEADER,
} output_wrap;

typedef struct {
    clp_form_set forms;
    bool is_default; /* nobody named the forms, so one that cannot be made is left out */
    output_wrap wrap;
    bool is_text; /* a bare image that people can read */
    const char *ending;
} output_plan;

exit_status output_plan_of(const compile_options *o, output_plan *plan);
/* The output's path for a program whose first input is `input`. */
void output_path(const compile_options *o, const output_plan *plan, const char *input,
                 clp_buf *path);
/* Holds the images for write_held_outputs as a bundle, embedded if the plan says so. */
exit_status output_hold_bundle(const compile_options *o, const output_plan *plan,
                               const clp_bundle *bundle, const char *path);

/* embed.c: a bundle as C. `symbol` may be NULL. */
exit_status embed_bundle(clp_span bundle, const char *path, const char *symbol, bool is_header,
                         clp_buf *out);

#endif
