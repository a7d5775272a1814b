/* Launches a kernel on buffers that are restored before every launch. */
#ifndef RUN_LAUNCH_H
#define RUN_LAUNCH_H

#include "devices/local_devices.h"
#include "launch/arguments.h"
#include "options/options.h"

typedef struct {
    cl_uint dimensions;
    size_t global[3], local[3], offset[3]; /* local[0] is 0 for the driver's choice */
} launch_range;

typedef struct {
    const argument_list *arguments;
    cl_command_queue queue;
    cl_mem *buffers; /* for each argument; NULL where it is none */
} launcher;

exit_status range_parse(const options *o, launch_range *range);
/* Takes the kernel's required group size, or checks the range against it. */
exit_status range_fit(launch_range *range, const clp_kernel *signature);

exit_status launcher_open(const device_session *session, const argument_list *arguments,
                          launcher *l);
/* `*seconds` is the device's own measure of the kernel. */
exit_status launcher_run(const launcher *l, cl_kernel kernel, const launch_range *range,
                         double *seconds);
/* Appends the buffer of argument `index` as the last launch left it. */
exit_status launcher_read(const launcher *l, size_t index, clp_buf *out);
void launcher_close(launcher *l);

/* Sorts `values`, and gives the one that the `share` of them, from 0 to 1, do not exceed. */
double quantile(double *values, size_t count, double share);

#endif
