/* What the files that deal with children share: child_start.c and tools/forks.c start them, and
 * child.c waits for their ends.
 *
 * The child's captured streams are files with no name, which the parent reads when the child has
 * ended. Unlike pipes, they can neither fill up nor raise SIGPIPE. */
#ifndef CLP_POSIX_CHILD_HANDLES_H
#define CLP_POSIX_CHILD_HANDLES_H

#include "os/child.h"

#include <sys/types.h>

/* A child's files. The first four are the clp_streams, and a program gets each as the descriptor of
 * that number. Only a fork has the lifeline: a socket whose other end closes when the child ends,
 * so that the parent can poll for that. It also carries an answerer's questions and answers. */
enum { CHILD_INPUT, CHILD_OUTPUT, CHILD_ERRORS, CHILD_RESULT, CHILD_LIFELINE, CHILD_FILE_COUNT };

typedef struct clp_child_handles {
    pid_t pid;
    int files[CHILD_FILE_COUNT]; /* -1 for those that the child lacks */
    /* On the clock of clp_os_seconds, or 0 for none. The parent keeps the time, since a driver in
     * the child may take over its signals. */
    double deadline;
    /* The shared memory has one more byte than this, which the child sets when its function has
     * returned and the result is written. That tells a return from a call of exit. */
    size_t shared_size;
} child_handles;

/* Gives the child its handles, with the files for its streams. After a failure, the child holds
 * what was made so far, for clp_child_free. */
int clp_posix_open_child(const clp_child_request *request, clp_child *child);
/* Kills a running child and waits for it, which sets its state and code. */
void clp_posix_kill_child(clp_child *child);
/* Fills the buffers of a child that has ended with what it wrote to its captured streams. */
int clp_posix_read_child(clp_child *child);

#endif
