/* The files, folders and standard streams of os/os.h, on POSIX. Every descriptor is opened with
 * O_CLOEXEC, since another thread of the application may start a program at any time. */
#include "os/posix/files.h"

#include "base/strings.h"
#include "os/paths.h"
#include "os/system/system.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

/* Modes of new files and folders. The umask applies to them too. */
enum { PRIVATE_FILE = 0600, PLAIN_FILE = 0666, PRIVATE_FOLDER = 0700, PLAIN_FOLDER = 0777 };

/* Turns the result of a system call into 0 or an errno value. */
static int status_of(int result)
{
    return result < 0 ? errno : 0;
}

static clp_file_info info_of(const struct stat *st)
{
    struct timespec modified = clp_system_modified(st);
    return (clp_file_info){
        .size = (uint64_t)st->st_size,
        .device = st->st_dev,
        .inode = st->st_ino,
        .modified = (double)modified.tv_sec + (double)modified.tv_nsec * 1e-9,
        .is_file = S_ISREG(st->st_mode),
        .is_folder = S_ISDIR(st->st_mode),
        .is_public = (st->st_mode & S_IWOTH) != 0,
        .is_private =
            S_ISDIR(st->st_mode) && !(st->st_mode & (S_IWGRP | S_IWOTH)) && st->st_uid == geteuid(),
    };
}

int clp_os_info(const char *path, clp_file_info *info)
{
    struct stat st = {0};
    int error = status_of(stat(path, &st));
    *info = info_of(&st);
    return error;
}

static int read_all(int fd, const clp_file_info *info, size_t limit, clp_buf *out)
{
    enum { FIRST_GUESS = 1 << 16 }; /* at the size of a pipe's or a device's data */
    if (info->is_file && info->size > limit)
        return EFBIG;
    size_t start = out->size;
    /* A file gets room for one byte more than its size, for the read that meets its end. */
    size_t goal = info->is_file ? info->size + 1 : FIRST_GUESS;
    size_t done = 0;
    while (done <= limit) {
        if (done == goal)
            goal *= 2;
        char *room = clp_buf_grow(out, goal - done);
        if (!room)
            return ENOMEM;
        ssize_t got = read(fd, room, goal - done);
        int error = got < 0 ? errno : 0;
        if (got > 0)
            done += (size_t)got;
        clp_buf_truncate(out, start + done);
        if (got <= 0 && error != EINTR)
            return error;
    }
    return EFBIG;
}

int clp_posix_read(int fd, size_t limit, clp_buf *out)
{
    struct stat st;
    if (fstat(fd, &st) < 0)
        return errno;
    clp_file_info info = info_of(&st);
    return read_all(fd, &info, limit, out);
}

int clp_os_read(const char *path, size_t limit, clp_buf *out)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return errno;
    int error = clp_posix_read(fd, limit, out);
    close(fd);
    return error;
}

int clp_os_read_regular(const char *path, size_t limit, clp_buf *out, clp_file_info *info)
{
    /* Without O_NONBLOCK, merely opening a named pipe would wait for a writer. */
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (fd < 0)
        return errno;
    struct stat st = {0};
    int error = status_of(fstat(fd, &st));
    *info = info_of(&st);
    if (!error && !info->is_file)
        error = info->is_folder ? EISDIR : EINVAL;
    if (!error)
        error = read_all(fd, info, limit, out);
    close(fd);
    return error;
}

int clp_posix_write(int fd, clp_span data)
{
    while (data.size) {
        ssize_t done = write(fd, data.data, data.size);
        if (done < 0 && errno != EINTR)
            return errno;
        if (done > 0)
            data = (clp_span){data.data + done, data.size - (size_t)done};
    }
    return 0;
}

static int write_and_close(int fd, clp_span data)
{
    int error = clp_posix_write(fd, data);
    int error_of_close = status_of(close(fd));
    return error ? error : error_of_close;
}

/* Writes to the file itself. `flags` are for open. */
static int write_in_place(const char *path, int flags, clp_span data)
{
    int fd = open(path, O_WRONLY | O_CLOEXEC | flags, PRIVATE_FILE);
    if (fd < 0)
        return errno;
    return write_and_close(fd, data);
}

