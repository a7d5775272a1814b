/* What the layer needs of os/os.h as a guest in another's process: the functions that it hides,
 * staying loaded, and the main thread's exit. All come from extensions of the dynamic linker. */
#include "base/strings.h"
#include "os/os.h"

#include <dlfcn.h>
#include <link.h>
#include <string.h>
#include <unistd.h>

typedef struct {
    const char *prefix; /* of the wanted library's file name */
    const char *path;   /* of the library that was found */
} library_search;

/* For dl_iterate_phdr, which stops when this returns 1. */
static int match_library(struct dl_phdr_info *library, size_t size, void *user)
{
    (void)size;
    library_search *search = user;
    const char *slash = strrchr(library->dlpi_name, '/');
    if (!slash || !clp_starts_with(slash + 1, search->prefix))
        return 0;
    search->path = library->dlpi_name;
    return 1;
}

void *clp_os_next_symbol(const char *library, const char *name)
{
    void *found = dlsym(RTLD_NEXT, name);
    if (found)
        return found;
    /* A library that was opened with RTLD_LOCAL is not in the search order. */
    library_search search = {.prefix = library};
    if (!dl_iterate_phdr(match_library, &search))
        return NULL;
    void *handle = dlopen(search.path, RTLD_LAZY | RTLD_NOLOAD);
    if (!handle)
        return NULL;
    return dlsym(handle, name);
}

const void *clp_os_keep_library(const void *address)
{
    Dl_info symbol;
    if (!dladdr(address, &symbol))
        return address;
    /* This marks a loaded library as never to be unloaded. It fails for the executable, which stays
     * anyway. */
    (void)dlopen(symbol.dli_fname, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
    return symbol.dli_fbase;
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
