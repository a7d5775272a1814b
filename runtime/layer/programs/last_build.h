/* What a program's last clBuildProgram, clCompileProgram or clLinkProgram left behind. Queries and
 * new kernels are served from it, and the next build starts by forgetting it. */
#ifndef CLP_LAYER_LAST_BUILD_H
#define CLP_LAYER_LAST_BUILD_H

#include "layer/launches/tuned_kernels.h"
#include "layer/programs/objects.h"
#include "load/lookup.h"

typedef struct {
    /* The driver's program that was made from the cache or from an image. NULL if the driver built
     * the source itself, which is then the program's `native`. */
    cl_program built;
    bool has_failed; /* the layer failed the build, so no program of the driver's has the error */
    bool is_mixed;   /* devices have different options, and `options` are the last given */
    bool has_il;     /* it has SPIR-V in it, so the program has no `native`: see builds/by_il.h */
    clp_buf devices; /* the set that was built for */
    clp_buf options, log;
    clp_buf kernels; /* signatures, for the queries that `built` cannot answer */

    clp_lookup lookup;         /* its place in the cache */
    bool saves_after_launches; /* a save waits: see waiting_saves.h */
    bool has_given_binary;     /* the application has asked for it, and so paid for making it */

    layer_tuned_kernel *tuned_kernels;
    clp_buf recorded_as; /* the program's name in the recording, or empty */

    /* The rest is for clCompileProgram and clLinkProgram. A *part* is an object or a library. */
    cl_program_binary_type part_type; /* 0 for an executable */
    bool is_part;                     /* it is a part, and was made with success */
    bool has_binary_input;            /* a program of the driver's own was linked into it */
    clp_buf why_no_bitcode; /* what clpipe's compiler said of an object that it failed on */
    bool is_put_off;        /* the driver has yet to compile its objects' texts: see parts.h */
    /* Each of these two has an item for every object in the program, or else is empty. */
    clp_list object_names; /* as captured */
    layer_objects objects;
} layer_build;

#endif
