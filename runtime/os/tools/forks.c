/* The children of os/child.h that are forks of this process: starting a function or an answerer,
 * and asking an answerer. posix/child.c has the rest of their lives. */
#include "os/child.h"

#include "os/posix/child_handles.h"
#include "os/posix/files.h"
#include "os/system/linux.h"
#include "os/tools/messages.h"

#include <errno.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <unistd.h>

/* A fork needs a large stack, since Clang recurses over expressions. Linux leaves 128 MiB free
 * below the stack, so a running process can raise its limit to this. */
enum { STACK_SIZE = 100 << 20 };

/* Sets a soft limit, unless the hard limit forbids that value. */
static void set_limit(int resource, uint64_t value)
{
    struct rlimit limit;
    if (getrlimit(resource, &limit) == 0 && value <= limit.rlim_max) {
        limit.rlim_cur = value;
        setrlimit(resource, &limit);
    }
}

/* Answers questions until the socket fails. */
static _Noreturn void run_answerer(const clp_child_request *request, int lifeline)
{
    clp_buf question = {0}, answer = {0};
    if (request->begin)
        request->begin(request->user);
    while (clp_message_receive(lifeline, 0, &question) == 0) {
        request->answer(request->user, clp_buf_span(&question), &answer);
        if (clp_message_send(lifeline, clp_buf_span(&answer)) != 0)
            break;
        clp_buf_truncate(&question, 0);
        clp_buf_truncate(&answer, 0);
    }
    _exit(1);
}

static _Noreturn void run_function(const clp_child_request *request, const clp_child *child)
{
    clp_buf result = {0};
    int code = request->function(request->user, child->shared, &result);
    char *has_returned = (char *)child->shared + request->shared_size;
    if (clp_posix_write(child->handles->files[CHILD_RESULT], clp_buf_span(&result)) == 0)
        *has_returned = 1;
    _exit(code);
}

static _Noreturn void be_the_fork(const clp_child_request *request, const clp_child *child,
                                  pid_t parent, int lifeline)
{
    const int *files = child->handles->files;
    clp_linux_end_with(parent);
    for (int i = CHILD_INPUT; i <= CHILD_ERRORS; i++)
        if (files[i] >= 0)
            dup2(files[i], i);
    set_limit(RLIMIT_CORE, 0);
    set_limit(RLIMIT_STACK, STACK_SIZE);
    if (request->memory_limit)
        set_limit(RLIMIT_DATA, request->memory_limit);
    if (request->answer)
        run_answerer(request, lifeline);
    run_function(request, child);
}

/* After a failure, `child` holds what was made so far, for clp_child_free. */
static int start_fork(const clp_child_request *request, clp_child *child)
{
    child_handles *handles = child->handles;
    void *shared = mmap(NULL, request->shared_size + 1, PROT_READ | PROT_WRITE,
                        MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (shared == MAP_FAILED)
        return errno;
    child->shared = shared;
    handles->shared_size = request->shared_size;
    if (request->time_limit > 0)
        handles->deadline = clp_os_seconds() + request->time_limit;

    enum { PARENTS_END, CHILDS_END };
    int lifeline[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, lifeline) != 0)
        return errno;
    handles->files[CHILD_LIFELINE] = lifeline[PARENTS_END];

    pid_t parent = getpid();
    handles->pid = fork();
    if (handles->pid == 0)
        be_the_fork(request, child, parent, lifeline[CHILDS_END]);
    int error = handles->pid < 0 ? errno : 0;
    close(lifeline[CHILDS_END]);
    return error;
}

int clp_child_fork(const clp_child_request *request, clp_child *child)
{
    CLP_ASSERT(request->function || request->answer);
    int error = clp_posix_open_child(request, child);
    if (!error)
        error = start_fork(request, child);
    if (error)
        clp_child_free(child);
    else
        child->state = CLP_CHILD_RUNNING;
    return error;
}

int clp_child_ask(clp_child *child, clp_span question, double time_limit, clp_buf *answer)
{
    int lifeline = child->handles->files[CHILD_LIFELINE];
    CLP_ASSERT(lifeline >= 0);
    int error = clp_message_send(lifeline, question);
    if (!error)
        error = clp_message_receive(lifeline, clp_os_seconds() + time_limit, answer);
    if (!error || error == EINTR)
        return error;
    /* The child has ended, or has failed to answer. Its state will tell the caller which. */
    clp_posix_kill_child(child);
    if (error == ETIMEDOUT)
        child->state = CLP_CHILD_TIMED_OUT;
    return clp_posix_read_child(child);
}

size_t clp_os_cores(void)
{
    cpu_set_t cores;
    if (sched_getaffinity(0, sizeof cores, &cores) != 0)
        return 1;
    return (size_t)CPU_COUNT(&cores);
}
