/* Files, folders and the standard streams. */
#include "os/windows/system.h"

#include "base/strings.h"
#include "os/paths.h"

#include <errno.h>
#include <wchar.h>

enum { MOST_AT_ONCE = 1 << 24, MOST_TRIES = 100, MILLISECONDS_BETWEEN = 10 };

/* Others may replace or remove the file meanwhile. It opens folders too. */
static int open_file(const char *path, DWORD access, DWORD creation, HANDLE *file)
{
    clp_buf wide = {0};
    const wchar_t *name = clp_windows_path(path, &wide);
    *file = name ? CreateFileW(name, access, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE,
                               NULL, creation, FILE_FLAG_BACKUP_SEMANTICS, NULL)
                 : INVALID_HANDLE_VALUE;
    int error = clp_windows_status(*file != INVALID_HANDLE_VALUE);
    clp_buf_free(&wide);
    return error;
}

static clp_file_info info_of(HANDLE file)
{
    BY_HANDLE_FILE_INFORMATION found;
    if (GetFileType(file) != FILE_TYPE_DISK || !GetFileInformationByHandle(file, &found))
        return (clp_file_info){0};
    bool is_folder = found.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY;
    clp_file_info info = {.size = (uint64_t)found.nFileSizeHigh << 32 | found.nFileSizeLow,
                          .device = found.dwVolumeSerialNumber,
                          .inode = (uint64_t)found.nFileIndexHigh << 32 | found.nFileIndexLow,
                          .modified = clp_windows_date(found.ftLastWriteTime),
                          .is_file = !is_folder,
                          .is_folder = is_folder};
    clp_windows_ask_rights(file, &info);
    return info;
}

int clp_os_info(const char *path, clp_file_info *info)
{
    HANDLE file;
    int error = open_file(path, FILE_READ_ATTRIBUTES | READ_CONTROL, OPEN_EXISTING, &file);
    *info = error ? (clp_file_info){0} : info_of(file);
    if (!error)
        CloseHandle(file);
    return error;
}

static int read_all(HANDLE file, size_t expected, size_t limit, clp_buf *out)
{
    for (size_t start = out->size, done = 0; done <= limit;) {
        size_t wanted = done < expected ? expected - done : 1 << 16;
        DWORD got = 0, step = wanted < MOST_AT_ONCE ? (DWORD)wanted : MOST_AT_ONCE;
        char *room = clp_buf_grow(out, step);
        if (!room)
            return ENOMEM;
        int error = clp_windows_status(ReadFile(file, room, step, &got, NULL) ||
                                       GetLastError() == ERROR_BROKEN_PIPE);
        clp_buf_truncate(out, start + (done += got));
        if (!got)
            return error;
    }
    return EFBIG;
}

static int read_file(const char *path, size_t limit, bool takes_pipes, clp_buf *out,
                     clp_file_info *info)
{
    HANDLE file;
    int error = open_file(path, GENERIC_READ, OPEN_EXISTING, &file);
    if (error)
        return error;
    *info = info_of(file);
    error = info->is_folder                  ? EISDIR
            : !info->is_file && !takes_pipes ? EINVAL
            : info->size > limit             ? EFBIG
                                             : read_all(file, (size_t)info->size, limit, out);
    CloseHandle(file);
    return error;
}

int clp_os_read(const char *path, size_t limit, clp_buf *out)
{
    return read_file(path, limit, true, out, &(clp_file_info){0});
}

int clp_os_read_regular(const char *path, size_t limit, clp_buf *out, clp_file_info *info)
{
    return read_file(path, limit, false, out, info);
}

static int write_all(HANDLE file, clp_span data)
{
    for (DWORD done; data.size; data = (clp_span){data.data + done, data.size - done})
        if (!WriteFile(file, data.data, data.size < MOST_AT_ONCE ? (DWORD)data.size : MOST_AT_ONCE,
                       &done, NULL))
            return clp_windows_status(FALSE);
    return 0;
}

/* A file cannot be replaced while it is open. Readers and virus scanners let go within moments. */
static int move_over(const char *from, const char *to)
{
    clp_buf wide_from = {0}, wide_to = {0};
    const wchar_t *source = clp_windows_path(from, &wide_from),
                  *target = clp_windows_path(to, &wide_to);
    int error = EACCES;
    for (int tries = 0; error == EACCES && tries < MOST_TRIES; tries++) {
        if (tries)
            Sleep(MILLISECONDS_BETWEEN);
        error = clp_windows_status(source && target &&
                                   MoveFileExW(source, target, MOVEFILE_REPLACE_EXISTING));
    }
    clp_buf_free(&wide_from);
    clp_buf_free(&wide_to);
    return error;
}

