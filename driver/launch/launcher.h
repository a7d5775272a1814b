/* Runs one launch again and again, perhaps with different builds of its kernel.
 *
 * The launcher makes the launch's buffers, images and samplers on the device once. Before each run,
 * it restores the memory that a kernel may have written, so that every run starts from the same
 * bytes, and their results and times can be compared. Arguments that overlapped in the application
 * lie in one *block* of the launch, and become parts of one buffer, so they overlap here too. */
#ifndef LAUNCH_LAUNCHER_H
#define LAUNCH_LAUNCHER_H

#include "devices/local_devices.h"
#include "format/launch.h"

/* For the message about a kernel that has crashed. */
#define CRASH_ADVICE                                                                               \
    "The usual cause is an access outside a buffer, so check that each is large enough for "       \
    "--global. To find the line, compile with --emit=source, and run that bundle under oclgrind"

typedef struct {
    cl_mem memory; /* the buffer or the image that the kernel gets, if it gets one */
    cl_sampler sampler;
    cl_mem buffer; /* the buffer that holds its bytes; NULL for an image with memory of its own */
} launcher_argument;

typedef struct {
    const clp_launch *launch;
    cl_command_queue queue;
    cl_mem *blocks;               /* for each of the launch's */
    launcher_argument *arguments; /* for each of the launch's */
    bool is_filled; /* all memory has been written once, so what no kernel writes can be left */
} launcher;

/* The launcher borrows `launch`. Close the launcher even after a failure. */
exit_status launcher_open(const device_session *session, const clp_launch *launch, launcher *l);
/* Runs the kernel and waits for it. `sized` is the launcher's launch, or a copy with another range
 * or other sizes of local memory. `*seconds` is the device's own measure of the kernel.
 * STATUS_BAD_USAGE means that the driver refused an argument or the group size, and nothing ran. */
exit_status launcher_run(launcher *l, cl_kernel kernel, const clp_launch *sized, double *seconds);
/* Appends the memory of argument `index` as the last launch left it. */
exit_status launcher_read(const launcher *l, size_t index, clp_buf *out);
void launcher_close(launcher *l);

#endif
