/* The system calls for programs, threads and loaded libraries. */
#include "os/os.h"

#include <dlfcn.h>
#include <errno.h>
#include <link.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

static int spawn_and_wait(char *const *argv, const int streams[3], int *status)
{
    posix_spawn_file_actions_t actions;
    int error = posix_spawn_file_actions_init(&actions);
    if (error)
        return error;
    for (int i = 0; i < 3 && !error; i++)
        if (streams[i] >= 0)
            error = posix_spawn_file_actions_adddup2(&actions, streams[i], i);
    pid_t child = 0;
    if (!error)
        error = posix_spawnp(&child, argv[0], &actions, NULL, argv, environ);
    posix_spawn_file_actions_destroy(&actions);
    int raw = 0;
    while (!error && waitpid(child, &raw, 0) < 0)
        if (errno == ECHILD) /* the application reaps its children itself */
            break;
        else
            error = errno == EINTR ? 0 : errno;
    *status = WIFSIGNALED(raw) ? 128 + WTERMSIG(raw) : WEXITSTATUS(raw);
    return error;
}

/* The streams are files in memory, which unlike pipes can neither fill up nor raise SIGPIPE. */
int clp_os_run(char *const *argv, clp_process *process)
{
    clp_buf *const sinks[3] = {NULL, process->output, process->errors};
    int streams[3] = {-1, -1, -1};
    int error = 0;
    for (int i = 0; i < 3 && !error; i++)
        if ((i == 0 || sinks[i]) && (streams[i] = memfd_create("clpipe", MFD_CLOEXEC)) < 0)
            error = errno;
    if (!error)
        error = clp_os_write_fd(streams[0], process->input);
    if (!error && lseek(streams[0], 0, SEEK_SET) < 0)
        error = errno;
    if (!error)
        error = spawn_and_wait(argv, streams, &process->status);
    for (int i = 0; i < 3; i++) {
        if (!error && sinks[i])
            error = lseek(streams[i], 0, SEEK_SET) < 0
                        ? errno
                        : clp_os_read_fd(streams[i], CLP_MAX_FILE_SIZE, sinks[i]);
        if (streams[i] >= 0)
            close(streams[i]);
    }
    return error;
}

void clp_os_lock(clp_mutex *mutex)
{
    pthread_mutex_lock(mutex);
}

bool clp_os_try_lock(clp_mutex *mutex)
{
    return pthread_mutex_trylock(mutex) == 0;
}

void clp_os_unlock(clp_mutex *mutex)
{
    pthread_mutex_unlock(mutex);
}

static pthread_key_t thread_key;
static bool thread_key_made;

static void free_thread_buffer(void *buffer)
{
    clp_buf_free(buffer);
    free(buffer);
}

static void make_thread_key(void)
{
    thread_key_made = pthread_key_create(&thread_key, free_thread_buffer) == 0;
}

clp_buf *clp_os_thread_buffer(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (pthread_once(&once, make_thread_key) != 0 || !thread_key_made)
        return NULL;
    clp_buf *buffer = pthread_getspecific(thread_key);
    if (!buffer && (buffer = calloc(1, sizeof *buffer)) &&
        pthread_setspecific(thread_key, buffer) != 0) {
        free(buffer);
        return NULL;
    }
    return buffer;
}

static void (*exit_handler)(void);
static pid_t exit_handler_owner;

static void call_exit_handler(void *unused)
{
    (void)unused;
    if (getpid() == exit_handler_owner)
        exit_handler();
}

/* An atexit handler would be too late, since a driver's destructors run among those. The main
 * thread's own destructors run before them all. */
bool clp_os_before_exit(void (*handler)(void))
{
    int (*at_thread_exit)(void (*)(void *), void *, void *);
    if (exit_handler_owner != getpid() && gettid() == getpid()) {
        *(void **)&at_thread_exit = dlsym(RTLD_DEFAULT, "__cxa_thread_atexit_impl");
        exit_handler = handler;
        if (at_thread_exit && at_thread_exit(call_exit_handler, NULL, &exit_handler) == 0)
            exit_handler_owner = getpid();
    }
    return exit_handler_owner == getpid();
}

static int match_library(struct dl_phdr_info *library, size_t size, void *name)
{
    (void)size;
    const char *slash = strrchr(library->dlpi_name, '/'), **wanted = name;
    if (!slash || strncmp(slash + 1, *wanted, strlen(*wanted)) != 0)
        return 0;
    *wanted = library->dlpi_name;
    return 1;
}

void *clp_os_next_symbol(const char *library, const char *name)
{
    void *found = dlsym(RTLD_NEXT, name);
    void *handle = !found && dl_iterate_phdr(match_library, &library)
                       ? dlopen(library, RTLD_LAZY | RTLD_NOLOAD)
                       : NULL;
    return handle ? dlsym(handle, name) : found;
}
