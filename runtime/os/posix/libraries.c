/* Finds programs on PATH, and the libraries that are loaded in this process, for os/os.h on POSIX.
 * The libraries are found through the GNU extensions of the dynamic linker. */
#include "base/strings.h"
#include "os/os.h"
#include "os/paths.h"

#include <dlfcn.h>
#include <errno.h>
#include <link.h>
#include <string.h>
#include <unistd.h>

int clp_os_library_folder(const void *address, clp_buf *out)
{
    Dl_info symbol;
    struct link_map *object = NULL;
    bool is_known = dladdr1(address, &symbol, (void **)&object, RTLD_DL_LINKMAP) && object;
    bool in_library = is_known && object->l_name[0] != '\0'; /* the executable's name is empty */
    int error = clp_os_real_path(in_library ? object->l_name : "/proc/self/exe", out);
    if (!error)
        clp_buf_truncate(out, clp_path_folder(clp_buf_str(out)).size);
    return error;
}

int clp_os_own_folder(clp_buf *out)
{
    static const char anchor; /* any address in this code's own file */
    return clp_os_library_folder(&anchor, out);
}

int clp_os_find_program(const char *name, clp_buf *path)
{
    clp_list folders = {0}, files = {0};
    clp_os_env_paths("PATH", &folders);
    for (size_t i = 0; i < folders.count; i++)
        clp_list_addf(&files, "%s/%s", folders.items[i], name);
    int error = folders.failed || files.failed ? ENOMEM : ENOENT;
    for (size_t i = 0; error == ENOENT && i < files.count; i++)
        if (access(files.items[i], X_OK) == 0)
            error = clp_os_real_path(files.items[i], path);
    clp_list_free(&folders);
    clp_list_free(&files);
    return error;
}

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
