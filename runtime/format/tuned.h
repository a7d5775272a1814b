/* What tuning found for one kernel on one device: a specialised copy, and its guard.
 * docs/formats.md has the layout. */
#ifndef CLP_TUNED_H
#define CLP_TUNED_H

#include "format/launch.h"

/* A file is named PROGRAM.DEVICE.KERNEL and this, where each part is a digest. */
#define CLP_TUNED_ENDING ".tuned"
#define CLP_UNCHECKED_ADVICE                                                                       \
    "from release 0.2.0, and may compute other values than the driver's build; tune it again"

typedef struct {
    clp_span kernel;     /* its name; all spans are borrowed */
    clp_span bundle;     /* empty where the general kernel's code serves */
    clp_launch guard;    /* what is steady in it must be the same in a launch */
    bool needs_distinct; /* no written argument may overlap another */
    size_t group[3];     /* the group size to launch with, or zeros for the application's */
    bool needs_group;    /* the kernel sees its group, so the application must give its size */
    double tolerance;    /* that its floats were held to; 0 for the driver's own bits */
    clp_span summary;    /* for a later report: its gain, its device and what won */
    /* False for a copy of release 0.2.0, which may compute other values although its guard holds.
     */
    bool is_checked;
} clp_tuned;

/* False where nothing beat the driver's build. */
bool clp_tuned_has_gain(const clp_tuned *tuned);
/* The parts of the guard that need no look at the launch's memory. */
bool clp_tuned_fits_range(const clp_tuned *tuned, const clp_range *range);
bool clp_tuned_fits_value(const clp_tuned *tuned, size_t argument, clp_span value);
void clp_tuned_write(const clp_tuned *tuned, clp_buf *out);
/* Free `guard` even after failure. */
bool clp_tuned_read(clp_span data, clp_tuned *tuned, clp_buf *error);

#endif
