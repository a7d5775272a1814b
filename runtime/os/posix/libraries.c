/* Where programs and loaded libraries are. */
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
    bool in_library =
        dladdr1(address, &symbol, (void **)&object, RTLD_DL_LINKMAP) && object && object->l_name[0];
    int error = clp_os_real_path(in_library ? object->l_name : "/proc/self/exe", out);
    if (!error)
        clp_buf_truncate(out, clp_path_folder(clp_buf_str(out)).size);
    return error;
}

int clp_os_own_folder(clp_buf *out)
{
    static const char anchor;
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

const void *clp_os_keep_library(const void *address)
{
    Dl_info symbol;
    if (!dladdr(address, &symbol))
        return address;
    /* This finds nothing for the program itself, which stays anyway. */
    (void)dlopen(symbol.dli_fname, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
    return symbol.dli_fbase;
}
