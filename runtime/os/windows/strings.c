/* Translates between clpipe's terms and those of Windows: errno values for the system's errors,
 * UTF-8 to and from the UTF-16 of the wide functions, and the syntax of paths. */
#include "os/windows/system.h"

#include "base/strings.h"

#include <errno.h>
#include <limits.h>
#include <string.h>
#include <wchar.h>

/* The longest path that needs no prefix. That of a folder must leave room below MAX_PATH for a
 * separator and a file name of 8.3 characters. */
enum { LONGEST_PLAIN_PATH = MAX_PATH - 13 };

int clp_windows_status(BOOL has_succeeded)
{
    if (has_succeeded)
        return 0;
    switch (GetLastError()) {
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

/* Adds zeroed room for `count` units and a wide NUL. After NULL, GetLastError tells why. */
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
    CLP_ASSERT(wide->size == 0);
    if (text.size >= INT_MAX)
        return NULL;
    wchar_t *room = wide_room(wide, text.size); /* no byte becomes more than one unit */
    if (!room)
        return NULL;
    wide->size = 0;
    if (text.size == 0) /* which MultiByteToWideChar takes for an error */
        return room;
    int count = MultiByteToWideChar(code_page, MB_ERR_INVALID_CHARS, text.data, (int)text.size,
                                    room, (int)text.size);
    wide->size = (size_t)count * sizeof *room;
    return count > 0 ? room : NULL;
}

int clp_windows_narrow(const wchar_t *text, size_t count, clp_buf *out)
{
    enum { MOST_BYTES_FOR_UNIT = 3 };
    if (count >= INT_MAX / MOST_BYTES_FOR_UNIT)
        return ENOMEM;
    size_t start = out->size;
    size_t most_bytes = MOST_BYTES_FOR_UNIT * count;
    char *room = clp_buf_grow(out, most_bytes);
    if (!room)
        return ENOMEM;
    if (count == 0)
        return 0;
    int size = WideCharToMultiByte(CP_UTF8, WC_ERR_INVALID_CHARS, text, (int)count, room,
                                   (int)most_bytes, NULL, NULL);
    clp_buf_truncate(out, start + (size_t)size);
    return size > 0 ? 0 : EILSEQ;
}

/* The system takes a longer path than LONGEST_PLAIN_PATH only if it is absolute and has a prefix:
 *
 *     C:\folder\file          ->    \\?\C:\folder\file
 *     \\server\share\file     ->    \\?\UNC\server\share\file
 *
 * The prefix for a drive is the start of that for a share. */
static const wchar_t LONG_PREFIX[] = L"\\\\?\\UNC";
enum { DRIVE_PREFIX_LENGTH = 4, SHARE_PREFIX_LENGTH = 7 };

/* Writes the prefix into the room before `full`, and returns the new start. */
static const wchar_t *add_long_prefix(wchar_t *full)
{
    if (wcsncmp(full, LONG_PREFIX, DRIVE_PREFIX_LENGTH) == 0)
        return full;
    if (*full == L'\\') /* a share, whose first backslash the prefix overwrites */
        return wmemcpy(full + 1 - SHARE_PREFIX_LENGTH, LONG_PREFIX, SHARE_PREFIX_LENGTH);
    return wmemcpy(full - DRIVE_PREFIX_LENGTH, LONG_PREFIX, DRIVE_PREFIX_LENGTH);
}

static const wchar_t *make_absolute(const wchar_t *name, clp_buf *wide)
{
    DWORD size = GetFullPathNameW(name, 0, NULL, NULL); /* with the NUL */
    if (size == 0)
        return NULL;
    wchar_t *room = wide_room(wide, SHARE_PREFIX_LENGTH + size);
    if (!room)
        return NULL;
    wchar_t *full = room + SHARE_PREFIX_LENGTH;
    DWORD length = GetFullPathNameW(name, size, full, NULL);
    if (length == 0 || length >= size) /* the current folder may have changed meanwhile */
        return NULL;
    if (size <= LONGEST_PLAIN_PATH)
        return full;
    return add_long_prefix(full);
}

const wchar_t *clp_windows_path(const char *path, clp_buf *wide)
{
    clp_buf given = {0};
    const wchar_t *name = clp_windows_wide(CP_UTF8, clp_span_of(path), &given);
    const wchar_t *full = NULL;
    if (name)
        full = make_absolute(name, wide);
    DWORD error = GetLastError(); /* freeing may change it */
    clp_buf_free(&given);
    SetLastError(error);
    return full;
}

static uint32_t read_unit(const char *bytes, size_t unit_size, bool is_big_endian)
{
    uint32_t code = 0;
    for (size_t i = 0; i < unit_size; i++) {
        size_t place = is_big_endian ? i : unit_size - 1 - i;
        code = code << CHAR_BIT | (unsigned char)bytes[place];
    }
    return code;
}

/* Turns UTF-16 or UTF-32 of either byte order into the system's UTF-16, or gives NULL. The system
 * has code pages for those, but converts them only for .NET. */
static const wchar_t *from_units(clp_span text, size_t unit_size, bool is_big_endian, clp_buf *wide)
{
    /* UTF-16 writes a code from FIRST_PAIRED on as two surrogates, with ten bits in each. */
    enum { FIRST_PAIRED = 0x10000, LAST_CODE = 0x10ffff };
    enum { HIGH_SURROGATE = 0xd800, LOW_SURROGATE = 0xdc00, TEN_BITS = 0x3ff };
    CLP_ASSERT(unit_size == 2 || unit_size == 4);
    if (text.size % unit_size != 0)
        return NULL;
    wchar_t *room = wide_room(wide, text.size / sizeof *room);
    if (!room)
        return NULL;
    size_t count = 0;
    for (size_t at = 0; at < text.size; at += unit_size) {
        uint32_t code = read_unit(text.data + at, unit_size, is_big_endian);
        if (code > LAST_CODE)
            return NULL;
        if (code < FIRST_PAIRED) {
            room[count++] = (wchar_t)code;
        } else {
            uint32_t bits = code - FIRST_PAIRED;
            room[count++] = (wchar_t)(HIGH_SURROGATE | bits >> 10);
            room[count++] = (wchar_t)(LOW_SURROGATE | (bits & TEN_BITS));
        }
    }
    wide->size = count * sizeof *room;
    return room;
}

int clp_os_decode(const char *encoding, clp_span text, clp_buf *out)
{
    size_t unit_size = clp_number_after(encoding, "UTF-") / CHAR_BIT;
    bool is_big_endian = strstr(encoding, "BE") != NULL;
    clp_buf wide = {0};
    const wchar_t *units = from_units(text, unit_size, is_big_endian, &wide);
    int error = EILSEQ;
    if (units)
        error = clp_windows_narrow(units, wide.size / sizeof *units, out);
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
    bool has_drive = path[0] != '\0' && path[1] == ':';
    return has_drive || clp_os_is_separator(path[0]);
}

bool clp_os_drivers_read_paths(void)
{
    return false;
}
