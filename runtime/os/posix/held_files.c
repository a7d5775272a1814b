/* Files that have one holder at a time (clp_held_file in os/os.h), on POSIX. The holder has an
 * exclusive flock. Unlike the locks of fcntl, that also keeps apart the threads of one process. */
#include "os/posix/files.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

int clp_os_hold(const char *path, clp_held_file *file)
{
    int fd = open(path, O_RDWR | O_CREAT | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC, 0600);
    if (fd < 0)
        return errno;
    if (flock(fd, LOCK_EX | LOCK_NB) != 0) {
        int error = errno == EWOULDBLOCK ? EBUSY : errno;
        close(fd);
        return error;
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
    flock((int)file.handle, LOCK_UN);
    close((int)file.handle);
}
