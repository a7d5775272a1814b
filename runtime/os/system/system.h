/* What os/posix/ needs, and POSIX.1-2008 does not give. Each system has one file here that fills
 * this header, and the build takes that one. All other code of the library is compiled with only
 * POSIX's names in sight, so a port to another system is one more such file.
 *
 * These files call nothing in os/posix/. Functions that return int give 0 or an errno value. */
#ifndef CLP_SYSTEM_H
#define CLP_SYSTEM_H

#include "os/os.h" /* a system's file also defines CLP_OS_FOREIGN_MACROS */

#include <signal.h>
#include <sys/stat.h>
#include <sys/types.h>
#include <time.h>

/* Where a user's caches belong, from the home folder. */
extern const char CLP_SYSTEM_CACHES[];

/* Whether this process has rights that its caller lacks, as a set-user-ID program has. */
bool clp_system_is_privileged(void);
/* The variable `environ`, which may be NULL. */
char **clp_system_environment(void);

struct timespec clp_system_modified(const struct stat *status);
/* Opens an empty file that has no name, and that programs do not inherit. */
int clp_system_open_nameless(int *fd);
/* Takes the one lock of the file, or gives EWOULDBLOCK. The lock belongs to this opening of the
 * file, so unlike those of fcntl it also keeps apart the threads of one process. */
int clp_system_lock_file(int fd);
void clp_system_unlock_file(int fd);

/* A path of the executable or the library that has this address, or NULL. */
const char *clp_system_code_path(const void *address);
/* The function that a call from this code would reach by that name, or NULL. */
void *clp_system_function(const char *name);

typedef struct {
    const char *path;
    char *const *argv;
    /* For each clp_stream, the descriptor that takes its place, or -1. They are all higher than the
     * streams' own. */
    const int *streams;
    sigset_t mask;         /* the signals that are blocked in the program */
    bool ends_with_parent; /* this has no effect on macOS, which lacks the means */
} clp_system_program;

/* Starts a program without copying this process's memory. The caller has blocked all signals. */
int clp_system_spawn(const clp_system_program *program, pid_t *pid);

#endif
