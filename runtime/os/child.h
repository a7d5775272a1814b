/* The one supervisor of child processes: it starts them, holds their streams and limits, and says
 * how they ended. Functions that return int give 0 or an errno value. */
#ifndef CLP_CHILD_H
#define CLP_CHILD_H

#include "base/buffer.h"

#include <stdint.h>

typedef struct {
    /* A program, found on PATH and run with no shell, */
    char *const *argv;
    bool ends_with_parent; /* it is killed when the starting thread ends, as a function always is */
    /* or else a function that runs in a copy of this process, which only the commands may ask for.
     * It returns the exit status. What it writes to `shared` reaches the parent even if it crashes,
     * and `result` only if it returns. */
    int (*function)(void *user, void *shared, clp_buf *result);
    /* or else one that answers each question of clp_child_ask there, until it is freed. */
    void (*answer)(void *user, clp_span question, clp_buf *answer);
    void *user;
    size_t shared_size;
    double time_limit;     /* for a function, in seconds; 0 is none */
    uint64_t memory_limit; /* for a function, in bytes; 0 is none */

    const clp_span *input; /* its standard input. NULL leaves it ours, as do the next two */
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
    clp_buf output, errors, result; /* filled when it ends */
    bool met_file_limit;            /* the file size limit has cut one of those short */
    void *shared;                   /* zeroed at the start */
    struct clp_child_handles *handles;
} clp_child;

int clp_child_start(const clp_child_request *request, clp_child *child);
/* Waits until one of the running children ends, and sets `*ended` to it. A program can be waited
 * for only alone. EINTR when a caught signal came first. */
int clp_child_wait(clp_child *children, size_t count, clp_child **ended);
/* Starts a child and waits for it, or gives EINTR once clp_os_is_interrupted. Free it whatever the
 * result. */
int clp_child_run(const clp_child_request *request, clp_child *child);
/* Appends the answer, unless the child stops running first: by itself, or after `time_limit`
 * seconds. EINTR once clp_os_is_interrupted. */
int clp_child_ask(clp_child *child, clp_span question, double time_limit, clp_buf *answer);
/* May be called from a signal handler. */
void clp_child_signal(const clp_child *child, int signal);
const char *clp_child_signal_name(int signal);
/* Whether a person, the system or a limit cut the child short, and no fault of its own. If so,
 * appends the cause, as in "was killed ...". */
bool clp_child_was_stopped(const clp_child *child, clp_buf *cause);
/* Kills the child if it still runs, and makes it idle. */
void clp_child_free(clp_child *child);

/* For a command: runs a program in place of this process. Returns only when that fails. */
int clp_child_replace(char *const *argv);
/* For a command, before it starts any child: undoes what its caller may have set that would hide
 * how children end. */
void clp_child_prepare(void);
/* The cores that this process may use. */
size_t clp_os_cores(void);

#endif
