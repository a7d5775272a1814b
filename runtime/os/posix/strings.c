/* The part of os/os.h that is about text, on POSIX: comparing without case, and the syntax of
 * paths. */
#include "os/os.h"

#include <strings.h>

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
