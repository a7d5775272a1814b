/* A library to preload. $FAULT picks what goes wrong:
 *   driver   the driver's version is another
 *   kill     the process is killed halfway through writing a cache entry
 *   full     the disk fills up at that point
 *   home     no folder can be made under "read-only", even by root
 *   listing  nothing, but it prints a line whenever the folder "cache" is listed */
#include <CL/cl.h>
#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

static int is_fault(const char *name)
{
    const char *chosen = getenv("FAULT");
    return chosen && strcmp(chosen, name) == 0;
}

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info name, size_t size, void *value,
                       size_t *written)
{
    cl_int (*next)(cl_device_id, cl_device_info, size_t, void *, size_t *);
    *(void **)&next = dlsym(RTLD_NEXT, "clGetDeviceInfo");
    cl_int error = next(device, name, size, value, written);
    if (!error && value && name == CL_DRIVER_VERSION && is_fault("driver"))
        ++*(char *)value;
    return error;
}

ssize_t write(int fd, const void *data, size_t size)
{
    if (size < 64 || memcmp(data, "\211CLC", 4) != 0 || !(is_fault("kill") || is_fault("full")))
        return syscall(SYS_write, fd, data, size);
    syscall(SYS_write, fd, data, size / 2);
    if (is_fault("kill"))
        kill(getpid(), SIGKILL);
    errno = ENOSPC;
    return -1;
}

int mkdir(const char *path, mode_t mode)
{
    errno = EROFS;
    return is_fault("home") && strstr(path, "read-only") ? -1 : mkdirat(AT_FDCWD, path, mode);
}

DIR *opendir(const char *path)
{
    DIR *(*next)(const char *);
    *(void **)&next = dlsym(RTLD_NEXT, "opendir");
    const char *name = strrchr(path, '/');
    if (is_fault("listing") && name && strcmp(name, "/cache") == 0)
        (void)fprintf(stderr, "listed %s\n", path);
    return next(path);
}
