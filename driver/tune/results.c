#include "tune/results.h"

#include "common/guard.h"
#include "os/os.h"
#include "tune/facts.h"
#include "tune/report.h"

#include <string.h>

#define VARIES                                                                                     \
    "The driver's own results differ from run to run, within the tolerance that every candidate "  \
    "was held to."

static clp_buf report_stem(const char *folder)
{
    clp_buf stem = {0};
    clp_buf_printf(&stem, "%s/report", folder);
    return stem;
}

exit_status results_plan(const char *folder)
{
    int error = clp_os_make_folders(folder, false);
    clp_buf stem = report_stem(folder);
    if (!error)
        error = clp_os_can_write(folder);
    report_plan(stem.data);
    clp_buf_free(&stem);
    return error ? fail(STATUS_BAD_INPUT, "cannot use the folder %s: %s", folder, strerror(error))
                 : check_outputs_are_safe();
}

/* A kernel with no gain gets a file too: it replaces an earlier result, and marks the folder. */
static exit_status write_tuned(const experiment *e, const hot_kernel *k, const char *folder)
{
    const subject *s = k->search.subject;
    const clp_recorded *recorded = &s->work.kernel;
    clp_tuned tuned = {.kernel = clp_buf_span(&recorded->name)};
    clp_buf path = {0}, bytes = {0};
    if (k->gain > 0)
        facts_guard(s, k->search.leader, &tuned);
    clp_tuned_write(&tuned, &bytes);
    clp_buf_printf(&path, "%s/%s.%s.%s" CLP_TUNED_ENDING, folder, recorded->program.data,
                   e->device.digest.hex, clp_digest_of(tuned.kernel).hex);
    exit_status status = write_output(path.data, clp_buf_span(&bytes));
    clp_launch_free(&tuned.guard);
    clp_buf_free(&path);
    clp_buf_free(&bytes);
    return status;
}

static void describe_gain(const hot_kernel *k, json_t *report, clp_buf *out)
{
    const search *s = &k->search;
    clp_buf winner = {0};
    clp_list advice = {0};
    json_t *list = json_array();
    candidate_describe(s->leader, s->subject->work.kernel.samples->launch.range.dimensions,
                       &winner);
    facts_advise(s->subject, s->leader, &advice);
    clp_buf_printf(out, "%5.1f%% %6.2fx  %s: %s\n", 100 * k->share, k->gain, k->label.data,
                   winner.data);
    for (size_t i = 0; i < advice.count; i++) {
        clp_buf_printf(out, "%16s- %s\n", "", advice.items[i]);
        json_array_append_new(list, json_text(advice.items[i]));
    }
    json_object_set_new(report, "best", report_best(s->leader, &s->plain, &s->subject->reference));
    json_object_set_new(report, "verdict", json_text(winner.data));
    json_object_set_new(report, "advice", list);
    clp_buf_free(&winner);
    clp_list_free(&advice);
}

static json_t *describe_kernel(const hot_kernel *k, clp_buf *out)
{
    const search *s = &k->search;
    json_t *report = json_pack("{so sf sI so}", "kernel", json_text(k->label.data), "share",
                               k->share, "launches", (json_int_t)k->launches, "verdict",
                               json_text(clp_buf_str(&k->why_left)));
    if (k->gain > 0)
        describe_gain(k, report, out);
    else
        clp_buf_printf(out, "%5.1f%% %7s  %s: %s\n", 100 * k->share, "-", k->label.data,
                       clp_buf_str(&k->why_left));
    if (!s->point)
        return report;
    json_object_update_new(report,
                           json_pack("{sb so so sO}", "complete", search_is_complete(s), "driver",
                                     report_candidate(&s->subject->reference), "default",
                                     report_candidate(&s->plain), "candidates", s->tried));
    if (s->subject->varies) {
        json_object_set_new(report, "note", json_string(VARIES));
        clp_buf_printf(out, "%16s" VARIES "\n", "");
    }
    return report;
}

/* The application's launches may have taken longer than their replays, for causes that no build
 * changes, such as the first touch of a page. */
static double share_saved(const hot_kernel *k)
{
    double replayed = (double)k->launches * k->search.subject->reference.seconds;
    return k->share * (1 - 1 / k->gain) * (replayed < k->seconds ? replayed / k->seconds : 1);
}

static json_t *verdict_of(const hot_kernel *kernels, size_t count)
{
    double left = 1;
    size_t gains = 0;
    for (const hot_kernel *k = kernels; k < kernels + count; k++) {
        left -= k->gain > 0 ? share_saved(k) : 0;
        gains += k->gain > 0;
    }
    return gains ? json_sprintf("With %zu of its kernels tuned, the recorded run should be %.2fx "
                                "as fast in device time.",
                                gains, 1 / left)
                 : json_string("No kernel was made faster, so the application runs as it did.");
}

exit_status results_write(const experiment *e, const hot_kernel *kernels, size_t count,
                          const char *folder)
{
    exit_status status = STATUS_DONE;
    clp_buf out = {0}, quoted = {0}, stem = report_stem(folder);
    json_t *list = json_array();
    json_t *report = json_pack("{si so sf so so}", "format", REPORT_FORMAT, "device",
                               json_text(e->device.title), "tolerance", e->tolerance, "verdict",
                               verdict_of(kernels, count), "kernels", list);
    bool is_complete = true;
    clp_buf_printf(&out, "device %s\n%6s %7s  kernel\n", e->device.title, "share", "gain");
    for (const hot_kernel *k = kernels; !status && k < kernels + count; k++) {
        json_array_append_new(list, describe_kernel(k, &out));
        is_complete &= !k->search.point || search_is_complete(&k->search);
        if (k->has_begun)
            status = write_tuned(e, k, folder);
    }
    if (!status)
        status = report_save(report, stem.data);
    clp_join_words(CLP_LIST_OF(folder), &quoted);
    clp_buf_printf(
        &out, "%s\n%sThe page is %s.html. To use the result: clpipe exec --bundles=%s -- PROGRAM\n",
        json_member(report, "verdict"),
        is_complete ? "" : "The budget ran out; a larger --budget may find more.\n", stem.data,
        quoted.data);
    if (!status)
        status = write_output("-", clp_buf_span(&out));
    json_decref(report);
    clp_buf_free(&stem);
    clp_buf_free(&quoted);
    clp_buf_free(&out);
    return status;
}
