/* The streams are files in memory, which unlike pipes can neither fill up nor raise SIGPIPE. */
#include "os/child.h"

#include "os/posix/files.h"
#include "os/posix/messages.h"
#include "os/signals.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

/* The first four are the clp_streams. The lifeline is a socket that closes when the child ends,
 * and carries the questions and answers. */
enum { INPUT, OUTPUT, ERRORS, RESULT, LIFELINE, FILE_COUNT };

/* Clang recurses over expressions. The kernel leaves 128 MiB free below the stack. */
enum { STACK_SIZE = 100 << 20 };

typedef struct clp_child_handles {
    pid_t pid;
    int files[FILE_COUNT];
    double deadline;    /* or 0. The parent keeps the time, since a driver may take over signals */
    size_t shared_size; /* the byte after it says that the function has returned */
} handles;

/* Above the streams' own numbers, so that putting one in place never closes another. */
static int open_file(bool is_discarded)
{
    int low =
        is_discarded ? open("/dev/null", O_RDWR | O_CLOEXEC) : memfd_create("clpipe", MFD_CLOEXEC);
    if (low < 0 || low > RESULT)
        return low;
    int high = fcntl(low, F_DUPFD_CLOEXEC, RESULT + 1);
    close(low);
    return high;
}

static int open_files(const clp_child_request *request, int *files)
{
    const bool is_wanted[] = {request->input, request->captures_output || request->discards_output,
                              request->captures_errors,
                              request->captures_result || request->function};
    for (size_t i = 0; i < CLP_COUNT(is_wanted); i++)
        if (is_wanted[i] && (files[i] = open_file(i == OUTPUT && request->discards_output)) < 0)
            return errno;
    if (request->input && !clp_posix_fits_file_limit(request->input->size))
        return EFBIG;
    int error = request->input ? clp_posix_write(files[INPUT], *request->input) : 0;
    return !error && request->input && lseek(files[INPUT], 0, SEEK_SET) < 0 ? errno : error;
}

static void end_with(pid_t parent)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != parent)
        _exit(1);
}