static int write_and_rename(const char *temporary, const char *path, clp_span data, mode_t mode)
{
    int fd = open(temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    if (fd < 0)
        return errno;
    int error = write_and_close(fd, data);
    if (!error)
        error = status_of(rename(temporary, path));
    if (error)
        unlink(temporary);
    return error;
}

/* Replaces `path` in one step, by way of a temporary file in the same folder. */
static int replace_file(const char *path, clp_span data, mode_t mode)
{
    static atomic_uint next_serial;
    unsigned serial = atomic_fetch_add(&next_serial, 1);
    clp_span folder = clp_path_folder(path);
    clp_buf temporary = {0};
    /* The time tells apart equal process ids on hosts or containers that share the folder. */
    clp_buf_printf(&temporary, "%.*s/" CLP_TEMPORARY_PREFIX "%ld-%u-%.0f.tmp", (int)folder.size,
                   folder.data, (long)getpid(), serial, clp_os_date() * 1e6);
    int error = ENOMEM;
    if (!temporary.failed)
        error = write_and_rename(temporary.data, path, data, mode);
    clp_buf_free(&temporary);
    return error;
}

bool clp_posix_fits_file_limit(size_t size)
{
    struct rlimit limit;
    return getrlimit(RLIMIT_FSIZE, &limit) != 0 || size <= limit.rlim_cur;
}

int clp_os_write(const char *path, clp_span data, clp_write_mode mode)
{
    if (mode == CLP_WRITE_PRIVATE) {
        if (!clp_posix_fits_file_limit(data.size))
            return EFBIG;
        return replace_file(path, data, PRIVATE_FILE);
    }
    clp_file_info info;
    if (clp_os_info(path, &info) != 0)
        return replace_file(path, data, PLAIN_FILE);
    if (!info.is_file) /* such as /dev/null or a pipe */
        return write_in_place(path, 0, data);
    /* A rename would replace even a read-only file, and would replace a link and not its target. */
    clp_buf target = {0};
    int error = clp_os_can_write(path);
    if (!error)
        error = clp_os_real_path(path, &target);
    if (!error)
        error = replace_file(clp_buf_str(&target), data, PLAIN_FILE);
    clp_buf_free(&target);
    return error;
}

int clp_os_can_write(const char *path)
{
    return status_of(access(path, W_OK));
}

int clp_os_remove(const char *path)
{
    return status_of(remove(path));
}

int clp_os_append(const char *path, clp_span data)
{
    return write_in_place(path, O_CREAT | O_APPEND, data);
}

int clp_os_unique_folder(const char *parent, const char *name, clp_buf *path)
{
    clp_buf_printf(path, "%s/%s-XXXXXX", parent, name);
    int error = 0;
    if (path->failed)
        error = ENOMEM;
    else if (!mkdtemp(path->data))
        error = errno;
    if (error)
        clp_buf_truncate(path, 0);
    return error;
}

int clp_os_temporary_folder(const char *name, clp_buf *path)
{
    const char *parent = clp_os_env("TMPDIR");
    if (parent) {
        int error = clp_os_unique_folder(parent, name, path);
        if (error != ENOENT && error != ENOTDIR)
            return error;
    }
    return clp_os_unique_folder("/tmp", name, path);
}

static int remove_entry(const char *path, const struct stat *st, int kind, struct FTW *place)
{
    (void)st;
    (void)kind;
    (void)place;
    return remove(path);
}

int clp_os_remove_tree(const char *path)
{
    enum { MOST_OPEN_FOLDERS = 16 };
    /* The flags visit a folder after its contents, and follow no links. */
    return status_of(nftw(path, remove_entry, MOST_OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS));
}

int clp_os_touch(const char *path)
{
    return status_of(utimensat(AT_FDCWD, path, NULL, 0));
}

int clp_os_make_folders(const char *path, bool is_private)
{
    size_t size = strlen(path) + 1;
    char *copy = clp_zalloc(size, 1);
    if (!copy)
        return ENOMEM;
    memcpy(copy, path, size);
    mode_t mode = is_private ? PRIVATE_FOLDER : PLAIN_FOLDER;
    /* Errors for the parents are ignored. If one cannot be made, the last mkdir fails too. */
    for (char *at = copy; *at; at++) {
        if (at > copy && *at == '/') {
            *at = '\0';
            mkdir(copy, mode);
            *at = '/';
        }
    }
    int error = status_of(mkdir(copy, mode));
    free(copy);
    if (error != EEXIST)
        return error;
    clp_file_info info;
    if (clp_os_info(path, &info) != 0 || !info.is_folder)
        return ENOTDIR;
    return 0;
}

int clp_os_list(const char *folder, clp_list *names)
{
    DIR *stream = opendir(folder);
    if (!stream)
        return errno;
    for (const struct dirent *entry = readdir(stream); entry; entry = readdir(stream))
        if (!clp_equal(entry->d_name, ".") && !clp_equal(entry->d_name, ".."))
            clp_list_add(names, entry->d_name);
    closedir(stream);
    return names->failed ? ENOMEM : 0;
}

int clp_os_real_path(const char *path, clp_buf *out)
{
    char *real = realpath(path, NULL);
    if (!real)
        return errno;
    clp_buf_puts(out, real);
    free(real);
    return out->failed ? ENOMEM : 0;
}

bool clp_os_is_terminal(clp_stream stream)
{
    return isatty((int)stream);
}

int clp_os_read_input(size_t limit, clp_buf *out)
{
    return clp_posix_read(STDIN_FILENO, limit, out);
}

int clp_os_replace_input(clp_span data)
{
    int fd;
    int error = clp_system_open_nameless(&fd);
    if (error)
        return error;
    error = clp_posix_write(fd, data);
    if (!error && (lseek(fd, 0, SEEK_SET) < 0 || dup2(fd, STDIN_FILENO) < 0))
        error = errno;
    close(fd);
    return error;
}

int clp_os_write_stream(clp_stream stream, clp_span data)
{
    return clp_posix_write((int)stream, data);
}
