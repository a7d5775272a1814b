/* Starts a child: opens the files for its streams, and then runs a program by vfork and exec, or a
 * function in a fork. child.c has the rest of a child's life. */
#include "os/child.h"

#include "os/posix/child_handles.h"
#include "os/posix/files.h"
#include "os/posix/messages.h"
#include "os/signals.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

/* A fork needs a large stack, since Clang recurses over expressions. Linux leaves 128 MiB free
 * below the stack, so a running process can raise its limit to this. */
enum { STACK_SIZE = 100 << 20 };

/* Opens a file for one stream, or gives -1 and sets errno. Its descriptor is above the streams' own
 * numbers, so that putting one stream in place never closes another. */
static int open_stream(bool is_discarded)
{
    int fd;
    if (is_discarded)
        fd = open("/dev/null", O_RDWR | O_CLOEXEC);
    else
        fd = memfd_create("clpipe", MFD_CLOEXEC);
    if (fd < 0 || fd > CHILD_RESULT)
        return fd;
    int higher = fcntl(fd, F_DUPFD_CLOEXEC, CHILD_RESULT + 1);
    close(fd);
    return higher;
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
        files[i] = open_stream(i == CHILD_OUTPUT && request->discards_output);
        if (files[i] < 0)
            return errno;
    }
    if (request->input)
        return fill_input(files[CHILD_INPUT], *request->input);
    return 0;
}

/* In a child: has the kernel kill it when its parent ends, and exits if that has happened already.
 */
static void end_with(pid_t parent)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != parent)
        _exit(1);
}

static void reset_signal_handlers(void)
{
    for (int number = 1; number < NSIG; number++) {
        struct sigaction action;
        if (sigaction(number, NULL, &action) != 0)
            continue;
        if (action.sa_handler != SIG_IGN && action.sa_handler != SIG_DFL)
            sigaction(number, &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
    }
}

/* Runs in the child of a vfork, with all signals blocked, and returns only when it fails. That
 * child shares the parent's memory, so the parent's handlers must be gone before `mask` lets
 * signals in again. `parent` is 0 if the program may outlive it. */
static int become_program(const char *path, char *const *argv, const int *files, pid_t parent,
                          const sigset_t *mask)
{
    reset_signal_handlers();
    if (parent)
        end_with(parent);
    for (int i = CHILD_INPUT; i <= CHILD_RESULT; i++)
        if (files[i] >= 0 && dup2(files[i], i) < 0)
            return errno;
    pthread_sigmask(SIG_SETMASK, mask, NULL);
    execv(path, argv);
    return errno;
}

/* This uses vfork, since posix_spawn cannot make a child end with its parent. Signals are blocked
 * until the child is marked as running, so that a handler can forward them to it. */
static int spawn(const char *path, const clp_child_request *request, clp_child *child)
{
    sigset_t all, mask;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &mask);
    volatile int error = 0; /* the child sets this, in the memory that the two share */
    volatile pid_t parent = request->ends_with_parent ? getpid() : 0;
    /* NOLINTBEGIN(clang-analyzer-*fork) */
    pid_t pid = vfork();
    if (pid == 0) {
        error = become_program(path, request->argv, child->handles->files, parent, &mask);
        _exit(1);
    }
    /* NOLINTEND(clang-analyzer-*fork) */
    if (pid < 0)
        error = errno;
    else if (error)
        waitpid(pid, NULL, 0);
    else
        child->state = CLP_CHILD_RUNNING;
    child->handles->pid = pid;
    pthread_sigmask(SIG_SETMASK, &mask, NULL);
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
    while (clp_posix_receive(lifeline, 0, &question) == 0) {
        request->answer(request->user, clp_buf_span(&question), &answer);
        if (clp_posix_send(lifeline, clp_buf_span(&answer)) != 0)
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
    end_with(parent);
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

int clp_child_start(const clp_child_request *request, clp_child *child)
{
    CLP_ASSERT(request->argv || request->function || request->answer);
    *child = (clp_child){.handles = clp_zalloc(1, sizeof(child_handles))};
    if (!child->handles)
        return ENOMEM;
    for (size_t i = 0; i < CHILD_FILE_COUNT; i++)
        child->handles->files[i] = -1;
    int error = open_streams(request, child->handles->files);
    if (!error && request->argv)
        error = start_program(request, child);
    else if (!error)
        error = start_fork(request, child);
    if (error)
        clp_child_free(child);
    else
        child->state = CLP_CHILD_RUNNING;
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
