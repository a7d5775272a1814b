/* The state of one call of clBuildProgram, clCompileProgram or clLinkProgram, while it runs.
 *
 * Such a call tries up to four ways, as the settings allow: a bundle that was made from a capture,
 * clpipe's compiler, the cache, and the driver. A builder holds what they all need, such as the
 * parsed options and the devices, and passes on why the earlier ways failed. What outlives the call
 * goes into the program's `build`. The program's lock is held all the while. */
#ifndef CLP_LAYER_BUILDER_H
#define CLP_LAYER_BUILDER_H

#include "layer/programs/parts.h"
#include "load/load.h"

typedef struct {
    layer_program *program;
    const layer_headers *headers; /* for clCompileProgram, and else NULL */
    clp_load load;                /* the application's options and devices */
    double start;                 /* by clp_os_seconds */
    unsigned failed_allocations;  /* as counted at the start */

    clp_buf scratch;        /* see scratch.h */
    bool lacks_headers;     /* `headers` could not be written there */
    clp_buf unknown_inputs; /* why load.source_key may not cover all that the build reads */

    /* For captures, where the settings ask for programs' names, and for an object's text. */
    clp_buf flat;         /* the source with its headers in place */
    clp_buf why_not_flat; /* empty if `flat` can be trusted */
    bool shows_paths;     /* it has headers and uses __FILE__, whose value is another in `flat` */
    clp_buf name;         /* as captured, or empty */

    /* For clpipe's compiler. */
    clp_list flags;      /* CLPIPE_FLAGS, as words, less any --emit */
    clp_form named_form; /* by that --emit, which rules out the others, or CLP_NO_FORM */
    clp_form form;       /* to compile to */
    clp_buf module;      /* the program's SPIR-V, with the values of its constants */
    clp_list files_read; /* by the last compile */

    bool was_coarsened; /* the last bundle was, and so gave only copies: see coarsened_kernels.h */

    clp_buf problem; /* why clpipe could not serve the program */
    clp_buf cause;   /* the same in short, where the compiler failed */
    cl_int error;    /* what the call returns for `problem` under --strict */
} layer_builder;

/* For the devices in the program's `build`. False with `problem` set, and then only the driver can
 * serve the call. Close the builder even after failure. */
bool layer_builder_open(layer_builder *builder, layer_program *program, const char *options,
                        const layer_headers *headers);
/* False once memory has run out during the call. Nothing that it makes may then be stored. */
bool layer_builder_is_whole(const layer_builder *builder);
/* Gives the result of the call. That is `error`, unless the builder is not whole, which fails the
 * build with CL_OUT_OF_HOST_MEMORY. */
cl_int layer_builder_close(layer_builder *builder, cl_int error);

#endif
