#include "cc/worker.h"

#include "cc/stages/stages.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static unit_progress *own_progress; /* set only in a child */

static void out_of_memory(void)
{
    own_progress->out_of_memory = true;
    _Exit(STATUS_BAD_INPUT);
}

/* The child's main function. Its result is the exit status. */
static int work(void *request, void *progress, clp_buf *packed)
{
    own_progress = progress;
    clp_on_out_of_memory = out_of_memory;
    seam_on_out_of_memory(out_of_memory);
    unit_result result = {0};
    exit_status status = stages_run(request, progress, &result);
    if (status)
        clp_bundle_free(&result.bundle);
    result_pack(&result, packed); /* a spare unit that fails has still read its headers */
    seam_flush();
    return (int)status;
}

void worker_start(unit_task *task, clp_child *child)
{
    const code_options *o = &task->request.job->options->code;
    clp_child_request request = {.function = work,
                                 .user = &task->request,
                                 .shared_size = sizeof(unit_progress),
                                 .time_limit = (double)o->job.time_limit,
                                 .memory_limit = o->job.memory_limit,
                                 .captures_errors = true};
    int error = clp_child_fork(&request, child);
    if (error)
        task->status = fail(STATUS_BAD_INPUT, "cannot start a job: %s", strerror(error));
}

/* What to do about a limit that this stage passed. The limit's option completes the sentence. */
static const char *advice_for(const char *stage)
{
    if (clp_has_word("optimise legalise emit", stage))
        return "limit the growth with --unroll-threshold or --inline-threshold, or raise";
    return "look for a macro or an #include that never ends, or raise";
}

/* Appends the error for a child that did not return from its work, and gives the status. */
static exit_status explain(const job *j, const clp_child *child, clp_buf *out)
{
    const code_options *o = &j->options->code;
    const unit_progress *progress = child->shared;
    const char *stage = progress->stage;
    clp_buf cause = {0};
    exit_status status = STATUS_BAD_INPUT;
    clp_buf_printf(out, "clpipe: error: %s: ", j->inputs[0]);
    if (child->state == CLP_CHILD_TIMED_OUT) {
        clp_buf_printf(out,
                       "the %s stage passed the time limit of %" PRIu64 " s; %s --time-limit\n",
                       stage, o->job.time_limit, advice_for(stage));
    } else if (clp_child_was_stopped(child, &cause)) {
        clp_buf_printf(out, "the compiler %s\n", cause.data);
    } else if (progress->input_is_valid) {
        clp_buf_puts(out, "the SPIR-V is valid, but uses what this clpipe's SPIR-V translator "
                          "cannot read\n");
    } else if (progress->input_can_crash) {
        clp_buf_puts(out, "the input is damaged, or uses what this LLVM cannot read\n");
    } else if (progress->out_of_memory) {
        uint64_t mebibytes = o->job.memory_limit >> 20;
        clp_buf_printf(
            out, "the %s stage passed the memory limit of %" PRIu64 " MiB; %s --memory-limit\n",
            stage, mebibytes, advice_for(stage));
    } else {
        const char *how = "a library ended the process";
        if (child->state == CLP_CHILD_SIGNALLED)
            how = clp_child_signal_name(child->code);
        clp_buf_printf(out, "internal failure in the %s stage: %s\n", stage, how);
        status = STATUS_INTERNAL;
    }
    clp_buf_free(&cause);
    return status;
}

static bool should_fall_back(const unit_task *task, const unit_progress *progress)
{
    const code_options *o = &task->request.job->options->code;
    return task->status == STATUS_INTERNAL && progress->may_fall_back && !o->job.strict &&
           !task->request.is_fallback;
}

/* Starts the unit again at -O0. One warning takes the place of the first try's messages. */
static void fall_back(unit_task *task, clp_child *child)
{
    const unit_progress *progress = child->shared;
    const char *cause = *progress->bug ? progress->bug : "a crash";
    clp_buf_printf(&task->messages,
                   "clpipe: warning: %s: compiled at -O0 instead, because the optimised code met a "
                   "bug in clpipe, which --strict makes an error: in the %s stage, %.*s\n",
                   task->request.job->inputs[0], progress->stage, (int)strcspn(cause, "\n"), cause);
    clp_child_free(child);
    task->request.is_fallback = true;
    worker_start(task, child);
}

/* Whether a spare unit has found that the program itself is only for its variant's GPUs. */
static bool is_for_other_devices(const unit_task *task, const clp_child *child)
{
    const unit_progress *progress = child->shared;
    return task->request.is_spare && child->state == CLP_CHILD_DONE &&
           task->status == STATUS_BAD_INPUT && clp_has_word("read link", progress->stage);
}

/* The unit then counts as done, and a warning with its first error takes the place of them all. */
static void go_without(unit_task *task, clp_child *child)
{
    static const char LABEL[] = "error: ";
    const variant *v = task->request.variant;
    const char *found = strstr(clp_buf_str(&child->errors), LABEL);
    const char *cause = found ? found + strlen(LABEL) : "";
    if (!clp_list_has(&v->options.code.source.build, "-w"))
        clp_buf_printf(&task->messages,
                       "clpipe: warning: %s: the variant '%s' gets only its GPUs' own code, as an "
                       "--emit of its own would say, since other forms fail: %.*s\n",
                       task->request.job->inputs[0], v->typed, (int)strcspn(cause, "\n"), cause);
    clp_buf_truncate(&child->errors, 0);
    task->status = STATUS_DONE;
}

void worker_finish(unit_task *task, clp_child *child)
{
    CLP_ASSERT(child->state != CLP_CHILD_IDLE);
    if (child->state == CLP_CHILD_DONE)
        task->status = (exit_status)child->code;
    else
        task->status = explain(task->request.job, child, &child->errors);
    if (is_for_other_devices(task, child))
        go_without(task, child);
    if (should_fall_back(task, child->shared)) {
        fall_back(task, child);
        return;
    }
    /* After a fallback that failed too, the warning that it was compiled at -O0 would be false. */
    if (task->status)
        clp_buf_truncate(&task->messages, 0);
    clp_buf_add(&task->messages, child->errors.data, child->errors.size);
    task->result = child->result;
    child->result = (clp_buf){0};
    clp_child_free(child);
}
