/* The part of os/os.h that is about text, on POSIX: decoding wide text with iconv, comparing
 * without case, and the syntax of paths. */
#include "os/os.h"

#include <errno.h>
#include <iconv.h>
#include <stdint.h>
#include <string.h>
#include <strings.h>

int clp_os_decode(const char *encoding, clp_span text, clp_buf *out)
{
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1)
        return errno;
    size_t start = out->size;
    size_t room = 2 * text.size; /* at worst, 2 bytes of UTF-16 become 3 of UTF-8 */
    char *from = (char *)text.data;
    char *to = clp_buf_grow(out, room);
    int error = 0;
    if (!to)
        error = ENOMEM;
    else if (iconv(converter, &from, &text.size, &to, &room) == (size_t)-1)
        error = errno;
    /* iconv has lowered `room` to what it left unused. */
    clp_buf_truncate(out, error ? start : out->size - room);
    iconv_close(converter);
    return error;
}

bool clp_os_equal_ignoring_case(const char *a, const char *b)
{
    return strcasecmp(a, b) == 0;
}

bool clp_os_drivers_read_paths(void)
{
    return true;
}

bool clp_os_is_separator(char c)
{
    return c == '/';
}

bool clp_os_is_absolute(const char *path)
{
    return *path == '/';
}
