#include "cc/worker.h"

#include "cc/stages/stages.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static unit_progress *own_progress;

static void out_of_memory(void)
{
    own_progress->out_of_memory = true;
    _Exit(STATUS_BAD_INPUT);
}

static int work(void *request, void *progress, clp_buf *packed)
{
    own_progress = progress;
    clp_on_out_of_memory = out_of_memory;
    seam_on_out_of_memory(out_of_memory);
    unit_result result = {0};
    exit_status status = stages_run(request, progress, &result);
    if (!status)
        result_pack(&result, packed);
    seam_flush();
    return (int)status;
}

void worker_start(unit_task *task, clp_child *child)
{
    const compile_options *o = task->request.job->options;
    clp_child_request request = {.function = work,
                                 .user = &task->request,
                                 .shared_size = sizeof(unit_progress),
                                 .time_limit = (double)o->code.job.time_limit,
                                 .memory_limit = o->code.job.memory_limit,
                                 .captures_errors = true};
    int error = clp_child_start(&request, child);
    if (error)
        task->status = fail(STATUS_BAD_INPUT, "cannot start a job: %s", strerror(error));
}

static const char *advice_for(const char *stage)
{
    return clp_has_word("optimise legalise emit", stage)
               ? "limit the growth with --unroll-threshold or --inline-threshold, or raise"
               : "look for a macro or an #include that never ends, or raise";
}

/* Says why a unit ended that did not end itself, and gives the status for that. */
static exit_status explain(const job *j, const clp_child *child, clp_buf *out)
{
    const unit_progress *p = child->shared;
    clp_buf cause = {0};
    clp_buf_printf(out, "clpipe: error: %s: ", j->inputs[0]);
    if (child->state == CLP_CHILD_TIMED_OUT)
        clp_buf_printf(out,
                       "the %s stage passed the time limit of %" PRIu64 " s; %s --time-limit\n",
                       p->stage, j->options->code.job.time_limit, advice_for(p->stage));
    else if (clp_child_was_stopped(child, &cause))
        clp_buf_printf(out, "the compiler %s\n", cause.data);
    else if (p->input_can_crash)
        clp_buf_puts(out, "the input is damaged, or uses what this LLVM cannot read\n");
    else if (p->out_of_memory)
        clp_buf_printf(
            out, "the %s stage passed the memory limit of %" PRIu64 " MiB; %s --memory-limit\n",
            p->stage, j->options->code.job.memory_limit >> 20, advice_for(p->stage));
    else {
        clp_buf_printf(out, "internal failure in the %s stage: %s\n", p->stage,
                       child->state == CLP_CHILD_SIGNALLED ? clp_child_signal_name(child->code)
                                                           : "a library ended the process");
        return STATUS_INTERNAL;
    }
    clp_buf_free(&cause);
    return STATUS_BAD_INPUT;
}

static void note_fallback(unit_task *task, const clp_child *child)
{
    const unit_progress *p = child->shared;
    const char *cause = *p->bug ? p->bug : "a crash";
    clp_buf_printf(&task->messages,
                   "clpipe: warning: %s: compiled at -O0 instead, because the optimised code met a "
                   "bug in clpipe, which --strict makes an error: in the %s stage, %.*s\n",
                   task->request.job->inputs[0], p->stage, (int)strcspn(cause, "\n"), cause);
}

void worker_finish(unit_task *task, clp_child *child)
{
    const job *j = task->request.job;
    const unit_progress *progress = child->shared;
    task->status = child->state == CLP_CHILD_DONE ? (exit_status)child->code
                                                  : explain(j, child, &child->errors);
    bool falls_back = task->status == STATUS_INTERNAL && progress->may_fall_back &&
                      !j->options->code.job.strict && !task->request.is_fallback;
    if (falls_back) {
        note_fallback(task, child);
    } else {
        if (task->status)
            clp_buf_truncate(&task->messages, 0);
        clp_buf_add(&task->messages, child->errors.data, child->errors.size);
        task->result = child->result;
        child->result = (clp_buf){0};
    }
    clp_child_free(child);
    if (falls_back) {
        task->request.is_fallback = true;
        worker_start(task, child);
    }
}
