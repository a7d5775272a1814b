/* Finds programs on PATH, and the folders of loaded code, for os/os.h on POSIX. */
#include "os/os.h"
#include "os/paths.h"
#include "os/system/system.h"

#include <errno.h>
#include <unistd.h>

int clp_os_library_folder(const void *address, clp_buf *out)
{
    const char *path = clp_system_code_path(address);
    int error = path ? clp_os_real_path(path, out) : ENOENT;
    if (!error)
        clp_buf_truncate(out, clp_path_folder(clp_buf_str(out)).size);
    return error;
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
