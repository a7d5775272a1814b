/* Finds the changes to a kernel's launch that are worth a trial: other group sizes, and
 * coarsenings. It goes by the kept launches, the kernel's effects and the size of the device. Each
 * function needs a subject that experiment_fit has given its signature. */
#ifndef TUNE_FIND_CHANGES_H
#define TUNE_FIND_CHANGES_H

#include "tune/trials/experiment.h"

/* The zero value is empty. Free `items`. */
typedef struct {
    clp_launch_change *items;
    size_t count, capacity;
} change_list;

/* Each gives the likeliest first. A change of the first has only a group size, and one of the
 * second has only factors, which may not fit the launch's own group size. */
change_list find_groups(const device_traits *device, const subject *s);
change_list find_coarsenings(const device_traits *device, const subject *s);

/* Whether the device is a CPU, whose driver is slow to build so much code. */
bool is_large_for_cpu(const device_traits *device, const subject *s);
/* Whether the copies of that coarsening would share loads, and the kernel is not too large for it.
 */
bool coarsening_is_suggested(const device_traits *device, const subject *s,
                             const clp_launch_change *change);
/* Whether the launches can be changed so, and would then pass a copy's guard. */
bool change_fits(const subject *s, const clp_launch_change *change);
/* Whether the changed launch has groups enough to keep the device busy. The change must fit. */
bool change_fills_device(const device_traits *device, const subject *s,
                         const clp_launch_change *change);

#endif
