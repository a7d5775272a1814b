/* system.h for macOS. It has been compiled and linked, and has never run. */
#include "os/system/system.h"

#include <crt_externs.h>
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <spawn.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

const char CLP_SYSTEM_CACHES[] = "Library/Caches";
const char CLP_OS_FOREIGN_MACROS[] = "_WIN32 _WIN64 _MSC_VER __MINGW32__ __CYGWIN__";

bool clp_system_is_privileged(void)
{
    return issetugid() != 0;
}

/* Apple's manual tells a shared library to reach `environ` in this way. */
char **clp_system_environment(void)
{
    return *_NSGetEnviron();
}

struct timespec clp_system_modified(const struct stat *status)
{
    return status->st_mtimespec;
}

/* The file is made in the user's own temporary folder, and loses its name at once. */
int clp_system_open_nameless(int *fd)
{
    static const char name[] = "/" CLP_TEMPORARY_PREFIX "XXXXXX";
    char path[PATH_MAX + sizeof name];
    size_t size = confstr(_CS_DARWIN_USER_TEMP_DIR, path, PATH_MAX); /* with its NUL */
    if (size == 0 || size > PATH_MAX)
        return ENOENT;
    memcpy(path + size - 1, name, sizeof name);
    *fd = mkostemp(path, O_CLOEXEC);
    if (*fd < 0)
        return errno;
    unlink(path);
    return 0;
}

int clp_system_lock_file(int fd)
{
    return flock(fd, LOCK_EX | LOCK_NB) < 0 ? errno : 0;
}

void clp_system_unlock_file(int fd)
{
    flock(fd, LOCK_UN);
}

const char *clp_system_code_path(const void *address)
{
    Dl_info symbol;
    return dladdr(address, &symbol) ? symbol.dli_fname : NULL;
}

void *clp_system_function(const char *name)
{
    return dlsym(RTLD_DEFAULT, name);
}

static int spawn_with(const clp_system_program *program, const posix_spawnattr_t *attributes,
                      pid_t *pid)
{
    posix_spawn_file_actions_t actions;
    int error = posix_spawn_file_actions_init(&actions);
    if (error)
        return error;
    for (int i = CLP_STANDARD_INPUT; !error && i <= CLP_RESULT_STREAM; i++)
        if (program->streams[i] >= 0)
            error = posix_spawn_file_actions_adddup2(&actions, program->streams[i], i);
    if (!error)
        error = posix_spawn(pid, program->path, &actions, attributes, program->argv,
                            clp_system_environment());
    posix_spawn_file_actions_destroy(&actions);
    return error;
}

/* From macOS 12 on, vfork is a plain fork, and is deprecated. */
int clp_system_spawn(const clp_system_program *program, pid_t *pid)
{
    posix_spawnattr_t attributes;
    int error = posix_spawnattr_init(&attributes);
    if (error)
        return error;
    error = posix_spawnattr_setsigmask(&attributes, &program->mask);
    if (!error)
        error = posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
    if (!error)
        error = spawn_with(program, &attributes, pid);
    posix_spawnattr_destroy(&attributes);
    return error;
}
