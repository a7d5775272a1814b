/* The part of os/os.h that is about threads, on POSIX: locks, each thread's own buffer, and the
 * handler for the main thread's exit. */
#include "os/os.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

/* On Linux, PTHREAD_MUTEX_INITIALIZER is all zeros. */
_Static_assert(sizeof(pthread_mutex_t) <= sizeof(clp_mutex), "a clp_mutex holds the system's");

void clp_os_lock(clp_mutex *mutex)
{
    pthread_mutex_lock((void *)mutex);
}

bool clp_os_try_lock(clp_mutex *mutex)
{
    return pthread_mutex_trylock((void *)mutex) == 0;
}

void clp_os_unlock(clp_mutex *mutex)
{
    pthread_mutex_unlock((void *)mutex);
}

static pthread_key_t thread_key;
static _Atomic bool thread_key_made;

static void free_thread_buffer(void *buffer)
{
    clp_buf_free(buffer);
    free(buffer);
}

static void make_thread_key(void)
{
    thread_key_made = pthread_key_create(&thread_key, free_thread_buffer) == 0;
}

/* A plugin that holds this code may be unloaded while threads live on, and their ends must then not
 * call free_thread_buffer. So unloading deletes the key. It frees the calling thread's buffer, and
 * those of other threads leak. */
__attribute__((destructor)) static void delete_thread_key(void)
{
    if (!thread_key_made)
        return;
    void *buffer = pthread_getspecific(thread_key);
    thread_key_made = false;
    pthread_key_delete(thread_key);
    if (buffer)
        free_thread_buffer(buffer);
}

clp_buf *clp_os_thread_buffer(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (pthread_once(&once, make_thread_key) != 0 || !thread_key_made)
        return NULL;
    clp_buf *buffer = pthread_getspecific(thread_key);
    if (buffer)
        return buffer;
    buffer = calloc(1, sizeof *buffer);
    if (buffer && pthread_setspecific(thread_key, buffer) != 0) {
        free(buffer);
        return NULL;
    }
    return buffer;
}

static void (*exit_handler)(void);
/* The process that registered the handler. Its forks inherit that, and must not run the handler. */
static pid_t exit_handler_owner;

static void call_exit_handler(void *unused)
{
    (void)unused;
    if (getpid() == exit_handler_owner)
        exit_handler();
}

/* An atexit handler would be too late, since a driver's destructors run among those handlers. The
 * destructors of the main thread's C++ thread_local objects run before them all, so this registers
 * one, with the C library's function for that. The C library also keeps the code loaded. */
bool clp_os_before_exit(void (*handler)(void))
{
    if (exit_handler_owner == getpid())
        return true;
    bool is_main_thread = gettid() == getpid();
    if (!is_main_thread)
        return false;
    int (*at_thread_exit)(void (*destructor)(void *), void *object, void *address_in_library);
    *(void **)&at_thread_exit = dlsym(RTLD_DEFAULT, "__cxa_thread_atexit_impl");
    exit_handler = handler;
    if (!at_thread_exit || at_thread_exit(call_exit_handler, NULL, &exit_handler) != 0)
        return false;
    exit_handler_owner = getpid();
    return true;
}
