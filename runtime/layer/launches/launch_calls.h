/* The calls that launch a kernel.
 *
 * The layer sees launches only to record them (recorder.h), or to launch a copy in a kernel's
 * place (guards.h). Both need the kernel's arguments, so such a kernel is *watched* (watching.h).
 * With nothing to record, and no flags, bundles or tuning results, the table keeps the driver's own
 * functions, and a launch costs nothing more. */
#ifndef CLP_LAYER_LAUNCH_CALLS_H
#define CLP_LAYER_LAUNCH_CALLS_H

#include "opencl/opencl.h"

void layer_add_launch_calls(cl_icd_dispatch *table);
/* Brings the summary and the recording up to date. */
void layer_report_launches(void);

#endif
