/* system.h for Linux. It uses only what glibc, musl and Android's bionic all have. */
#include "os/system/linux.h"

#include "os/system/system.h"

#include <dlfcn.h>
#include <errno.h>
#include <link.h>
#include <pthread.h>
#include <sys/auxv.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

const char CLP_SYSTEM_CACHES[] = ".cache";
const char CLP_OS_FOREIGN_MACROS[] = "_WIN32 _WIN64 _MSC_VER __MINGW32__ __CYGWIN__ __APPLE__";

/* This is what secure_getenv asks, which bionic lacks. */
bool clp_system_is_privileged(void)
{
    return getauxval(AT_SECURE) != 0;
}

char **clp_system_environment(void)
{
    return environ;
}

struct timespec clp_system_modified(const struct stat *status)
{
    return status->st_mtim;
}

/* bionic has a function for this call only from Android 11 on. */
int clp_system_open_nameless(int *fd)
{
    *fd = (int)syscall(SYS_memfd_create, "clpipe", MFD_CLOEXEC);
    return *fd < 0 ? errno : 0;
}

int clp_system_lock_file(int fd)
{
    return flock(fd, LOCK_EX | LOCK_NB) < 0 ? errno : 0;
}

void clp_system_unlock_file(int fd)
{
    flock(fd, LOCK_UN);
}

typedef struct {
    uintptr_t address;
    const char *library; /* stays NULL unless a library has the address */
} address_search;

/* For dl_iterate_phdr, which stops when this returns 1. */
static int match_address(struct dl_phdr_info *object, size_t size, void *user)
{
    (void)size;
    address_search *search = user;
    bool is_executable = (uintptr_t)object->dlpi_phdr == getauxval(AT_PHDR);
    if (is_executable || !object->dlpi_name || !*object->dlpi_name)
        return 0;
    for (size_t i = 0; i < object->dlpi_phnum; i++) {
        uintptr_t start = object->dlpi_addr + object->dlpi_phdr[i].p_vaddr;
        bool is_inside = search->address - start < object->dlpi_phdr[i].p_memsz;
        if (is_inside && object->dlpi_phdr[i].p_type == PT_LOAD) {
            search->library = object->dlpi_name;
            return 1;
        }
    }
    return 0;
}

/* NULL for an address in the executable. For that, dladdr would give argv[0], which need not be a
 * path at all. */
static const char *library_with(const void *address)
{
    address_search search = {.address = (uintptr_t)address};
    dl_iterate_phdr(match_address, &search);
    return search.library;
}

const char *clp_system_code_path(const void *address)
{
    const char *library = library_with(address);
    return library ? library : "/proc/self/exe";
}

/* With musl, RTLD_DEFAULT leaves out what a plugin has brought, even when that plugin asks. So the
 * library that holds this code is asked too, which searches the libraries that it needs. */
void *clp_system_function(const char *name)
{
    void *found = dlsym(RTLD_DEFAULT, name);
    if (found)
        return found;
    const char *own_path = library_with(CLP_SYSTEM_CACHES); /* any address of this file's */
    void *own = own_path ? dlopen(own_path, RTLD_LAZY | RTLD_NOLOAD) : NULL;
    if (!own)
        return NULL;
    found = dlsym(own, name);
    dlclose(own);
    return found;
}

void clp_linux_end_with(pid_t parent)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != parent)
        _exit(1);
}

static void reset_signal_handlers(void)
{
    for (int number = 1; number < NSIG; number++) {
        struct sigaction action;
        if (sigaction(number, NULL, &action) != 0)
            continue;
        if (action.sa_handler != SIG_IGN && action.sa_handler != SIG_DFL)
            sigaction(number, &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
    }
}

/* Runs in the child of a vfork, and returns only when it fails. That child shares the parent's
 * memory, so the parent's handlers must be gone before the mask lets signals in again. */
static int become_program(const clp_system_program *program, pid_t parent)
{
    reset_signal_handlers();
    if (program->ends_with_parent)
        clp_linux_end_with(parent);
    for (int i = CLP_STANDARD_INPUT; i <= CLP_RESULT_STREAM; i++)
        if (program->streams[i] >= 0 && dup2(program->streams[i], i) < 0)
            return errno;
    pthread_sigmask(SIG_SETMASK, &program->mask, NULL);
    execv(program->path, program->argv);
    return errno;
}

/* This uses vfork, since posix_spawn cannot make a child end with its parent. */
int clp_system_spawn(const clp_system_program *program, pid_t *pid)
{
    /* QEMU's vfork is a plain fork, through which the child's error does not come back. So the
     * usual errors are looked for first. */
    if (access(program->path, X_OK) != 0)
        return errno;
    volatile int error = 0; /* the child sets this, in the memory that the two share */
    volatile pid_t parent = getpid();
    /* NOLINTBEGIN(clang-analyzer-*fork) */
    pid_t child = vfork();
    if (child == 0) {
        error = become_program(program, parent);
        _exit(1);
    }
    /* NOLINTEND(clang-analyzer-*fork) */
    if (child < 0)
        return errno;
    if (error)
        waitpid(child, NULL, 0);
    *pid = child;
    return error;
}
