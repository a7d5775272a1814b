/* What tuning found for one kernel on one device: a specialised copy, and its guard.
 * docs/formats.md has the layout. */
#ifndef CLP_TUNED_H
#define CLP_TUNED_H

#include "format/launch.h"

/* A file is named PROGRAM.DEVICE.KERNEL and this, where each part is a digest. */
#define CLP_TUNED_ENDING ".tuned"

typedef struct {
    clp_span kernel;     /* its name; both spans are borrowed */
    clp_span bundle;     /* empty where the general kernel's code serves */
    clp_launch guard;    /* what is steady in it must be the same in a launch */
    bool needs_distinct; /* no written argument may overlap another */
    size_t group[3];     /* the group size to launch with, or zeros for the application's */
} clp_tuned;

/* False where nothing beat the driver's build. */
bool clp_tuned_has_gain(const clp_tuned *tuned);
void clp_tuned_write(const clp_tuned *tuned, clp_buf *out);
/* Free `guard` even after failure. */
bool clp_tuned_read(clp_span data, clp_tuned *tuned, clp_buf *error);

#endif
