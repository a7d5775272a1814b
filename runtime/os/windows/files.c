/* The files, folders and standard streams of os/os.h, on Windows. Each path goes through
 * clp_windows_path. Where that gives NULL, it has set GetLastError as a failed call would, so
 * clp_windows_status(name && Call(name)) covers both failures. */
#include "os/windows/system.h"

#include "base/strings.h"
#include "os/paths.h"

#include <errno.h>
#include <wchar.h>

/* ReadFile and WriteFile count in 32 bits, so a large size takes several calls. */
static DWORD size_of_one_call(size_t size)
{
    enum { MOST_AT_ONCE = 1 << 24 };
    return size < MOST_AT_ONCE ? (DWORD)size : MOST_AT_ONCE;
}

/* As on POSIX, others may write, replace or remove the file while it is open, and it may be a
 * folder, for which the system wants FILE_FLAG_BACKUP_SEMANTICS. */
static int open_file(const char *path, DWORD access, DWORD creation, HANDLE *file)
{
    const DWORD sharing = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;
    clp_buf wide = {0};
    const wchar_t *name = clp_windows_path(path, &wide);
    *file = INVALID_HANDLE_VALUE;
    if (name)
        *file =
            CreateFileW(name, access, sharing, NULL, creation, FILE_FLAG_BACKUP_SEMANTICS, NULL);
    int error = clp_windows_status(*file != INVALID_HANDLE_VALUE);
    clp_buf_free(&wide);
    return error;
}

/* All zeros for a pipe or a device. */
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
    *info = (clp_file_info){0};
    HANDLE file;
    int error = open_file(path, FILE_READ_ATTRIBUTES | READ_CONTROL, OPEN_EXISTING, &file);
    if (error)
        return error;
    *info = info_of(file);
    CloseHandle(file);
    return 0;
}

