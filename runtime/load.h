/* One load, from bytes to a built program. api.c starts it, load.c chooses what to try, and
 * build.c talks to the driver. */
#ifndef CLP_LOAD_H
#define CLP_LOAD_H

#include "device.h"

#include <clpipe/clpipe.h>

typedef struct {
    cl_context context;
    clpipe_options request;
    clp_list options; /* request.build_options, parsed */
    const cl_device_id *ids;
    const clp_device *devices;
    size_t device_count;
    clp_bundle bundle;

    clp_buf steps; /* a line for each thing tried */
    clp_buf build_log;
    cl_int error;
    size_t image; /* the one that served */
} clp_load;

/* What one try hands to the driver. */
typedef struct {
    clp_form form;
    const clp_span *data; /* for each device; SPIR-V and source use the first */
    const char *options;
    bool expects_kernels;
} clp_attempt;

/* Tries the bundle's images, best first. */
cl_program clp_load_bundle(clp_load *load);
/* Sets load->error and load->build_log. NULL after a failure, which it notes. */
cl_program clp_build(clp_load *load, const clp_attempt *attempt);
/* Adds a line to load->steps, and tells the caller's log. */
void clp_load_note(clp_load *load, const char *format, ...) CLP_PRINTF(2);

#endif
