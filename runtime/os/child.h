/* The one supervisor of child processes: it starts them, captures their streams, sets their limits,
 * and says how they ended. A child is one of three kinds:
 *
 * - A program, such as clpipe-cc or ptxas.
 * - A function that runs in a fork of this process, so that its crash costs only that piece of
 * work.
 * - An answerer: a fork that stays, and answers each question of clp_child_ask until it is freed.
 *
 * Only the command and the compiler can start the last two, which are in tools/. The library must
 * not fork an application that way. Functions that return int give 0 or an errno value. */
#ifndef CLP_CHILD_H
#define CLP_CHILD_H

#include "base/buffer.h"

#include <stdint.h>

/* What to start. Exactly one of `argv`, `function` and `answer` is set. */
typedef struct {
    /* A program. It is looked for on PATH unless its name has a slash, and run with no shell. */
    char *const *argv;
    /* Whether the program is killed when the thread that started it ends, if the system can do
     * that. A fork always is. */
    bool ends_with_parent;

    /* A function, which returns the exit status. What it writes to `shared` reaches the parent even
     * if it crashes. What it writes to `result` does so only if it returns. */
    int (*function)(void *user, void *shared, clp_buf *result);
    /* An answerer, which is called for each question. `begin`, if set, is called as the fork
     * starts. */
    void (*begin)(void *user);
    void (*answer)(void *user, clp_span question, clp_buf *answer);
    void *user;            /* passed to each of those */
    size_t shared_size;    /* of the memory at `shared` */
    double time_limit;     /* for a function, in seconds; 0 is none */
    uint64_t memory_limit; /* for a function, in bytes; 0 is none */

    /* The child shares with this process each standard stream that these leave alone. */
    const clp_span *input; /* its standard input, unless this is NULL */
    bool captures_output, captures_errors;
    bool discards_output;
    bool captures_result; /* gives a program a CLP_RESULT_STREAM, which fills `result` */
} clp_child_request;

typedef enum {
    CLP_CHILD_IDLE, /* not started, or freed */
    CLP_CHILD_RUNNING,
    CLP_CHILD_DONE,      /* the program exited or the function returned, with `code` */
    CLP_CHILD_EXITED,    /* something inside the function ended the process, with `code` */
    CLP_CHILD_SIGNALLED, /* `code` is the signal */
    CLP_CHILD_TIMED_OUT,
    CLP_CHILD_ENDED, /* how is unknown, since the application ignores or reaps children itself */
} clp_child_state;

/* The zero value is idle. */
typedef struct {
    clp_child_state state;
    int code;
    clp_buf output, errors, result; /* what was captured; filled when the child ends */
    bool met_file_limit;            /* the file size limit has cut one of those three short */
    void *shared;                   /* a function's shared memory, which is zeroed at the start */
    struct clp_child_handles *handles;
} clp_child;

/* The first starts a program, and the second a function or an answerer. After a failure, the child
 * is idle. */
int clp_child_start(const clp_child_request *request, clp_child *child);
int clp_child_fork(const clp_child_request *request, clp_child *child);
/* Waits until one of the running children ends or passes its time limit, and points `*ended` at it.
 * A program must be the only running child among them. EINTR when a caught signal came first. */
int clp_child_wait(clp_child *children, size_t count, clp_child **ended);
/* Starts a program and waits for it, or gives EINTR once clp_os_is_interrupted. The caller frees
 * the child whatever the result. */
int clp_child_run(const clp_child_request *request, clp_child *child);
/* Asks an answerer, and appends its answer. If the child ends first, or takes more than
 * `time_limit` seconds and is killed, the result is still 0, and the child's state tells. EINTR
 * once clp_os_is_interrupted. */
int clp_child_ask(clp_child *child, clp_span question, double time_limit, clp_buf *answer);
/* Sends the signal, if the child is running. A signal handler may call this. */
void clp_child_signal(const clp_child *child, int signal);
const char *clp_child_signal_name(int signal);
/* Whether a person, the system or a limit cut the child short, as opposed to a fault of its own. If
 * so, appends the cause, as in "was killed ...". */
bool clp_child_was_stopped(const clp_child *child, clp_buf *cause);
/* Kills the child if it still runs, and makes it idle. */
void clp_child_free(clp_child *child);

/* For a command: runs a program in place of this process. Returns only when that fails. */
int clp_child_replace(char *const *argv);
/* For a command, before it starts any child. If the command's caller ignores the ends of children,
 * the command inherits that, and could not learn how its own end. This undoes it. */
void clp_child_prepare(void);
/* How many cores this process may use. */
size_t clp_os_cores(void);

#endif
