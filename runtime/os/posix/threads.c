/* The part of os/os.h that is about threads, on POSIX: locks, and each thread's own buffer. */
#include "os/os.h"

#include <pthread.h>
#include <stdlib.h>

/* What a clp_mutex holds. Zeros are not a valid pthread_mutex_t on every system, and on macOS they
 * are not. So each is made ready at its first use. */
typedef struct {
    pthread_mutex_t mutex;
    _Atomic bool is_ready;
} lazy_mutex;
_Static_assert(sizeof(lazy_mutex) <= sizeof(clp_mutex), "a clp_mutex holds the system's");

static pthread_mutex_t *made_ready(clp_mutex *mutex)
{
    static pthread_mutex_t first_uses = PTHREAD_MUTEX_INITIALIZER;
    lazy_mutex *lazy = (void *)mutex;
    if (!lazy->is_ready) {
        pthread_mutex_lock(&first_uses);
        if (!lazy->is_ready)
            pthread_mutex_init(&lazy->mutex, NULL);
        lazy->is_ready = true;
        pthread_mutex_unlock(&first_uses);
    }
    return &lazy->mutex;
}

void clp_os_lock(clp_mutex *mutex)
{
    pthread_mutex_lock(made_ready(mutex));
}

bool clp_os_try_lock(clp_mutex *mutex)
{
    return pthread_mutex_trylock(made_ready(mutex)) == 0;
}

void clp_os_unlock(clp_mutex *mutex)
{
    pthread_mutex_unlock(made_ready(mutex));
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
