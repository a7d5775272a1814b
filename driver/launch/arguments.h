/* Parses the kernel's arguments that `clpipe run` and `clpipe tune` take on the command line:
 *
 *     inout:float:1024=iota    a buffer: its direction, type and count, and what fills it
 *     local:int:64             local memory
 *     float2=1,2               a value
 *
 * What comes before the = gives the argument its shape, and what follows gives its contents
 * (contents.h). Images, samplers and structs are in objects.h. An argument keeps its whole text as
 * its label. */
#ifndef LAUNCH_ARGUMENTS_H
#define LAUNCH_ARGUMENTS_H

#include "common/message.h"
#include "format/launch.h"

/* Adds the argument to the launch. The memory of a buffer or an image goes into the empty
 * `contents`, which the launch then borrows, and may have at most `largest` bytes. Counts may use
 * the macros of the -D options in `flags`. */
exit_status argument_parse(const char *text, const clp_list *flags, uint64_t largest,
                           clp_launch *launch, clp_buf *contents);
/* Local memory gets its size only here, since its count may use a macro that differs from build to
 * build. */
exit_status arguments_size_local(clp_launch *launch, const clp_list *flags);
/* The FILE of out:...=@FILE, or NULL. */
const char *argument_save_path(const clp_launch_argument *a);

#endif
