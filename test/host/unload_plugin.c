/* A plugin that holds the static library. */
#include <clpipe/clpipe.h>

/* Nonzero when it has left an error with the calling thread. */
__attribute__((visibility("default"))) int use_library(void);

int use_library(void)
{
    return !clpipe_load(NULL, NULL, NULL, NULL) && *clpipe_last_error();
}
