/* Turns the candidate that won into a copy, with a guard for all that it assumes, and writes a
 * kernel's copies to the file from which the layer serves them. */
#ifndef TUNE_COPIES_H
#define TUNE_COPIES_H

#include "tune/hot_kernel.h"

/* Writes the kernel's file, unless that is right as it is. If the file then holds nothing from an
 * earlier tuning, its name is added to `fresh`. A kernel with no copy gets a file too, which
 * replaces an earlier result and marks the folder as tuned for this program. */
exit_status copies_write(const hot_kernel *k, const char *folder, clp_list *fresh);

#endif
