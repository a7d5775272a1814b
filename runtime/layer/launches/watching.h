/* Keeps a record beside each of the driver's kernels whose launches are recorded or guarded.
 *
 * OpenCL has no query for a kernel's arguments, so the record of such a *watched* kernel holds them
 * as argument_calls.h sees them being set. It also has the kernels of the tuned copies that may be
 * launched in its place. The application keeps the driver's own handle, by which the record is
 * found, and the record lasts until the application's last release.
 *
 * A record's arguments have no lock: OpenCL does not let one thread set a kernel's arguments while
 * another uses that kernel. */
#ifndef CLP_LAYER_WATCHING_H
#define CLP_LAYER_WATCHING_H

#include "layer/launches/extents.h"
#include "layer/launches/tuned_kernels.h"

/* One argument, as it was last set. */
typedef struct {
    clp_passing passing; /* CLP_BUFFER stands for any memory object */
    bool is_set; /* by a clSetKernelArg that the layer could follow, and give to the copies */
    size_t size;
    clp_buf value;       /* empty for a memory object and for local memory */
    cl_mem memory;       /* NULL for a null buffer, and for what is no memory object */
    layer_extent extent; /* of `memory` */
} layer_argument;

/* A tuned copy, ready to be launched in place of one watched kernel. */
typedef struct {
    const clp_copy *tuned; /* its guard, and its change to the launch */
    /* A kernel of the copy's program, which gets every argument too. NULL for a copy that has no
     * code of its own, and launches the application's kernel. */
    cl_kernel handle;
} layer_copy;

typedef struct {
    cl_kernel handle;
    cl_uint references; /* the application's, under the lock in watching.c */
    clp_buf name;
    layer_argument *arguments;
    cl_uint argument_count;
    bool has_other_memory; /* clSetKernelExecInfo may have given it memory that is no argument */

    /* For the guards. */
    layer_copy *copies; /* in the order in which their guards are tried */
    size_t copy_count;
    const layer_tuned_kernel *result; /* that the copies are from */

    /* For the recorder. */
    clp_buf program_name;
    const char *why_unkept;        /* why none of its launches can be kept, or NULL */
    struct layer_history *history; /* of its last launch, under the recorder's lock */
} layer_kernel;

/* What a new kernel takes over from its program. */
typedef struct {
    const layer_tuned_kernel *tuned_kernels; /* the list, which must outlive the kernel */
    const char *recorded_as;                 /* the program's name in the recording, */
    const char *why_unkept;                  /* or else why it has none, as a lasting string */
    /* The layer's clGetKernelArgInfo. That type's name differs between releases of the headers. */
    cl_int (*ask_argument)(cl_kernel, cl_uint, cl_kernel_arg_info, size_t, void *, size_t *);
} layer_kernel_origin;

/* Watches a new kernel, if launches are recorded or the kernel has a tuned copy. */
void layer_watch(cl_kernel handle, const layer_kernel_origin *origin);
/* Watches a clone if the original is watched, with the arguments that the original has now. */
void layer_watch_clone(cl_kernel original, cl_kernel clone);
/* Follows a retain (+1) or a release (-1). It must come before the driver's release, after which
 * the driver may give the handle to another kernel. */
void layer_watch_references(cl_kernel handle, int change);
/* NULL for a kernel that is not watched, which nearly always takes no lock. */
layer_kernel *layer_watched(cl_kernel handle);

#endif
