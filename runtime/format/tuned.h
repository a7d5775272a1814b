/* What tuning found for one kernel on one device.
 *
 * A copy is a faster way to run the kernel that is right for some launches only: other code, a
 * changed launch, or both. Its guard says for which launches. The tuner writes a kernel's copies to
 * one file, and the layer gives each launch to the first copy whose guard holds. docs/formats.md
 * has the layout. */
#ifndef CLP_TUNED_H
#define CLP_TUNED_H

#include "format/launch.h"
#include "format/signature.h"

/* A file is named PROGRAM.DEVICE.KERNEL and this, where each part is a digest. */
#define CLP_TUNED_ENDING ".tuned"
/* A captured program's bundle, if it is coarsened, gives only copies. The program itself is then
 * in a file with this ending in place of ".clb". */
#define CLP_PLAIN_ENDING ".plain.clb"
#define CLP_UNCHECKED_ADVICE                                                                       \
    "from release 0.2.0, and may compute other values than the driver's build; tune it again"

/* How a copy's launch differs from the application's. The zero value changes nothing. */
typedef struct {
    size_t group[3]; /* the group size to launch with, or zeros for the application's */
    /* What the global size is divided by, since each work-item of the copy's code does the work of
     * so many; or zeros. The group size, whichever it is, is that of the divided launch. */
    size_t coarsening[3];
} clp_launch_change;

/* What a launch must be like for a copy to stand in for the kernel. */
typedef struct {
    clp_launch launch;   /* the sizes and values that are marked as steady must be the same */
    bool needs_distinct; /* no written argument may overlap another */
    bool needs_group;    /* the kernel sees its group, so the application must give its size */
    size_t alignment;    /* every buffer must start at a multiple of this power of two; or 0 */
} clp_guard;

typedef struct {
    clp_guard guard;
    clp_span bundle; /* its code; empty where the driver's own build serves */
    clp_launch_change change;
    double tolerance; /* that its floats were held to; 0 for the driver's own bits */
    clp_span summary; /* for a later report: its gain, its device and what won */
    bool is_checked;  /* false if from release 0.2.0, whose copies may compute other values */
} clp_copy;

/* It owns the array of copies and their guards. All spans are borrowed. */
typedef struct {
    clp_span kernel;  /* the kernel's name */
    clp_copy *copies; /* the most specific first; none where nothing beat the driver's build */
    size_t count, capacity;
} clp_tuned;

/* The change with that group size for a build with that signature, which may be NULL. Only the
 * signature tells the coarsening, since the compiler may leave a kernel alone despite --coarsen. */
clp_launch_change clp_launch_change_for(const clp_kernel *signature, const size_t group[3]);
/* False if the kernel is known to compute the same in groups of any size. */
bool clp_kernel_may_tell_group(const clp_kernel *signature);
bool clp_changes_launch(const clp_launch_change *change);
bool clp_divides_launch(const clp_launch_change *change);
/* Whether the range's global size is a multiple of the change's coarsening. */
bool clp_launch_change_divides(const clp_launch_change *change, const clp_range *range);
/* Turns the application's range, which the change must divide, into that of the copy's launch. */
void clp_launch_change_apply(const clp_launch_change *change, clp_range *range);
/* Whether the change can be applied, and leaves whole groups. */
bool clp_launch_change_fits(const clp_launch_change *change, clp_range range);

/* The parts of a copy's guard that need no look at which arguments overlap. */
bool clp_copy_fits_range(const clp_copy *copy, const clp_range *range);
bool clp_copy_fits_value(const clp_copy *copy, size_t argument, clp_span value);
/* For a launch whose buffers all start at multiples of `alignment`, which is 0 if it is unknown. */
bool clp_copy_fits_alignment(const clp_copy *copy, size_t alignment);
/* The whole guard, for a launch that was recorded. */
bool clp_copy_fits_launch(const clp_copy *copy, const clp_launch *launch);

/* Appends a copy with all fields zero. NULL when memory runs out. */
clp_copy *clp_tuned_add(clp_tuned *tuned);
void clp_tuned_remove(clp_tuned *tuned, size_t index);
void clp_tuned_write(const clp_tuned *tuned, clp_buf *out);
/* The result borrows from `data`. Free it even after failure. */
bool clp_tuned_read(clp_span data, clp_tuned *tuned, clp_buf *error);
void clp_tuned_free(clp_tuned *tuned);

#endif
