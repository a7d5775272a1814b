/* Files that have one holder at a time (clp_held_file in os/os.h), on Windows. The holder opens the
 * file with no sharing, so that nobody can open it again until the handle is closed. */
#include "os/windows/system.h"

#include <errno.h>

static HANDLE handle_of(clp_held_file file)
{
    return LongToHandle((long)file.handle);
}

int clp_os_hold(const char *path, clp_held_file *file)
{
    clp_buf wide = {0};
    const wchar_t *name = clp_windows_path(path, &wide);
    HANDLE handle = INVALID_HANDLE_VALUE;
    if (name)
        handle = CreateFileW(name, GENERIC_READ | GENERIC_WRITE, 0, NULL, OPEN_ALWAYS,
                             FILE_ATTRIBUTE_NORMAL, NULL);
    bool is_open = handle != INVALID_HANDLE_VALUE;
    bool is_busy = !is_open && GetLastError() == ERROR_SHARING_VIOLATION;
    int error = is_busy ? EBUSY : clp_windows_status(is_open);
    clp_buf_free(&wide);
    file->handle = HandleToLong(handle);
    return error;
}

/* In these two, the zeroed OVERLAPPED gives the offset: the file's start. */
bool clp_os_read_held(clp_held_file file, void *data, size_t size)
{
    OVERLAPPED start = {0};
    DWORD done = 0;
    return ReadFile(handle_of(file), data, (DWORD)size, &done, &start) && done == size;
}

bool clp_os_write_held(clp_held_file file, const void *data, size_t size)
{
    OVERLAPPED start = {0};
    DWORD done = 0;
    return WriteFile(handle_of(file), data, (DWORD)size, &done, &start) && done == size;
}

void clp_os_let_go(clp_held_file file)
{
    CloseHandle(handle_of(file));
}
