/* `clpipe inspect` with --profile or --device: says which image a load on that device would get,
 * and why not the others. It starts a load as the library does, and asks the loader's own choice
 * (load/choose.h), but builds nothing. So a saved device needs no OpenCL runtime. */
#ifndef DRIVER_INSPECT_CHOICE_H
#define DRIVER_INSPECT_CHOICE_H

#include "options/options.h"

/* `bundle` is the bytes of the file at `path`. It is an error if no image serves. */
exit_status inspect_choice(const inspect_options *o, const char *path, clp_span bundle);

#endif
