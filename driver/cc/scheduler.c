#include "cc/scheduler.h"

#include "cc/finish.h"
#include "cc/stages/frontend.h"
#include "os/os.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

/* A job that has begun. Its tasks start in order, and none starts after one has failed. */
typedef struct {
    job *job;
    unit_task *tasks;
    size_t count, started, running;
    bool has_failed;
} job_state;

/* What a child is doing. */
typedef struct {
    job_state *state;
    unit_task *task;
} assignment;

typedef struct {
    job_state *jobs;
    size_t job_count;
    size_t begun, ended, failed;      /* counts of jobs */
    size_t units_in_each, units_done; /* for the progress; all jobs have the same units */
    clp_child *children;
    assignment *assignments; /* for each of `children` */
    size_t size;             /* of both those arrays */
    exit_status worst;
} pool;

static void end_job(pool *p, job_state *state, exit_status status)
{
    CLP_ASSERT(state->running == 0);
    p->worst = worse_status(p->worst, status);
    if (status)
        p->failed++;
    p->ended++;
    p->units_done += p->units_in_each - state->started; /* those that will never start */
    for (size_t i = 0; i < state->count; i++) {
        clp_buf_free(&state->tasks[i].messages);
        clp_buf_free(&state->tasks[i].result);
    }
    free(state->tasks);
    state->tasks = NULL;
    state->count = 0;
    files_free(&state->job->files);
}

static void begin_job(pool *p, job_state *state)
{
    exit_status status = job_read_inputs(state->job);
    if (status) {
        end_job(p, state, status);
        return;
    }
    unit_request *units = job_units(state->job, &state->count);
    state->tasks = clp_zalloc(state->count, sizeof *state->tasks);
    for (size_t i = 0; i < state->count; i++)
        state->tasks[i].request = units[i];
    free(units);
}

static bool has_tasks_left(const job_state *state)
{
    return !state->has_failed && state->started < state->count;
}

/* The job whose task is the next to start, or NULL when every task has started. Of the jobs that
 * have begun, only the latest can have tasks left. */
static job_state *next_job(pool *p)
{
    while (!p->begun || !has_tasks_left(&p->jobs[p->begun - 1])) {
        if (p->begun == p->job_count)
            return NULL;
        begin_job(p, &p->jobs[p->begun]);
        p->begun++;
    }
    return &p->jobs[p->begun - 1];
}

/* If the child at `index` is done with its task, counts that, and finishes the job after its last
 * task. */
static void settle(pool *p, size_t index)
{
    if (p->children[index].state != CLP_CHILD_IDLE)
        return;
    job_state *state = p->assignments[index].state;
    CLP_ASSERT(state->running > 0);
    state->running--;
    p->units_done++;
    if (p->assignments[index].task->status)
        state->has_failed = true;
    if (!state->running && !has_tasks_left(state))
        end_job(p, state, finish_job(state->job, state->tasks, state->started));
}

/* Gives each idle child a task. A child stays idle if its process cannot be started. */
static void start_tasks(pool *p)
{
    for (size_t i = 0; i < p->size; i++)
        while (p->children[i].state == CLP_CHILD_IDLE) {
            job_state *state = next_job(p);
            if (!state)
                return;
            unit_task *task = &state->tasks[state->started];
            state->started++;
            state->running++;
            p->assignments[i] = (assignment){state, task};
            worker_start(task, &p->children[i]);
            settle(p, i);
        }
}

/* Waits until a child ends, and takes its outcome. Returns 0 or an errno. */
static int wait_for_one(pool *p)
{
    size_t all_units = p->job_count * p->units_in_each;
    bool shows_progress = all_units > 1 && clp_os_is_terminal(CLP_STANDARD_ERROR);
    if (shows_progress)
        say("[%zu/%zu] compiling", p->units_done, all_units);
    clp_child *child;
    int error = clp_child_wait(p->children, p->size, &child);
    if (shows_progress)
        say("\r\033[K"); /* erases that line */
    if (error)
        return error == EINTR ? 0 : error;
    size_t index = (size_t)(child - p->children);
    worker_finish(p->assignments[index].task, child);
    settle(p, index);
    return 0;
}

static size_t pool_size(const compile_options *o, size_t unit_count)
{
    size_t wanted = o->processes;
    if (o->processes == UNSET || o->processes == 0)
        wanted = clp_os_cores();
    return wanted < unit_count ? wanted : unit_count;
}

exit_status run_jobs(job *jobs, size_t count)
{
    pool p = {.job_count = count};
    free(job_units(jobs, &p.units_in_each));
    if (!p.units_in_each)
        return fail(STATUS_INTERNAL, "no target writes the forms that were asked for");
    p.size = pool_size(jobs->options, count * p.units_in_each);
    p.jobs = clp_zalloc(count, sizeof *p.jobs);
    p.children = clp_zalloc(p.size, sizeof *p.children);
    p.assignments = clp_zalloc(p.size, sizeof *p.assignments);
    for (size_t i = 0; i < count; i++)
        p.jobs[i].job = &jobs[i];
    clp_child_prepare();
    frontend_prepare(&jobs->options->code);
    int error = 0;
    start_tasks(&p);
    while (!error && p.ended < count) {
        error = wait_for_one(&p);
        start_tasks(&p);
    }
    if (error)
        p.worst = fail(STATUS_INTERNAL, "cannot wait for a job: %s", strerror(error));
    else if (p.failed && count > 1)
        fail(p.worst, "%zu of %zu inputs failed", p.failed, count);
    for (size_t i = 0; i < p.size; i++)
        clp_child_free(&p.children[i]);
    free(p.assignments);
    free(p.children);
    free(p.jobs);
    return p.worst;
}
