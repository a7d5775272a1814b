/* One load, from bytes to a built program. api.c starts it, load.c takes it past the cache,
 * choose.c picks the images to try, and build.c talks to the driver. */
#ifndef CLP_LOAD_H
#define CLP_LOAD_H

#include "cache/key.h"
#include "format/late.h"

#include <clpipe/clpipe.h>

typedef struct clp_lookup clp_lookup;

typedef struct {
    cl_context context;
    clpipe_options request;
    bool knows_arguments;   /* the caller answers for argument names, so a binary need not */
    bool has_chosen_bundle; /* the caller had it compiled for this build, perhaps with more flags */
    clp_list options;       /* request.build_options, parsed */
    clp_list compared;      /* those of them that an image is held to: see fit.h */
    const cl_device_id *ids;
    clp_device *devices;
    size_t device_count;
    clp_buf all_ids, file; /* what `ids` and `input` may point into */
    clp_span input;        /* for bare source, the text that the driver gets */
    clp_bundle bundle;
    clp_late_set late;              /* the bundle's, with the values that were among the options */
    clp_buf source, source_options; /* for bare source */
    clp_source_key source_key;

    clp_macro_fit allowed_fit; /* the worst that an image may have in this round of tries */
    bool has_skipped; /* whether an image was left for a later round */

    clp_buf steps; /* a line for each thing tried */
    clp_buf build_log;
    cl_int error;
    /* What served. */
    clp_form form;
    size_t image;
    clp_buf built_options;
} clp_load;

/* What one try hands to the driver. */
typedef struct {
    clp_form form;
    const clp_span *data; /* for each device; IL and source use the first */
    const char *options;
    bool expects_kernels;
    cl_program_binary_type part_type; /* set for an object or a library, which is not built */
} clp_attempt;

/* request.c. Checks the request and queries its devices. Close the load even after failure. */
bool clp_load_open(clp_load *load, cl_context context, const clpipe_options *options);
/* request.c. Reads the request's file or data as a bundle. */
bool clp_load_read(clp_load *load);
void clp_load_close(clp_load *load);
/* request.c. Notes the message, sets the error, and returns false. */
bool clp_load_fail(clp_load *load, cl_int error, const char *message);

/* load.c. The program from the cache, or else built. The caller saves and frees the lookup. */
cl_program clp_load_program(clp_load *load, clp_lookup *lookup);
/* load.c. After a build: leaves the lookup usable only if its key covers what the driver read. */
void clp_load_check(const clp_load *load, clp_lookup *lookup);
/* choose.c. Tries the bundle's images, best first. */
cl_program clp_load_bundle(clp_load *load);
/* Sets load->error and load->build_log. NULL after a failure, which it notes. */
cl_program clp_build(clp_load *load, const clp_attempt *attempt);
/* Adds a line to load->steps, and tells the caller's log. */
void clp_load_note(clp_load *load, const char *format, ...) CLP_PRINTF(2);

#endif
