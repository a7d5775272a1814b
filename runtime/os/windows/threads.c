/* Locks and each thread's own buffer, for os/os.h on Windows. The buffers are in fiber-local
 * storage, which unlike thread-local storage calls a destructor when a thread ends. */
#include "os/windows/system.h"

#include <stdlib.h>

/* SRWLOCK_INIT is all zeros. */
_Static_assert(sizeof(SRWLOCK) <= sizeof(clp_mutex), "a clp_mutex holds the system's");

void clp_os_lock(clp_mutex *mutex)
{
    AcquireSRWLockExclusive((void *)mutex);
}

void clp_os_unlock(clp_mutex *mutex)
{
    ReleaseSRWLockExclusive((void *)mutex);
}

static DWORD slot = FLS_OUT_OF_INDEXES;

static void WINAPI free_thread_buffer(void *buffer)
{
    if (buffer)
        clp_buf_free(buffer);
    free(buffer);
}

/* A thread may end after FreeLibrary, and then still calls free_thread_buffer. So this first pins
 * the DLL that holds this code, which keeps it loaded. */
static BOOL WINAPI make_slot(INIT_ONCE *once, void *given, void **result)
{
    (void)once;
    (void)given;
    (void)result;
    HMODULE own;
    if (GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_PIN,
                           (const void *)&slot, &own))
        slot = FlsAlloc(free_thread_buffer);
    return TRUE;
}

clp_buf *clp_os_thread_buffer(void)
{
    static INIT_ONCE once = INIT_ONCE_STATIC_INIT;
    InitOnceExecuteOnce(&once, make_slot, NULL, NULL);
    if (slot == FLS_OUT_OF_INDEXES)
        return NULL;
    clp_buf *buffer = FlsGetValue(slot);
    if (buffer)
        return buffer;
    buffer = calloc(1, sizeof *buffer);
    if (buffer && !FlsSetValue(slot, buffer)) {
        free(buffer);
        return NULL;
    }
    return buffer;
}
