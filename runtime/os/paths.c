#include "os/paths.h"

#include "base/strings.h"
#include "os/os.h"

#include <string.h>

const char *clp_path_base(const char *path)
{
    const char *base = path + strlen(path);
    while (base > path && !clp_os_is_separator(base[-1]))
        base--;
    return base;
}

const char *clp_path_ending(const char *path)
{
    const char *base = clp_path_base(path);
    const char *dot = strrchr(base, '.');
    if (!dot || dot == base)
        return base + strlen(base);
    return dot;
}

clp_span clp_path_stem(const char *path)
{
    const char *base = clp_path_base(path);
    return (clp_span){base, (size_t)(clp_path_ending(path) - base)};
}

clp_span clp_path_folder(const char *path)
{
    size_t with_separator = (size_t)(clp_path_base(path) - path);
    if (with_separator == 0)
        return clp_span_of(".");
    if (with_separator == 1) /* the root keeps its separator */
        return (clp_span){path, 1};
    return (clp_span){path, with_separator - 1};
}
