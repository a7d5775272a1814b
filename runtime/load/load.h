/* One load, from bytes to a built program. The library and the layer both load this way.
 *
 *   request.c  checks the request, queries the devices, and reads the bytes as a bundle
 *   load.c     tries the cache (lookup.h), and after a miss goes on to
 *   tries.c    which goes through the images that choose.h picks by the devices and the options
 *   image.c    prepares one chosen image, with its options (handover.h), for
 *   build.c    which makes the driver's calls
 *
 * For a device that takes no SPIR-V, convert.c first has bare SPIR-V compiled to a bundle. */
#ifndef CLP_LOAD_H
#define CLP_LOAD_H

#include "cache/key.h"
#include "format/late.h"
#include "forms/bundle_parts.h"

#include <clpipe/clpipe.h>

typedef struct clp_lookup clp_lookup;

typedef struct {
    cl_context context;
    clpipe_options request;
    bool knows_arguments;   /* the caller answers for argument names, so a binary need not */
    bool has_chosen_bundle; /* the caller had it compiled for this build, perhaps with more flags */
    clp_list options;       /* request.build_options, parsed */
    clp_list compared;      /* those of the options that an image is held to: see fit.h */
    clp_list shared;        /* the options of all images, if one lacks the record "common" */
    const cl_device_id *ids;
    clp_device *devices; /* one for each of `ids`; the first one's driver stands for all */
    size_t device_count;
    clp_buf all_ids, file; /* storage that `ids` and `input` may point into */
    clp_open_file opened;
    /* The bytes to load. For bare source they are the text that the driver gets, and for a bundle
     * that is read in parts, its identity. */
    clp_span input;
    clp_bundle bundle;
    bool is_damaged; /* a part of the bundle could not be read, which ends the load */

    /* These two belong to late_values.c. */
    clp_late_set late;        /* the bundle's late constants, with the load's values */
    bool changes_late_values; /* some value is not a default */

    /* Only for bare source: what the driver gets, and the key of all that it will read. */
    clp_buf source, source_options;
    clp_source_key source_key;

    clp_buf steps; /* a line for each thing tried */
    clp_buf build_log;
    cl_int error;
    /* The image that was last tried, which after a success is the one that served. */
    clp_form form;
    size_t image; /* its index in the bundle */
    clp_buf built_options;
} clp_load;

/* What one try hands to the driver. */
typedef struct {
    clp_form form;
    const clp_span *data; /* for each device; IL and source use the first */
    const char *options;
    bool expects_kernels;             /* a program with no kernels then counts as a failure */
    cl_program_binary_type part_type; /* set for an object or a library, which is not built */
} clp_attempt;

/* request.c */

/* Checks the request and queries its devices. Close the load even after failure. */
bool clp_load_open(clp_load *load, cl_context context, const clpipe_options *options);
/* The last step of that. A load that only chooses, and so needs no context, may instead start with
 * its request and devices set by hand, and then call this. */
bool clp_load_read_options(clp_load *load);
/* Reads the request's file or data as a bundle. */
bool clp_load_read(clp_load *load);
/* A bundle that is read in parts has no images until this. False, after a note, if it fails. */
bool clp_load_read_table(clp_load *load);
/* The same for the code of one of those images. */
bool clp_load_fetch(clp_load *load, const clp_image *image);
/* Makes `bundle`, which the load then owns, its input in place of the request's. */
bool clp_load_replace_input(clp_load *load, clp_buf bundle);
void clp_load_close(clp_load *load);
/* Adds a line to load->steps, and tells the caller's log. */
void clp_load_note(clp_load *load, const char *format, ...) CLP_PRINTF(2);
/* Notes the message, sets the error, and returns false. */
bool clp_load_fail(clp_load *load, cl_int error, const char *message);
/* Makes a load for one more build, which borrows the inputs of `load` and leaves its results alone.
 * It ends with clp_load_end_trial, and is never closed. */
void clp_load_begin_trial(const clp_load *load, clp_load *trial);
void clp_load_end_trial(clp_load *trial);

/* convert.c. The program from the cache, or else built. The caller saves and frees the lookup. */
cl_program clp_load_program(clp_load *load, clp_lookup *lookup);

/* load.c */

/* The same, for an input that is not to be converted. */
cl_program clp_load_input(clp_load *load, clp_lookup *lookup);
/* After a build: leaves the lookup usable only if its key covers what the driver read. */
void clp_load_check(const clp_load *load, clp_lookup *lookup);

/* Each of the rest gives a built program, or NULL after it has noted why and set load->error. */

/* tries.c. Tries the bundle's images, best first. */
cl_program clp_load_bundle(clp_load *load);
/* image.c. `data` has the bytes of an image like this one for each device, and is overwritten. */
cl_program clp_load_image(clp_load *load, const clp_image *image, clp_span *data);
/* build.c. Also sets load->build_log. */
cl_program clp_build(clp_load *load, const clp_attempt *attempt);

#endif
