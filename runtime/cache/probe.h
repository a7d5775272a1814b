/* An #include whose file we did not find may stand in a group that is skipped, as one for the host
 * does, or may name a file that only the driver finds, which no key covers. Only the driver's own
 * preprocessor can tell which, so it is given a probe: the directives alone, with an #error for
 * each #include. */
#ifndef CLP_PROBE_H
#define CLP_PROBE_H

#include "opencl/opencl.h"

/* False, with the reason, when no probe can stand for the source. */
bool clp_probe_write(clp_span source, const clp_list *options, clp_buf *probe, clp_buf *reason);
/* Whether the probe builds in the context of `program`, so that no #include counts. */
bool clp_probe_passes(clp_span probe, cl_program program, const cl_device_id *devices, size_t count,
                      const char *options);

#endif
