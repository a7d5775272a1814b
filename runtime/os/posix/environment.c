/* The environment variables and the clocks of os/os.h, on POSIX. */
#include "os/os.h"
#include "os/system/system.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

/* A set-user-ID application gets nothing, since it must not trust its caller. */
const char *clp_os_env(const char *name)
{
    const char *value = clp_system_is_privileged() ? NULL : getenv(name);
    return value && *value ? value : NULL;
}

void clp_os_env_paths(const char *name, clp_list *paths)
{
    const char *value = clp_os_env(name);
    clp_list_split(paths, value ? value : "", ":");
}

/* The first test spares most variables the two calls. */
bool clp_os_variable_starts(const char *variable, const char *prefix)
{
    return *variable == *prefix && strncmp(variable, prefix, strlen(prefix)) == 0;
}

void clp_os_cache_folder(const char *name, clp_buf *path)
{
    const char *xdg = clp_os_env("XDG_CACHE_HOME");
    const char *home = clp_os_env("HOME");
    if (xdg && *xdg == '/') /* XDG's specification says to ignore a relative path */
        clp_buf_printf(path, "%s/%s", xdg, name);
    else if (home)
        clp_buf_printf(path, "%s/%s/%s", home, CLP_SYSTEM_CACHES, name);
}

int clp_os_set_env(const char *name, const char *value)
{
    return setenv(name, value, 1) < 0 ? errno : 0;
}

char *const *clp_os_environment(void)
{
    static char *const none[] = {NULL};
    char **variables = clp_system_environment();
    return variables ? variables : none;
}

static double read_clock(clockid_t clock)
{
    struct timespec now = {0};
    clock_gettime(clock, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

double clp_os_seconds(void)
{
    return read_clock(CLOCK_MONOTONIC);
}

void clp_os_sleep(double seconds)
{
    struct timespec span = {.tv_sec = (time_t)seconds};
    span.tv_nsec = (long)((seconds - (double)span.tv_sec) * 1e9);
    nanosleep(&span, NULL);
}

double clp_os_date(void)
{
    return read_clock(CLOCK_REALTIME);
}
