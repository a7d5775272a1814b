/* compiles MODE SOURCE FLAG...: calls clpipe_compile on the text of SOURCE.
 *   run       prints the error code and the log, or the checksum of the kernel k
 *   write     writes the output to standard output
 *   threads   compiles on 8 threads, each with its own -DN, and prints each checksum
 * $CHILDREN is "ignored" or "reaped" for an application that treats its children so. */
#include "host.h"

#include <clpipe/clpipe.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>

enum { THREADS = 8 };

typedef struct {
    const char *source;
    const char *const *flags;
    clpipe_output *output;
    cl_int error;
} call;

static void *compile(void *given)
{
    call *c = given;
    c->error = clpipe_compile(c->source, c->flags, &c->output);
    if (!c->output->data != (c->error != CL_SUCCESS))
        host_fail("an output must have data after a success, and only then");
    if (strcmp(clpipe_last_error(), c->error ? c->output->log : "") != 0)
        host_fail("clpipe_last_error has '%s'", clpipe_last_error());
    return NULL;
}

static void run(const host *h, const clpipe_output *output)
{
    cl_int error;
    cl_program program =
        clpipe_load_memory(h->context, h->device, output->data, output->size, NULL, &error);
    CHECK(error);
    printf("k %08x\n", host_run_case(h, host_kernel(program, "k")));
}

static void compile_on_threads(const char *source)
{
    pthread_t threads[THREADS];
    call calls[THREADS];
    char defines[THREADS][32];
    const char *flags[THREADS][3];
    for (int i = 0; i < THREADS; i++) {
        (void)snprintf(defines[i], sizeof defines[i], "-DN=%d", i);
        memcpy(flags[i], (const char *[]){"--strict", defines[i], NULL}, sizeof flags[i]);
        calls[i] = (call){.source = source, .flags = flags[i]};
        CHECK(pthread_create(&threads[i], NULL, compile, &calls[i]));
    }
    host h = host_open();
    for (int i = 0; i < THREADS; i++) {
        CHECK(pthread_join(threads[i], NULL));
        CHECK(calls[i].error);
        run(&h, calls[i].output);
        clpipe_output_free(calls[i].output);
    }
}

static void *reap_for_ever(void *unused)
{
    for (;;)
        if (wait(NULL) < 0)
            nanosleep(&(struct timespec){.tv_nsec = 100000}, NULL);
    return unused;
}

int main(int argc, char **argv)
{
    if (argc < 3)
        host_fail("usage: compiles run|write|threads SOURCE FLAG...");
    const char *children = getenv("CHILDREN");
    pthread_t reaper;
    if (children && strcmp(children, "ignored") == 0)
        (void)signal(SIGCHLD, SIG_IGN);
    else if (children)
        CHECK(pthread_create(&reaper, NULL, reap_for_ever, NULL));

    size_t size;
    call c = {.source = host_read(argv[2], &size),
              .flags = argc > 3 ? (const char *const *)argv + 3 : NULL};
    if (strcmp(argv[1], "threads") == 0) {
        compile_on_threads(c.source);
        return 0;
    }
    compile(&c);
    if (c.error)
        host_fail("error %d: %s", c.error, c.output->log);
    (void)fputs(c.output->log, stderr);
    if (strcmp(argv[1], "run") == 0) {
        host h = host_open();
        run(&h, c.output);
    } else if (fwrite(c.output->data, 1, c.output->size, stdout) != c.output->size) {
        host_fail("cannot write the output");
    }
    clpipe_output_free(c.output);
    return 0;
}
