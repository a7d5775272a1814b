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
    return dot && dot != base ? dot : base + strlen(base);
}

clp_span clp_path_stem(const char *path)
{
    const char *base = clp_path_base(path);
    return (clp_span){base, (size_t)(clp_path_ending(path) - base)};
}

clp_span clp_path_folder(const char *path)
{
    size_t length = (size_t)(clp_path_base(path) - path);
    return length ? (clp_span){path, length > 1 ? length - 1 : 1} : clp_span_of(".");
}