/* This shares the parent's memory, so none of the parent's handlers may run. */
static int become_program(const char *path, char *const *argv, const handles *h, pid_t parent,
                          const sigset_t *mask)
{
    struct sigaction action;
    for (int i = 1; i < NSIG; i++)
        if (sigaction(i, NULL, &action) == 0 && action.sa_handler != SIG_IGN &&
            action.sa_handler != SIG_DFL)
            sigaction(i, &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
    if (parent)
        end_with(parent);
    for (int i = INPUT; i <= RESULT; i++)
        if (h->files[i] >= 0 && dup2(h->files[i], i) < 0)
            return errno;
    pthread_sigmask(SIG_SETMASK, mask, NULL);
    execv(path, argv);
    return errno;
}

/* posix_spawn cannot tie a child to its parent. Signals wait until the child is known to run, so
 * that a handler can pass them on. */
static int spawn(const clp_child_request *request, clp_child *child)
{
    char *const *argv = request->argv;
    handles *h = child->handles;
    clp_buf found = {0};
    volatile int error = strchr(argv[0], '/') ? 0 : clp_os_find_program(argv[0], &found);
    if (!error) {
        sigset_t all, mask;
        sigfillset(&all);
        pthread_sigmask(SIG_SETMASK, &all, &mask);
        volatile pid_t parent = request->ends_with_parent ? getpid() : 0;
        /* NOLINTBEGIN(clang-analyzer-*fork) */
        pid_t pid = vfork();
        if (pid == 0) {
            error = become_program(found.size ? found.data : argv[0], argv, h, parent, &mask);
            _exit(1);
        }
        /* NOLINTEND(clang-analyzer-*fork) */
        if (pid < 0)
            error = errno;
        else if (error)
            waitpid(pid, NULL, 0);
        else
            child->state = CLP_CHILD_RUNNING;
        h->pid = pid;
        pthread_sigmask(SIG_SETMASK, &mask, NULL);
    }
    clp_buf_free(&found);
    return error;
}

static void set_limit(int resource, uint64_t value)
{
    struct rlimit limit;
    if (getrlimit(resource, &limit) == 0 && value <= limit.rlim_max) {
        limit.rlim_cur = value;
        setrlimit(resource, &limit);
    }
}

static _Noreturn void answer_all(const clp_child_request *request, int socket)
{
    clp_buf question = {0}, answer = {0};
    while (!clp_posix_receive(socket, 0, &question)) {
        request->answer(request->user, clp_buf_span(&question), &answer);
        if (clp_posix_send(socket, clp_buf_span(&answer)))
            break;
        clp_buf_truncate(&question, 0);
        clp_buf_truncate(&answer, 0);
    }
    _exit(1);
}

static _Noreturn void be_the_child(const clp_child_request *request, const clp_child *child,
                                   pid_t parent, int socket)
{
    const int *files = child->handles->files;
    end_with(parent);
    for (int i = INPUT; i <= ERRORS; i++)
        if (files[i] >= 0)
            dup2(files[i], i);
    set_limit(RLIMIT_CORE, 0);
    set_limit(RLIMIT_STACK, STACK_SIZE);
    if (request->memory_limit)
        set_limit(RLIMIT_DATA, request->memory_limit);
    if (request->answer)
        answer_all(request, socket);
    clp_buf result = {0};
    int code = request->function(request->user, child->shared, &result);
    ((char *)child->shared)[request->shared_size] =
        clp_posix_write(files[RESULT], clp_buf_span(&result)) == 0 ? 1 : 0;
    _exit(code);
}

static int fork_for(const clp_child_request *request, clp_child *child)
{
    handles *h = child->handles;
    int ends[2];
    void *shared = mmap(NULL, request->shared_size + 1, PROT_READ | PROT_WRITE,
                        MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (shared == MAP_FAILED)
        return errno;
    child->shared = shared;
    h->shared_size = request->shared_size;
    h->deadline = request->time_limit > 0 ? clp_os_seconds() + request->time_limit : 0;
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return errno;
    h->files[LIFELINE] = ends[0];
    pid_t parent = getpid();
    if ((h->pid = fork()) == 0)
        be_the_child(request, child, parent, ends[1]);
    int error = h->pid < 0 ? errno : 0;
    close(ends[1]);
    return error;
}

int clp_child_start(const clp_child_request *request, clp_child *child)
{
    *child = (clp_child){.handles = clp_zalloc(1, sizeof(handles))};
    if (!child->handles)
        return ENOMEM;
    for (size_t i = 0; i < FILE_COUNT; i++)
        child->handles->files[i] = -1;
    int error = open_files(request, child->handles->files);
    if (!error)
        error = request->argv ? spawn(request, child) : fork_for(request, child);
    if (error)
        clp_child_free(child);
    else
        child->state = CLP_CHILD_RUNNING;
    return error;
}

static int reap(clp_child *child)
{
    const handles *h = child->handles;
    int status = 0;
    if (waitpid(h->pid, &status, 0) < 0) {
        if (errno != ECHILD)
            return errno;
        child->state = CLP_CHILD_ENDED;
        return 0;
    }
    bool has_returned = !child->shared || ((const char *)child->shared)[h->shared_size];
    child->state = WIFSIGNALED(status) ? CLP_CHILD_SIGNALLED
                   : has_returned      ? CLP_CHILD_DONE
                                       : CLP_CHILD_EXITED;
    child->code = WIFSIGNALED(status) ? WTERMSIG(status) : WEXITSTATUS(status);
    return 0;
}

static void stop(clp_child *child)
{
    clp_child_signal(child, SIGKILL);
    while (reap(child) == EINTR) {
    }
}

static int read_back(clp_child *child)
{
    clp_buf *const sinks[] = {
        [OUTPUT] = &child->output, [ERRORS] = &child->errors, [RESULT] = &child->result};
    int error = 0;
    for (int i = OUTPUT; i <= RESULT && !error; i++) {
        int file = child->handles->files[i];
        if (file >= 0)
            error =
                lseek(file, 0, SEEK_SET) < 0
                    ? errno
                    : clp_posix_read(file, i == RESULT ? SIZE_MAX : CLP_MAX_FILE_SIZE, sinks[i]);
        child->met_file_limit |= file >= 0 && !clp_posix_fits_file_limit(sinks[i]->size + 1);
    }
    return error;
}

/* Sets `*ended` to a child that has ended or is overdue. */
static int watch(clp_child *children, size_t count, struct pollfd *lifelines, clp_child **ended,
                 bool *is_overdue)
{
    enum { LONGEST_WAIT = 3600 };
    double wait = LONGEST_WAIT, now = clp_os_seconds();
    for (size_t i = 0; i < count; i++) {
        const handles *h = children[i].state == CLP_CHILD_RUNNING ? children[i].handles : NULL;
        lifelines[i] = (struct pollfd){.fd = h ? h->files[LIFELINE] : -1};
        if (h && lifelines[i].fd < 0) {
            *ended = &children[i];
            return 0;
        }
        if (h && h->deadline > 0 && h->deadline - now < wait) {
            wait = h->deadline > now ? h->deadline - now : 0;
            *ended = &children[i];
        }
    }
    int ready = poll(lifelines, count, (int)(wait * 1e3) + 1);
    for (size_t i = count; ready > 0 && i-- > 0;)
        if (lifelines[i].revents)
            *ended = &children[i];
    *is_overdue = ready == 0;
    return ready < 0 ? errno : 0;
}

int clp_child_wait(clp_child *children, size_t count, clp_child **ended)
{
    struct pollfd *lifelines = clp_zalloc(count, sizeof *lifelines);
    bool is_overdue = false;
    int error = lifelines ? 0 : ENOMEM;
    for (*ended = NULL; !error && !*ended;)
        error = watch(children, count, lifelines, ended, &is_overdue);
    free(lifelines);
    if (error || (!is_overdue && (error = reap(*ended))))
        return error;
    if (is_overdue) {
        stop(*ended);
        (*ended)->state = CLP_CHILD_TIMED_OUT;
    }
    return read_back(*ended);
}

int clp_child_run(const clp_child_request *request, clp_child *child)
{
    clp_child *ended;
    int error = clp_child_start(request, child);
    while ((!error || error == EINTR) && child->state == CLP_CHILD_RUNNING) {
        if (clp_os_is_interrupted())
            return EINTR;
        error = clp_child_wait(child, 1, &ended);
    }
    return error;
}

int clp_child_ask(clp_child *child, clp_span question, double time_limit, clp_buf *answer)
{
    int socket = child->handles->files[LIFELINE], error = clp_posix_send(socket, question);
    if (!error)
        error = clp_posix_receive(socket, clp_os_seconds() + time_limit, answer);
    if (!error || error == EINTR)
        return error;
    stop(child);
    if (error == ETIMEDOUT)
        child->state = CLP_CHILD_TIMED_OUT;
    return read_back(child);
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
        stop(child);
    for (size_t i = 0; child->handles && i < FILE_COUNT; i++)
        if (child->handles->files[i] >= 0)
            close(child->handles->files[i]);
    if (child->handles && child->shared)
        munmap(child->shared, child->handles->shared_size + 1);
    free(child->handles);
    clp_buf_free(&child->output);
    clp_buf_free(&child->errors);
    clp_buf_free(&child->result);
    *child = (clp_child){0};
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

size_t clp_os_cores(void)
{
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? (size_t)CPU_COUNT(&cores) : 1;
}
