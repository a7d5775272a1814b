/* Files that have one holder at a time (clp_held_file in os/os.h), on POSIX. The holder has the
 * system's lock of the file. */
#include "os/posix/files.h"
#include "os/system/system.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

int clp_os_hold(const char *path, clp_held_file *file)
{
    int fd = open(path, O_RDWR | O_CREAT | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC, 0600);
    if (fd < 0)
        return errno;
    int error = clp_system_lock_file(fd);
    if (error) {
        close(fd);
        return error == EWOULDBLOCK ? EBUSY : error;
    }
    file->handle = fd;
    return 0;
}

bool clp_os_read_held(clp_held_file file, void *data, size_t size)
{
    return pread((int)file.handle, data, size, 0) == (ssize_t)size;
}

bool clp_os_write_held(clp_held_file file, const void *data, size_t size)
{
    return clp_posix_fits_file_limit(size) &&
           pwrite((int)file.handle, data, size, 0) == (ssize_t)size;
}

/* Closing alone would leave the lock with a child that another thread has forked meanwhile. */
void clp_os_let_go(clp_held_file file)
{
    clp_system_unlock_file((int)file.handle);
    close((int)file.handle);
}
