/* From a file of any form to a built kernel on one device. */
#ifndef RUN_PROGRAM_H
#define RUN_PROGRAM_H

#include "devices/local_devices.h"
#include "launch/workload.h"

#include <clpipe/clpipe.h>

typedef struct {
    clp_buf bytes; /* what the library loads: a bundle, or a bare device binary */
    clp_buf options_text;
    double compile_seconds; /* 0 when nothing was compiled */

    cl_program program;
    cl_kernel kernel;
    clpipe_report *report;
    clp_signatures signatures;
    const clp_kernel *signature; /* NULL when the file does not say */
} device_program;

/* The best form that the device loads, and the profile to compile it with. */
exit_status choose_for_device(const code_options *o, const clp_device *device, clp_form_set *forms,
                              clp_list *profile);

/* Compiles or converts the file if the device or the options call for that. */
exit_status program_prepare(const launch_options *o, const device_session *session,
                            const workload *w, device_program *p);
/* Builds what was prepared, and finds the kernel. */
exit_status program_build(const device_session *session, const char *path, const char *kernel,
                          device_program *p);
void program_free(device_program *p);

#endif
