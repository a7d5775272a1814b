/* Variables and clocks. */
#include "os/os.h"

#include <errno.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

const char *clp_os_env(const char *name)
{
    const char *value = secure_getenv(name);
    return value && *value ? value : NULL;
}

int clp_os_set_env(const char *name, const char *value)
{
    return setenv(name, value, 1) < 0 ? errno : 0;
}

char *const *clp_os_environment(void)
{
    static char *const none[] = {NULL};
    return environ ? environ : none;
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

double clp_os_date(void)
{
    return read_clock(CLOCK_REALTIME);
}
