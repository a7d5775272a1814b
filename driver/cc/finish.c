#include "cc/finish.h"

#include "cc/depfile.h"
#include "cc/reproduce.h"
#include "cc/result.h"

#include <string.h>

static bool starts_diagnostic(clp_span line)
{
    return clp_span_find(line, "warning: ") || clp_span_find(line, "remark: ") ||
           clp_span_find(line, "error: ") || clp_span_starts(line, "In file included");
}

/* A line with its notes and the source that it quotes. */
static clp_span first_diagnostic(const char *text)
{
    const char *end = text;
    while (*end) {
        clp_span line = {end, strcspn(end, "\n")};
        if (end != text && starts_diagnostic(line))
            break;
        end += line.size + (end[line.size] != '\0');
    }
    return (clp_span){text, (size_t)(end - text)};
}

/* Variants and targets mostly have the same warnings, and one telling is enough. */
static void print_messages(const options *o, const clp_buf *messages, clp_buf *earlier)
{
    bool shows_all = o->verbose || o->time_report || o->stats || o->print_changed ||
                     o->bisect_limit != UNSET || !earlier->size;
    clp_buf one = {0}, shown = {0};
    for (const char *at = clp_buf_str(messages); *at; at += one.size) {
        clp_span next = shows_all ? clp_span_of(at) : first_diagnostic(at);
        clp_buf_truncate(&one, 0);
        clp_buf_add(&one, next.data, next.size);
        if (shows_all || !strstr(earlier->data, one.data))
            clp_buf_puts(&shown, one.data);
    }
    say("%s", clp_buf_str(&shown));
    clp_buf_puts(earlier, clp_buf_str(&shown));
    clp_buf_free(&one);
    clp_buf_free(&shown);
}

static exit_status collect(job *j, const unit_task *tasks, size_t count, unit_result *all)
{
    clp_buf earlier = {0};
    exit_status status = STATUS_DONE;
    for (size_t i = 0, images_before = 0; !status && i < count; i++) {
        print_messages(j->options, &tasks[i].messages, &earlier);
        if ((status = tasks[i].status) == STATUS_INTERNAL)
            save_reproducer(j, tasks[i].request.is_fallback);
        if (status)
            break;
        result_add_packed(all, clp_buf_span(&tasks[i].result));
        if (i + 1 < count && tasks[i + 1].request.variant == tasks[i].request.variant)
            continue;
        if (all->bundle.count == images_before)
            status = fail(STATUS_BAD_INPUT, "%s: no form is left that can hold the program",
                          j->inputs[0]);
        images_before = all->bundle.count;
    }
    clp_buf_free(&earlier);
    return status;
}

exit_status finish_job(job *j, const unit_task *tasks, size_t count)
{
    unit_result all = {0};
    exit_status status = collect(j, tasks, count, &all);
    /* The depfile goes first: an output without it would look up to date for ever. */
    if (!status)
        status = write_depfile(j, &all.dependencies);
    if (!status && (j->options->preprocess || j->plan->wrap <= WRAP_TEXT))
        status = write_output(j->output, all.bundle.images[0].data);
    else if (!status)
        status = output_write_bundle(j->options, j->plan, &all.bundle, j->output);
    result_free(&all);
    return status;
}
