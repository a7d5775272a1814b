#include "cc/finish.h"

#include "cc/job/depfile.h"
#include "cc/job/result.h"
#include "cc/reproduce.h"
#include "cc/stages/macros.h"
#include "common/clashes.h"
#include "common/whole_files.h"
#include "compile/report.h"

/* Variants and targets mostly have the same warnings, and one telling is enough. But options that
 * report on the work of each unit make lines that may rightly be repeated. */
static void print_messages(const code_options *o, const clp_buf *messages, clp_buf *earlier)
{
    bool shows_all = o->job.verbose || o->job.time_report || o->job.stats || o->job.print_changed ||
                     o->pipeline.bisect_limit != UNSET;
    clp_buf text = {0};
    drop_old_advice(clp_buf_str(messages), &text);
    if (shows_all)
        say("%s", clp_buf_str(&text));
    else
        say_once(clp_buf_str(&text), earlier);
    clp_buf_free(&text);
}

static bool is_last_of_variant(const unit_task *tasks, size_t count, size_t index)
{
    return index + 1 == count || tasks[index + 1].request.variant != tasks[index].request.variant;
}

/* Prints each task's messages and adds its result to `all`, up to the first failure. A variant for
 * which every target refused its forms is a failure too. */
static exit_status collect(job *j, const unit_task *tasks, size_t count, unit_result *all)
{
    clp_buf earlier = {0};
    size_t images_before_variant = 0;
    exit_status status = STATUS_DONE;
    for (size_t i = 0; !status && i < count; i++) {
        const unit_task *task = &tasks[i];
        print_messages(&j->options->code, &task->messages, &earlier);
        status = task->status;
        if (status == STATUS_INTERNAL)
            save_reproducer(j, task->request.is_fallback);
        if (status)
            break;
        result_add_packed(all, clp_buf_span(&task->result));
        if (j->plan->writes_output && is_last_of_variant(tasks, count, i)) {
            if (all->bundle.count == images_before_variant)
                status = fail(STATUS_BAD_INPUT, "%s: no form is left that can hold the program",
                              j->inputs[0]);
            images_before_variant = all->bundle.count;
        }
    }
    clp_buf_free(&earlier);
    return status;
}

/* Holds the job's line of --stats --json for standard output. `kernels` are JSON objects. */
static void hold_stats(const job *j, const clp_list *kernels)
{
    clp_buf line = {0};
    clp_buf_puts(&line, "{\"file\": ");
    seam_json_string(j->inputs[0], ir_writer(&line));
    clp_buf_puts(&line, ", \"kernels\": [");
    clp_list_join(kernels, ", ", &line);
    clp_buf_puts(&line, "]}\n");
    hold_output("-", clp_buf_span(&line));
    clp_buf_free(&line);
}

static exit_status hold_outputs(job *j, const unit_result *all)
{
    CLP_ASSERT(all->bundle.count > 0);
    /* The depfile goes first: an output without it would look up to date for ever. */
    exit_status status = depfile_hold(j, &all->dependencies);
    if (status)
        return status;
    if (j->plan->goal == GOAL_PREPROCESS || !output_is_bundle(j->plan))
        hold_output(j->output, all->bundle.images[0].data);
    else
        status = output_hold_bundle(j->options, j->plan, &all->bundle, j->output);
    if (!status && j->options->output.json)
        hold_stats(j, &all->stats);
    return status;
}

exit_status finish_job(job *j, const unit_task *tasks, size_t count)
{
    unit_result all = {0};
    exit_status status = collect(j, tasks, count, &all);
    for (size_t i = 0; i < all.dependencies.count; i++) {
        clashes_note_read(all.dependencies.items[i]);
        clp_report_file_read(all.dependencies.items[i]);
    }
    if (!status && j->plan->writes_output) {
        macros_warn_of_fixed(&j->options->code, j->inputs[0], &all.bundle);
        status = hold_outputs(j, &all);
    }
    result_free(&all);
    return status;
}
