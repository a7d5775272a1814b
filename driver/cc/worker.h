/* A unit's process. The parent has LLVM loaded already, so a copy of it starts at once, and
 * whatever befalls that copy, the parent is there to say what happened. */
#ifndef CC_WORKER_H
#define CC_WORKER_H

#include "cc/job/job.h"
#include "os/child.h"

/* One unit, from its request to what came of it. */
typedef struct {
    unit_request request;
    exit_status status;
    clp_buf messages; /* its standard error, held back so that units do not mix theirs */
    clp_buf result;   /* packed, after a success */
} unit_task;

/* On failure the child stays idle, and the task has the outcome. */
void worker_start(unit_task *task, clp_child *child);
/* Takes the outcome from a child that has ended. That leaves the child idle, unless it has started
 * again with a milder pipeline. */
void worker_finish(unit_task *task, clp_child *child);

#endif