/* A file has its folder's rights in either mode. */
int clp_os_write(const char *path, clp_span data, clp_write_mode mode)
{
    (void)mode;
    HANDLE file;
    clp_span folder = clp_path_folder(path);
    clp_buf temporary = {0};
    clp_buf_printf(&temporary, "%.*s/" CLP_TEMPORARY_PREFIX "%lu-%lu-%.0f.tmp", (int)folder.size,
                   folder.data, GetCurrentProcessId(), GetCurrentThreadId(), clp_os_date() * 1e6);
    int error =
        temporary.failed ? ENOMEM : open_file(temporary.data, GENERIC_WRITE, CREATE_NEW, &file);
    if (!error) {
        error = write_all(file, data);
        int closed = clp_windows_status(CloseHandle(file));
        if (error || (error = closed) || (error = move_over(temporary.data, path)))
            clp_os_remove(temporary.data);
    }
    clp_buf_free(&temporary);
    return error;
}

int clp_os_can_write(const char *path)
{
    HANDLE file;
    int error = open_file(path, FILE_WRITE_DATA, OPEN_EXISTING, &file);
    if (!error)
        CloseHandle(file);
    return error;
}

int clp_os_remove(const char *path)
{
    clp_buf wide = {0};
    const wchar_t *name = clp_windows_path(path, &wide);
    int error = clp_windows_status(name && DeleteFileW(name));
    clp_buf_free(&wide);
    return error;
}

int clp_os_touch(const char *path)
{
    HANDLE file;
    FILETIME now;
    int error = open_file(path, FILE_WRITE_ATTRIBUTES, OPEN_EXISTING, &file);
    if (error)
        return error;
    GetSystemTimeAsFileTime(&now);
    error = clp_windows_status(SetFileTime(file, NULL, NULL, &now));
    CloseHandle(file);
    return error;
}

static int make_folder(const char *path, PSECURITY_DESCRIPTOR rights)
{
    clp_buf wide = {0};
    const wchar_t *name = clp_windows_path(path, &wide);
    SECURITY_ATTRIBUTES attributes = {sizeof attributes, rights, FALSE};
    int error = clp_windows_status(name && CreateDirectoryW(name, &attributes));
    clp_buf_free(&wide);
    return error;
}

int clp_os_make_folders(const char *path, bool is_private)
{
    PSECURITY_DESCRIPTOR rights = is_private ? clp_windows_private_rights() : NULL;
    clp_buf part = {0};
    for (const char *at = path; *at; clp_buf_putc(&part, *at++))
        if (at > path && clp_os_is_separator(*at) && !part.failed)
            make_folder(part.data,
                        rights); /* a parent that cannot be made shows in the last step */
    int error = make_folder(path, rights);
    LocalFree(rights);
    clp_buf_free(&part);
    clp_file_info info;
    if (error && !clp_os_info(path, &info))
        error = info.is_folder ? 0 : ENOTDIR;
    return error;
}

int clp_os_list(const char *folder, clp_list *names)
{
    clp_buf text = {0}, wide = {0};
    WIN32_FIND_DATAW found;
    clp_buf_printf(&text, "%s/*", folder);
    const wchar_t *pattern = clp_windows_path(clp_buf_str(&text), &wide);
    HANDLE search = pattern ? FindFirstFileW(pattern, &found) : INVALID_HANDLE_VALUE;
    int error = clp_windows_status(search != INVALID_HANDLE_VALUE);
    for (BOOL has_next = !error; has_next; has_next = FindNextFileW(search, &found)) {
        clp_buf_truncate(&text, 0);
        if (!clp_windows_narrow(found.cFileName, wcslen(found.cFileName), &text) &&
            !clp_has_word(". ..", text.data))
            clp_list_add(names, text.data);
    }
    if (!error)
        FindClose(search);
    clp_buf_free(&text);
    clp_buf_free(&wide);
    return error ? error : names->failed ? ENOMEM : 0;
}

int clp_os_write_stream(clp_stream stream, clp_span data)
{
    HANDLE file = GetStdHandle(stream == CLP_STANDARD_ERROR ? STD_ERROR_HANDLE : STD_OUTPUT_HANDLE);
    clp_buf wide = {0};
    DWORD ignored;
    const wchar_t *text =
        GetConsoleMode(file, &ignored) ? clp_windows_wide(CP_UTF8, data, &wide) : NULL;
    int error = text ? clp_windows_status(WriteConsoleW(
                           file, text, (DWORD)(wide.size / sizeof *text), &ignored, NULL))
                     : write_all(file, data);
    clp_buf_free(&wide);
    return error;
}
