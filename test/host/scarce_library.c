/* scarce_library load|compile FILE [OPTIONS]: holds the library to its policy for failed
 * allocations.
 *
 * It makes the call again and again, each time in a new process in which the next of the library's
 * allocations fails. The call must then give CL_OUT_OF_HOST_MEMORY, or else just what it gives with
 * enough memory. Either way it must leak nothing, and a second call must be right, so nothing wrong
 * may have reached the cache. Each try starts with an empty cache, unless $WARM is set.
 *
 * The linker's --wrap sends the static library's allocations here, and no driver's. */
#include "host.h"

#include <clpipe/clpipe.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MOST_BLOCKS = 4096 };
/* How a try's process ends, if it breaks no rule. */
enum { REFUSED = 10, SERVED, NONE_FAILED };

static long until_failure; /* 0 lets all succeed */
static void *blocks[MOST_BLOCKS];
static size_t block_count;

static bool fails(void)
{
    return until_failure > 0 && --until_failure == 0;
}

static void *remember(void *block)
{
    if (block_count == MOST_BLOCKS)
        abort();
    if (block)
        blocks[block_count++] = block;
    return block;
}

static void forget(const void *block)
{
    for (size_t i = 0; i < block_count; i++) {
        if (blocks[i] == block) {
            blocks[i] = blocks[--block_count];
            return;
        }
    }
}

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker sets these names */
void *__real_calloc(size_t count, size_t size);
void *__real_realloc(void *old, size_t size);
void __real_free(void *block);

void *__wrap_calloc(size_t count, size_t size)
{
    return fails() ? NULL : remember(__real_calloc(count, size));
}

void *__wrap_malloc(size_t size)
{
    return __wrap_calloc(1, size);
}

void *__wrap_realloc(void *old, size_t size)
{
    if (fails())
        return NULL;
    forget(old);
    return remember(__real_realloc(old, size));
}

void __wrap_free(void *block)
{
    forget(block);
    __real_free(block);
}
/* NOLINTEND(bugprone-reserved-identifier) */

typedef struct {
    host host;
    bool compiles;
    const char *path, *options;
    char cache[32];

    cl_int error;
    uint64_t digest; /* of what the call gave */
} call;

static void digest(call *c, const void *data, size_t size)
{
    for (size_t i = 0; i < size; i++)
        c->digest = c->digest * 31 + ((const unsigned char *)data)[i];
}

/* The mock driver's binary of a program is the bytes that it was handed. */
static void digest_program(call *c, cl_program program)
{
    static unsigned char bytes[1 << 16];
    unsigned char *binary = bytes;
    size_t size;
    CHECK(clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL));
    if (size > sizeof bytes)
        host_fail("the program is too large for this test");
    CHECK(clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof binary, &binary, NULL));
    digest(c, bytes, size);
}

static void load(call *c)
{
    clpipe_options options = CLPIPE_OPTIONS_INIT;
    options.path = c->path;
    options.build_options = c->options;
    options.cache_folder = c->cache;
    clpipe_report *report;
    cl_program program = clpipe_load(c->host.context, &options, &report, &c->error);
    if (!program != (c->error != CL_SUCCESS) || !program != !report)
        host_fail("the program, the report and the error %d disagree", c->error);
    if (!program)
        return;
    digest_program(c, program);
    digest(c, report->form, strlen(report->form));
    clpipe_report_free(report);
    cl_int saved = clpipe_cache_save(program);
    if (saved != CL_SUCCESS && saved != CL_OUT_OF_HOST_MEMORY)
        host_fail("clpipe_cache_save gave %d: %s", saved, clpipe_last_error());
    CHECK(clReleaseProgram(program));
}

static void compile(call *c)
{
    clpipe_output *output;
    c->error =
        clpipe_compile_file(c->path, (const char *[]){"--strict", c->options, NULL}, &output);
    if (c->error == CL_SUCCESS)
        digest(c, output->data, output->size);
    clpipe_output_free(output);
}

static void *make_call(void *given)
{
    call *c = given;
    c->digest = 0;
    if (c->compiles)
        compile(c);
    else
        load(c);
    if (c->error != CL_SUCCESS && c->error != CL_OUT_OF_HOST_MEMORY)
        host_fail("the error is %d: %s", c->error, clpipe_last_error());
    return NULL;
}

/* Gives how many blocks the library has kept. The call runs on a thread of its own, since a
 * thread's last error is freed only when the thread ends. */
static long call_once(call *c)
{
    pthread_t thread;
    long blocks_before = (long)block_count;
    if (pthread_create(&thread, NULL, make_call, c) || pthread_join(thread, NULL))
        host_fail("cannot run a thread");
    return (long)block_count - blocks_before;
}

/* The library keeps a record of each program that it has served, of `most_kept` blocks at most. */
static int try_failing(call *c, long nth, long most_kept)
{
    uint64_t right = c->digest;
    until_failure = nth;
    long kept = call_once(c);
    if (until_failure)
        return NONE_FAILED;
    int ending = c->error ? REFUSED : SERVED;
    if (ending == SERVED && c->digest != right)
        host_fail("the call succeeded with another result");
    if (kept > (ending == SERVED ? most_kept : 0))
        host_fail("%ld blocks are left", kept);
    if (c->compiles)
        return ending;
    call_once(c);
    if (c->error || c->digest != right)
        host_fail("the next call went wrong");
    return ending;
}

int main(int argc, char **argv)
{
    if (argc < 3)
        host_fail("usage: scarce_library load|compile FILE [OPTIONS]");
    call c = {host_open(), strcmp(argv[1], "compile") == 0, argv[2], argv[3], .cache = "cache-0"};
    long most_kept = call_once(&c) + 1; /* and why a save has failed */
    CHECK(c.error);
    long refused = 0, served = 0, faults = 0;
    for (long nth = 1;; nth++) {
        if (!getenv("WARM"))
            (void)snprintf(c.cache, sizeof c.cache, "cache-%ld", nth);
        if (fork() == 0)
            _Exit(try_failing(&c, nth, most_kept));
        int status;
        int ending = wait(&status) > 0 && WIFEXITED(status) ? WEXITSTATUS(status) : -1;
        if (ending == NONE_FAILED)
            break;
        if (ending == REFUSED) {
            refused++;
        } else if (ending == SERVED) {
            served++;
        } else {
            (void)fprintf(stderr, "fault: when allocation %ld failed\n", nth);
            faults++;
        }
    }
    printf("%ld refused, %ld served, %ld faults\n", refused, served, faults);
    return faults || !refused;
}
