/* Loads a file through libclpipe. */
#include "host.h"

#include <clpipe/clpipe.h>
#include <stdlib.h>

cl_program host_load(const host *h, const char *path)
{
    cl_int error;
    cl_program program =
        clpipe_load_file(h->context, h->device, path, getenv("HOST_OPTIONS"), &error);
    if (!program)
        host_fail("error %d: %s", error, clpipe_last_error());
    return program;
}
