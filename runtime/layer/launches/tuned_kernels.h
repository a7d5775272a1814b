/* Loads the tuning results for a program's kernels, when the application builds the program.
 *
 * A result is a file PROGRAM.DEVICE.KERNEL.tuned in the folder of --bundles, with the copies of one
 * kernel: see format/tuned.h. The code of each copy is built here, as a program of its own beside
 * the application's. watching.h makes kernels of it, and guards.h launches them. */
#ifndef CLP_LAYER_TUNED_KERNELS_H
#define CLP_LAYER_TUNED_KERNELS_H

#include "format/tuned.h"
#include "load/load.h"

/* One result that has loaded. It does not change until it is freed. */
typedef struct layer_tuned_kernel {
    struct layer_tuned_kernel *next;
    clp_buf file;
    clp_tuned tuned;         /* it borrows from `file`, and has at least one copy */
    clp_buf devices;         /* the set that it is for */
    size_t buffer_alignment; /* of those devices, which are all alike */
    /* One for each of `tuned.copies`; NULL for a copy that only changes the launch. */
    cl_program *programs;
} layer_tuned_kernel;

/* Adds to `list` the results for the program of that name. `load` has the context and the devices
 * of the application's build. A result or a copy that does not load is left out with a warning, but
 * with --strict this stops there, and returns false with `problem` set. */
bool layer_load_tuned_kernels(const clp_load *load, const char *program_name,
                              layer_tuned_kernel **list, clp_buf *problem);
void layer_free_tuned_kernels(layer_tuned_kernel *list);
/* Saves a copy's program in the cache, without waiting for its launches. So it is not saved at all
 * where asking for the binary now would keep from it the code that launches add. */
void layer_save_copy(clp_lookup *lookup, cl_program program);

#endif