/* Reads up to the end, which may come before or after the `expected` size. */
static int read_all(HANDLE file, size_t expected, size_t limit, clp_buf *out)
{
    enum { STEP_PAST_EXPECTED = 1 << 16 };
    size_t start = out->size;
    size_t done = 0;
    while (done <= limit) {
        DWORD step = size_of_one_call(done < expected ? expected - done : STEP_PAST_EXPECTED);
        char *room = clp_buf_grow(out, step);
        if (!room)
            return ENOMEM;
        DWORD got = 0;
        BOOL has_read = ReadFile(file, room, step, &got, NULL);
        bool is_end_of_pipe = !has_read && GetLastError() == ERROR_BROKEN_PIPE;
        int error = clp_windows_status(has_read || is_end_of_pipe);
        done += got;
        clp_buf_truncate(out, start + done);
        if (got == 0)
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
    if (info->is_folder)
        error = EISDIR;
    else if (!info->is_file && !takes_pipes)
        error = EINVAL;
    else if (info->size > limit)
        error = EFBIG;
    else
        error = read_all(file, (size_t)info->size, limit, out);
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

int clp_os_open(const char *path, clp_open_file *file)
{
    HANDLE handle;
    *file = (clp_open_file){0};
    int error = open_file(path, GENERIC_READ, OPEN_EXISTING, &handle);
    if (error)
        return error;
    clp_file_info info = info_of(handle);
    *file = (clp_open_file){.handle = HandleToLong(handle), .size = info.size, .is_open = true};
    return info.is_folder ? EISDIR : 0;
}

int clp_os_read_at(const clp_open_file *file, uint64_t offset, char *data, size_t size, size_t *got)
{
    for (*got = 0; *got < size;) {
        uint64_t at = offset + *got;
        OVERLAPPED place = {.Offset = (DWORD)at, .OffsetHigh = (DWORD)(at >> 32)};
        DWORD done = 0;
        BOOL has_read = ReadFile(LongToHandle((long)file->handle), data + *got,
                                 size_of_one_call(size - *got), &done, &place);
        if (!done)
            return clp_windows_status(has_read || GetLastError() == ERROR_HANDLE_EOF);
        *got += done;
    }
    return 0;
}

/* Reading a part has moved the file's position. */
int clp_os_read_open(const clp_open_file *file, size_t limit, clp_buf *out)
{
    HANDLE handle = LongToHandle((long)file->handle);
    if (file->size > limit)
        return EFBIG;
    if (file->size && !SetFilePointerEx(handle, (LARGE_INTEGER){.QuadPart = 0}, NULL, FILE_BEGIN))
        return clp_windows_status(FALSE);
    return read_all(handle, (size_t)file->size, limit, out);
}

void clp_os_close(clp_open_file *file)
{
    if (file->is_open)
        CloseHandle(LongToHandle((long)file->handle));
    *file = (clp_open_file){0};
}

static int write_all(HANDLE file, clp_span data)
{
    while (data.size > 0) {
        DWORD done;
        if (!WriteFile(file, data.data, size_of_one_call(data.size), &done, NULL))
            return clp_windows_status(FALSE);
        data = (clp_span){data.data + done, data.size - done};
    }
    return 0;
}

/* Renames `from` over `to`. A file cannot be replaced while it is open, but readers and virus
 * scanners let go within moments, so this tries again for about a second. */
static int move_over(const char *from, const char *to)
{
    enum { MOST_TRIES = 100, MILLISECONDS_BETWEEN = 10 };
    clp_buf wide_from = {0}, wide_to = {0};
    const wchar_t *source = clp_windows_path(from, &wide_from);
    const wchar_t *target = clp_windows_path(to, &wide_to);
    int error = EACCES;
    for (int tries = 0; error == EACCES && tries < MOST_TRIES; tries++) {
        if (tries > 0)
            Sleep(MILLISECONDS_BETWEEN);
        error = clp_windows_status(source && target &&
                                   MoveFileExW(source, target, MOVEFILE_REPLACE_EXISTING));
    }
    clp_buf_free(&wide_from);
    clp_buf_free(&wide_to);
    return error;
}

static int write_and_rename(const char *temporary, const char *path, clp_span data)
{
    HANDLE file;
    int error = open_file(temporary, GENERIC_WRITE, CREATE_NEW, &file);
    if (error)
        return error;
    error = write_all(file, data);
    int error_of_close = clp_windows_status(CloseHandle(file));
    if (!error)
        error = error_of_close;
    if (!error)
        error = move_over(temporary, path);
    if (error)
        clp_os_remove(temporary);
    return error;
}

/* The two modes are alike here, since a new file inherits the rights of its folder. */
int clp_os_write(const char *path, clp_span data, clp_write_mode mode)
{
    (void)mode;
    clp_span folder = clp_path_folder(path);
    clp_buf temporary = {0};
    clp_buf_printf(&temporary, "%.*s/" CLP_TEMPORARY_PREFIX "%lu-%lu-%.0f.tmp", (int)folder.size,
                   folder.data, GetCurrentProcessId(), GetCurrentThreadId(), clp_os_date() * 1e6);
    int error = ENOMEM;
    if (!temporary.failed)
        error = write_and_rename(temporary.data, path, data);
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
    /* Errors for the parents are ignored. If one cannot be made, the folder itself fails too. */
    clp_buf parent = {0};
    for (const char *at = path; *at; at++) {
        if (at > path && clp_os_is_separator(*at) && !parent.failed)
            make_folder(parent.data, rights);
        clp_buf_putc(&parent, *at);
    }
    int error = make_folder(path, rights);
    LocalFree(rights);
    clp_buf_free(&parent);
    clp_file_info info;
    if (error && clp_os_info(path, &info) == 0) /* something has that name already */
        error = info.is_folder ? 0 : ENOTDIR;
    return error;
}

/* Adds the names that match a pattern, but for "." and "..", and any that are not valid UTF-16. */
static int list_matches(const wchar_t *pattern, clp_list *names)
{
    WIN32_FIND_DATAW found;
    HANDLE search = FindFirstFileW(pattern, &found);
    if (search == INVALID_HANDLE_VALUE)
        return clp_windows_status(FALSE);
    clp_buf name = {0};
    do {
        clp_buf_truncate(&name, 0);
        int error = clp_windows_narrow(found.cFileName, wcslen(found.cFileName), &name);
        if (!error && !clp_has_word(". ..", name.data))
            clp_list_add(names, name.data);
    } while (FindNextFileW(search, &found));
    FindClose(search);
    clp_buf_free(&name);
    return names->failed ? ENOMEM : 0;
}

int clp_os_list(const char *folder, clp_list *names)
{
    clp_buf text = {0}, wide = {0};
    clp_buf_printf(&text, "%s/*", folder);
    const wchar_t *pattern = clp_windows_path(clp_buf_str(&text), &wide);
    int error;
    if (pattern)
        error = list_matches(pattern, names);
    else
        error = clp_windows_status(FALSE);
    clp_buf_free(&text);
    clp_buf_free(&wide);
    return error;
}

/* A console would show bytes in its own code page, so it gets UTF-16. A file or a pipe gets the
 * bytes as they are, as does a console if they are not UTF-8. */
int clp_os_write_stream(clp_stream stream, clp_span data)
{
    HANDLE file = GetStdHandle(stream == CLP_STANDARD_ERROR ? STD_ERROR_HANDLE : STD_OUTPUT_HANDLE);
    DWORD mode;
    bool is_console = GetConsoleMode(file, &mode);
    if (!is_console)
        return write_all(file, data);
    clp_buf wide = {0};
    const wchar_t *text = clp_windows_wide(CP_UTF8, data, &wide);
    int error;
    if (text) {
        DWORD count = (DWORD)(wide.size / sizeof *text);
        DWORD written;
        error = clp_windows_status(WriteConsoleW(file, text, count, &written, NULL));
    } else {
        error = write_all(file, data);
    }
    clp_buf_free(&wide);
    return error;
}
