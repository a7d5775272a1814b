/* Starts a program: opens the files for its streams, and has the system's file run it.
 * child.c has the rest of a child's life. */
#include "os/child.h"

#include "os/posix/child_handles.h"
#include "os/posix/files.h"
#include "os/signals.h"
#include "os/system/system.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

/* Opens a file for one stream. Its descriptor is above the streams' own numbers, so that putting
 * one stream in place never closes another. */
static int open_stream(bool is_discarded, int *fd)
{
    int error;
    if (is_discarded) {
        *fd = open("/dev/null", O_RDWR | O_CLOEXEC);
        error = *fd < 0 ? errno : 0;
    } else {
        error = clp_system_open_nameless(fd);
    }
    if (error || *fd > CHILD_RESULT)
        return error;
    int lower = *fd;
    *fd = fcntl(lower, F_DUPFD_CLOEXEC, CHILD_RESULT + 1);
    error = *fd < 0 ? errno : 0;
    close(lower);
    return error;
}

static int fill_input(int fd, clp_span input)
{
    if (!clp_posix_fits_file_limit(input.size))
        return EFBIG;
    int error = clp_posix_write(fd, input);
    if (error)
        return error;
    return lseek(fd, 0, SEEK_SET) < 0 ? errno : 0;
}

static int open_streams(const clp_child_request *request, int *files)
{
    const bool is_wanted[] = {
        [CHILD_INPUT] = request->input != NULL,
        [CHILD_OUTPUT] = request->captures_output || request->discards_output,
        [CHILD_ERRORS] = request->captures_errors,
        [CHILD_RESULT] = request->captures_result || request->function,
    };
    for (size_t i = 0; i < CLP_COUNT(is_wanted); i++) {
        if (!is_wanted[i])
            continue;
        int error = open_stream(i == CHILD_OUTPUT && request->discards_output, &files[i]);
        if (error)
            return error;
    }
    if (request->input)
        return fill_input(files[CHILD_INPUT], *request->input);
    return 0;
}

int clp_posix_open_child(const clp_child_request *request, clp_child *child)
{
    *child = (clp_child){.handles = clp_zalloc(1, sizeof(child_handles))};
    if (!child->handles)
        return ENOMEM;
    for (size_t i = 0; i < CHILD_FILE_COUNT; i++)
        child->handles->files[i] = -1;
    return open_streams(request, child->handles->files);
}

/* Signals are blocked until the child is marked as running, so that a handler can forward them to
 * it. */
static int spawn(const char *path, const clp_child_request *request, clp_child *child)
{
    clp_system_program program = {.path = path,
                                  .argv = request->argv,
                                  .streams = child->handles->files,
                                  .ends_with_parent = request->ends_with_parent};
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &program.mask);
    int error = clp_system_spawn(&program, &child->handles->pid);
    if (!error)
        child->state = CLP_CHILD_RUNNING;
    pthread_sigmask(SIG_SETMASK, &program.mask, NULL);
    return error;
}

static int start_program(const clp_child_request *request, clp_child *child)
{
    const char *name = request->argv[0];
    if (strchr(name, '/'))
        return spawn(name, request, child);
    clp_buf path = {0};
    int error = clp_os_find_program(name, &path);
    if (!error)
        error = spawn(path.data, request, child);
    clp_buf_free(&path);
    return error;
}

int clp_child_start(const clp_child_request *request, clp_child *child)
{
    CLP_ASSERT(request->argv);
    int error = clp_posix_open_child(request, child);
    if (!error)
        error = start_program(request, child);
    if (error)
        clp_child_free(child);
    return error;
}

int clp_child_run(const clp_child_request *request, clp_child *child)
{
    int error = clp_child_start(request, child);
    while ((!error || error == EINTR) && child->state == CLP_CHILD_RUNNING) {
        if (clp_os_is_interrupted())
            return EINTR;
        clp_child *ended;
        error = clp_child_wait(child, 1, &ended);
    }
    return error;
}

int clp_child_replace(char *const *argv)
{
    execv(argv[0], argv);
    return errno;
}

void clp_child_prepare(void)
{
    (void)signal(SIGCHLD, SIG_DFL);
}
