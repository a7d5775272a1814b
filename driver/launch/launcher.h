/* Runs kernels on the memory of one launch, which is restored before each. */
#ifndef LAUNCH_LAUNCHER_H
#define LAUNCH_LAUNCHER_H

#include "devices/local_devices.h"
#include "format/launch.h"

/* For the message about a kernel that has crashed. */
#define CRASH_ADVICE                                                                               \
    "The usual cause is an access outside a buffer, so check that each is large enough for "       \
    "--global. To find the line, compile with --emit=source, and run that bundle under oclgrind"

typedef struct {
    cl_mem memory;
    cl_sampler sampler;
    cl_mem buffer; /* that holds its bytes; NULL for an image with memory of its own */
} launcher_argument;

typedef struct {
    const clp_launch *launch;
    cl_command_queue queue;
    cl_mem *blocks;
    launcher_argument *arguments;
    bool is_filled; /* so that only what is written needs restoring */
} launcher;

/* Close it even after failure. */
exit_status launcher_open(const device_session *session, const clp_launch *launch, launcher *l);
/* `sized` is the launcher's launch, but perhaps for its range and its local memory. `*seconds` is
 * the device's own measure of the kernel. STATUS_BAD_USAGE means that nothing was launched. */
exit_status launcher_run(launcher *l, cl_kernel kernel, const clp_launch *sized, double *seconds);
/* Appends the memory of argument `index` as the last launch left it. */
exit_status launcher_read(const launcher *l, size_t index, clp_buf *out);
void launcher_close(launcher *l);

#endif
