/* UTF-8 to and from the wide API, and how this system writes paths. */
#include "os/windows/system.h"

#include "base/strings.h"

#include <errno.h>
#include <limits.h>
#include <string.h>
#include <wchar.h>

/* A folder's name must leave room for a short file name. */
enum { LONGEST_PLAIN_PATH = MAX_PATH - 13 };

int clp_windows_status(BOOL has_succeeded)
{
    switch (has_succeeded ? ERROR_SUCCESS : GetLastError()) {
    case ERROR_SUCCESS:
        return has_succeeded ? 0 : EIO;
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND:
    case ERROR_INVALID_DRIVE:
    case ERROR_INVALID_NAME:
    case ERROR_BAD_NETPATH:
        return ENOENT;
    case ERROR_ACCESS_DENIED:
    case ERROR_SHARING_VIOLATION:
    case ERROR_LOCK_VIOLATION:
        return EACCES;
    case ERROR_ALREADY_EXISTS:
    case ERROR_FILE_EXISTS:
        return EEXIST;
    case ERROR_DISK_FULL:
    case ERROR_HANDLE_DISK_FULL:
        return ENOSPC;
    case ERROR_WRITE_PROTECT:
        return EROFS;
    case ERROR_DIRECTORY:
        return ENOTDIR;
    case ERROR_FILENAME_EXCED_RANGE:
        return ENAMETOOLONG;
    case ERROR_NO_UNICODE_TRANSLATION:
        return EILSEQ;
    case ERROR_NOT_ENOUGH_MEMORY:
    case ERROR_OUTOFMEMORY:
        return ENOMEM;
    default:
        return EIO;
    }
}

/* Room for `count` units, with a wide NUL after them. */
static wchar_t *wide_room(clp_buf *wide, size_t count)
{
    wchar_t *room = (wchar_t *)(void *)clp_buf_grow(wide, (count + 1) * sizeof *room);
    if (room)
        wmemset(room, 0, count + 1);
    else
        SetLastError(ERROR_NOT_ENOUGH_MEMORY);
    return room;
}

const wchar_t *clp_windows_wide(UINT code_page, clp_span text, clp_buf *wide)
{
    wchar_t *room = text.size < INT_MAX ? wide_room(wide, text.size) : NULL;
    int count = room && text.size ? MultiByteToWideChar(code_page, MB_ERR_INVALID_CHARS, text.data,
                                                        (int)text.size, room, (int)text.size)
                                  : 0;
    wide->size = (size_t)count * sizeof *room;
    return count || !text.size ? room : NULL;
}

int clp_windows_narrow(const wchar_t *text, size_t count, clp_buf *out)
{
    size_t start = out->size;
    char *room = count < INT_MAX / 3 ? clp_buf_grow(out, 3 * count) : NULL;
    if (!room || !count)
        return room ? 0 : ENOMEM;
    int size = WideCharToMultiByte(CP_UTF8, WC_ERR_INVALID_CHARS, text, (int)count, room,
                                   3 * (int)count, NULL, NULL);
    clp_buf_truncate(out, start + (size_t)size);
    return size ? 0 : EILSEQ;
}

/* Past MAX_PATH a path must be whole, and have a prefix. */
const wchar_t *clp_windows_path(const char *path, clp_buf *wide)
{
    static const wchar_t prefix[] = L"\\\\?\\UNC";
    enum { DRIVE_PREFIX = 4, SHARE_PREFIX = 7 };
    clp_buf given = {0};
    const wchar_t *name = clp_windows_wide(CP_UTF8, clp_span_of(path), &given);
    DWORD size = name ? GetFullPathNameW(name, 0, NULL, NULL) : 0;
    wchar_t *room = size ? wide_room(wide, SHARE_PREFIX + size) : NULL;
    wchar_t *full = room ? room + SHARE_PREFIX : NULL;
    if (full && GetFullPathNameW(name, size, full, NULL) - 1 >= size - 1)
        full = NULL;
    DWORD error = GetLastError();
    clp_buf_free(&given);
    SetLastError(error);
    if (!full || size <= LONGEST_PLAIN_PATH || wcsncmp(full, prefix, DRIVE_PREFIX) == 0)
        return full;
    return *full == L'\\' ? wmemcpy(full + 1 - SHARE_PREFIX, prefix, SHARE_PREFIX)
                          : wmemcpy(full - DRIVE_PREFIX, prefix, DRIVE_PREFIX);
}

/* The system has code pages for UTF-16 and UTF-32, but converts them only for .NET. */
static const wchar_t *from_units(clp_span text, size_t unit, bool is_big_endian, clp_buf *wide)
{
    wchar_t *room = text.size % unit ? NULL : wide_room(wide, text.size / 2), *to = room;
    for (size_t at = 0; room && at < text.size; at += unit) {
        uint32_t code = 0;
        for (size_t i = 0; i < unit; i++)
            code = code << 8 | (unsigned char)text.data[at + (is_big_endian ? i : unit - 1 - i)];
        if (code > 0x10ffff)
            return NULL;
        if (code > 0xffff)
            *to++ = (wchar_t)(0xd7c0 + (code >> 10));
        *to++ = (wchar_t)(code > 0xffff ? 0xdc00 | (code & 0x3ff) : code);
    }
    wide->size = (size_t)(to - room) * sizeof *room;
    return room;
}

int clp_os_decode(const char *encoding, clp_span text, clp_buf *out)
{
    clp_buf wide = {0};
    size_t unit = clp_number_after(encoding, "UTF-") / CHAR_BIT;
    const wchar_t *units = from_units(text, unit, strstr(encoding, "BE") != NULL, &wide);
    int error = units ? clp_windows_narrow(units, wide.size / sizeof *units, out) : EILSEQ;
    clp_buf_free(&wide);
    return error;
}

bool clp_os_equal_ignoring_case(const char *a, const char *b)
{
    return _stricmp(a, b) == 0;
}

bool clp_os_is_separator(char c)
{
    return c == '/' || c == '\\';
}

bool clp_os_is_absolute(const char *path)
{
    return clp_os_is_separator(*path) || (*path && path[1] == ':');
}

bool clp_os_drivers_read_paths(void)
{
    return false;
}
