/* A child's life after its start: waiting for it, killing it, and collecting how it ended and what
 * it wrote.
 *
 * Waiting for any child, as wait does, would take the children of other code too. So the parent
 * polls the lifelines of its forks, and calls waitpid only for a child whose lifeline has closed. A
 * program has no lifeline, so waitpid itself does the waiting, and only for that one child. */
#include "os/child.h"

#include "os/posix/child_handles.h"
#include "os/posix/files.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

/* Whether a fork's process ended before its function had returned and passed on the result. */
static bool has_left_function_early(const clp_child *child)
{
    if (!child->shared) /* a program */
        return false;
    const char *has_returned = (const char *)child->shared + child->handles->shared_size;
    return !*has_returned;
}

/* Waits for the process to end, and sets the child's state and code. */
static int reap(clp_child *child)
{
    int status = 0;
    if (waitpid(child->handles->pid, &status, 0) < 0) {
        if (errno != ECHILD)
            return errno;
        child->state = CLP_CHILD_ENDED;
    } else if (WIFSIGNALED(status)) {
        child->state = CLP_CHILD_SIGNALLED;
        child->code = WTERMSIG(status);
    } else {
        child->state = has_left_function_early(child) ? CLP_CHILD_EXITED : CLP_CHILD_DONE;
        child->code = WEXITSTATUS(status);
    }
    return 0;
}

void clp_posix_kill_child(clp_child *child)
{
    clp_child_signal(child, SIGKILL);
    while (reap(child) == EINTR)
        continue;
}

static int read_stream(clp_child *child, int stream, size_t limit, clp_buf *out)
{
    int fd = child->handles->files[stream];
    if (fd < 0)
        return 0;
    int error;
    if (lseek(fd, 0, SEEK_SET) < 0)
        error = errno;
    else
        error = clp_posix_read(fd, limit, out);
    /* A file that could not have been one byte longer has probably been cut short. */
    if (!clp_posix_fits_file_limit(out->size + 1))
        child->met_file_limit = true;
    return error;
}

int clp_posix_read_child(clp_child *child)
{
    int error = read_stream(child, CHILD_OUTPUT, CLP_MAX_FILE_SIZE, &child->output);
    if (!error)
        error = read_stream(child, CHILD_ERRORS, CLP_MAX_FILE_SIZE, &child->errors);
    if (!error)
        error = read_stream(child, CHILD_RESULT, SIZE_MAX, &child->result);
    return error;
}

static clp_child *find_running_program(clp_child *children, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (children[i].state == CLP_CHILD_RUNNING &&
            children[i].handles->files[CHILD_LIFELINE] < 0)
            return &children[i];
    return NULL;
}

/* The running child whose deadline comes first, if that is within `*seconds`, or else NULL. Lowers
 * `*seconds` to the time that this child has left. */
static clp_child *find_next_due(clp_child *children, size_t count, double *seconds)
{
    clp_child *next_due = NULL;
    double now = clp_os_seconds();
    for (size_t i = 0; i < count; i++) {
        if (children[i].state != CLP_CHILD_RUNNING || children[i].handles->deadline <= 0)
            continue;
        double left = children[i].handles->deadline - now;
        if (left < *seconds) {
            *seconds = left > 0 ? left : 0;
            next_due = &children[i];
        }
    }
    return next_due;
}

/* Waits until a fork has ended or is overdue, and points `*found` at it. `lifelines` has room for
 * an entry for each child. */
static int watch_forks(clp_child *children, size_t count, struct pollfd *lifelines,
                       clp_child **found, bool *is_overdue)
{
    enum { LONGEST_POLL_SECONDS = 3600 }; /* whose milliseconds fit an int */
    /* With no events asked for, poll reports only that a socket has closed. It skips a -1. */
    for (size_t i = 0; i < count; i++) {
        lifelines[i] = (struct pollfd){.fd = -1};
        if (children[i].state == CLP_CHILD_RUNNING)
            lifelines[i].fd = children[i].handles->files[CHILD_LIFELINE];
    }
    for (;;) {
        double seconds = LONGEST_POLL_SECONDS;
        clp_child *next_due = find_next_due(children, count, &seconds);
        int milliseconds = (int)(seconds * 1e3) + 1; /* rounded up */
        if (poll(lifelines, count, milliseconds) < 0)
            return errno;
        for (size_t i = 0; i < count; i++) {
            if (lifelines[i].revents) {
                *found = &children[i];
                return 0;
            }
        }
        if (next_due) {
            *found = next_due;
            *is_overdue = true;
            return 0;
        }
    }
}

int clp_child_wait(clp_child *children, size_t count, clp_child **ended)
{
    bool is_overdue = false;
    int error = 0;
    *ended = find_running_program(children, count);
    if (!*ended) {
        struct pollfd *lifelines = clp_zalloc(count, sizeof *lifelines);
        if (!lifelines)
            return ENOMEM;
        error = watch_forks(children, count, lifelines, ended, &is_overdue);
        free(lifelines);
        if (error)
            return error;
    }
    CLP_ASSERT(*ended && (*ended)->state == CLP_CHILD_RUNNING);
    if (is_overdue) {
        clp_posix_kill_child(*ended);
        (*ended)->state = CLP_CHILD_TIMED_OUT;
    } else {
        error = reap(*ended);
        if (error)
            return error;
    }
    return clp_posix_read_child(*ended);
}

void clp_child_signal(const clp_child *child, int signal)
{
    if (child->state == CLP_CHILD_RUNNING)
        kill(child->handles->pid, signal);
}

const char *clp_child_signal_name(int signal)
{
    return strsignal(signal);
}

bool clp_child_was_stopped(const clp_child *child, clp_buf *cause)
{
    int signal = child->state == CLP_CHILD_SIGNALLED ? child->code : 0;
    if (signal == SIGKILL)
        clp_buf_puts(cause, "was killed, perhaps because the system ran out of memory");
    else if (signal == SIGTERM || signal == SIGINT || signal == SIGHUP || signal == SIGXCPU)
        clp_buf_printf(cause, "was stopped by a signal: %s", strsignal(signal));
    else if (signal == SIGXFSZ || child->met_file_limit)
        clp_buf_puts(cause, "passed the file size limit; raise it with ulimit -f");
    else
        return false;
    return true;
}

void clp_child_free(clp_child *child)
{
    if (child->state == CLP_CHILD_RUNNING)
        clp_posix_kill_child(child);
    child_handles *handles = child->handles;
    if (handles) {
        for (size_t i = 0; i < CHILD_FILE_COUNT; i++)
            if (handles->files[i] >= 0)
                close(handles->files[i]);
        if (child->shared)
            munmap(child->shared, handles->shared_size + 1);
        free(handles);
    }
    clp_buf_free(&child->output);
    clp_buf_free(&child->errors);
    clp_buf_free(&child->result);
    *child = (clp_child){0};
}
