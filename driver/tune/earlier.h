/* The copies that earlier tunings left in the folder of the results. One stays in use unless this
 * tuning finds a fault in it or a better one, and the report lists all that stay. */
#ifndef TUNE_EARLIER_H
#define TUNE_EARLIER_H

#include "tune/hot_kernel.h"

/* Sets `keeps_earlier` and `why_earlier_goes`, once the kernel's own result is settled. */
void earlier_judge(hot_kernel *k, const char *folder);
/* Describes the folder's copies, but for those whose file names are in `fresh`. */
json_t *earlier_list(const char *folder, const clp_list *fresh);

#endif
