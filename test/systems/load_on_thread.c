/* Loads a file through libclpipe, on a thread with a small stack. A thread of musl has 128 KiB, and
 * the library must leave half of that. glibc on Arm allows no less than 128 KiB. */
#include "../host/host.h"

#include <clpipe/clpipe.h>
#include <limits.h>
#include <pthread.h>
#include <stdlib.h>

enum { STACK_SIZE = 64 << 10 };

typedef struct {
    const host *host;
    const char *path;
} request;

static void *load(void *user)
{
    const request *wanted = user;
    cl_program program = clpipe_load_file(wanted->host->context, wanted->host->device, wanted->path,
                                          getenv("HOST_OPTIONS"), NULL);
    if (!program)
        host_fail("%s", clpipe_last_error());
    return program;
}

cl_program host_load(const host *h, const char *path)
{
    size_t size = PTHREAD_STACK_MIN > STACK_SIZE ? PTHREAD_STACK_MIN : STACK_SIZE;
    request wanted = {h, path};
    pthread_attr_t attributes;
    pthread_t thread;
    void *program;
    CHECK(pthread_attr_init(&attributes));
    CHECK(pthread_attr_setstacksize(&attributes, size));
    CHECK(pthread_create(&thread, &attributes, load, &wanted));
    CHECK(pthread_join(thread, &program));
    CHECK(pthread_attr_destroy(&attributes));
    return program;
}
