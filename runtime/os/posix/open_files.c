/* Files that stay open to be read in parts (clp_open_file in os/os.h), on POSIX. */
#include "os/posix/files.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

int clp_os_open(const char *path, clp_open_file *file)
{
    *file = (clp_open_file){0};
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return errno;
    *file = (clp_open_file){.handle = fd, .is_open = true};
    struct stat st;
    if (fstat(fd, &st) < 0)
        return errno;
    if (S_ISREG(st.st_mode))
        file->size = (uint64_t)st.st_size;
    return 0;
}

int clp_os_read_at(const clp_open_file *file, uint64_t offset, char *data, size_t size, size_t *got)
{
    for (*got = 0; *got < size;) {
        ssize_t done = pread((int)file->handle, data + *got, size - *got, (off_t)(offset + *got));
        if (done == 0)
            break;
        if (done > 0)
            *got += (size_t)done;
        else if (errno != EINTR)
            return errno;
    }
    return 0;
}

int clp_os_read_open(const clp_open_file *file, size_t limit, clp_buf *out)
{
    return clp_posix_read((int)file->handle, limit, out);
}

void clp_os_close(clp_open_file *file)
{
    if (file->is_open)
        close((int)file->handle);
    *file = (clp_open_file){0};
}
