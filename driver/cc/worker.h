/* Runs a unit in a forked process of its own. The parent has LLVM loaded already, so the child
 * starts at once. If the child crashes, or passes a limit of time or memory, the parent is still
 * there to say what happened, from the progress that the two share.
 *
 * A unit that meets a bug of clpipe's in optimised code gets a second try at -O0, its *fallback*,
 * unless --strict is given. */
#ifndef CC_WORKER_H
#define CC_WORKER_H

#include "cc/job/job.h"
#include "os/child.h"

/* One unit as the parent sees it, from its request to its outcome. */
typedef struct {
    unit_request request;
    exit_status status;
    clp_buf messages; /* its standard error, held back so that units do not mix theirs */
    clp_buf result;   /* a packed unit_result, after a success */
} unit_task;

/* If no process can be started, `child` stays idle, and the task has the status for that. */
void worker_start(unit_task *task, clp_child *child);
/* Takes the outcome from a child that has ended. That leaves the child idle, unless it has started
 * again as the fallback. */
void worker_finish(unit_task *task, clp_child *child);

#endif
