#include "tune/results.h"

#include "common/guard.h"
#include "os/os.h"
#include "tune/earlier.h"
#include "tune/facts.h"
#include "tune/report.h"

#include <string.h>

static clp_buf report_stem(const char *folder)
{
    clp_buf stem = {0};
    clp_buf_printf(&stem, "%s/report", folder);
    return stem;
}

exit_status results_plan(const char *folder)
{
    int error = clp_os_make_folders(folder, true);
    clp_buf stem = report_stem(folder);
    if (!error)
        error = clp_os_can_write(folder);
    report_plan(stem.data);
    clp_buf_free(&stem);
    return error ? fail(STATUS_BAD_INPUT, "cannot use the folder %s: %s", folder, strerror(error))
                 : check_outputs_are_safe();
}

static bool has_new_copy(const hot_kernel *k)
{
    return k->gain > 0 && !k->keeps_earlier;
}

static void describe_winner(const search *s, clp_buf *out)
{
    candidate_describe(s->leader, s->subject->work.kernel.samples->launch.range.dimensions, out);
}

static void summarise(const hot_kernel *k, clp_buf *out)
{
    const search *s = &k->search;
    clp_buf_printf(out, "%.2fx on %s, ", k->gain, s->e->device.title);
    if (!s->e->is_exact)
        clp_buf_printf(out, "with floats off by up to %.2g, ", s->leader->difference);
    clp_buf_puts(out, "from ");
    describe_winner(s, out);
}

/* A kernel with no gain gets a file too: it replaces an earlier result, and marks the folder. */
static exit_status write_tuned(const hot_kernel *k, const char *folder, clp_list *written)
{
    const search *s = &k->search;
    clp_tuned tuned = {.kernel = clp_buf_span(&s->subject->work.kernel.name)};
    clp_buf name = hot_kernel_file_name(k), path = {0}, bytes = {0}, summary = {0};
    if (has_new_copy(k)) {
        facts_guard(s->subject, s->leader, clp_tuned_add(&tuned));
        summarise(k, &summary);
        tuned.copies->summary = clp_buf_span(&summary);
        tuned.copies->tolerance = experiment_tolerance(s->e);
    }
    clp_tuned_write(&tuned, &bytes);
    clp_buf_printf(&path, "%s/%s", folder, name.data);
    exit_status status = write_private_output(path.data, clp_buf_span(&bytes));
    clp_list_add(written, name.data);
    clp_tuned_free(&tuned);
    clp_buf_free(&name);
    clp_buf_free(&path);
    clp_buf_free(&bytes);
    clp_buf_free(&summary);
    return status;
}

static void describe_gain(const hot_kernel *k, json_t *report, clp_buf *out)
{
    const search *s = &k->search;
    clp_buf winner = {0};
    clp_list advice = {0};
    json_t *list = json_array();
    describe_winner(s, &winner);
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

static void list_notes(const hot_kernel *k, clp_list *notes)
{
    const search *s = &k->search;
    if (s->point && s->subject->varies && !s->e->is_exact)
        clp_list_add(notes, "The driver's own results differ from run to run, within the tolerance "
                            "that every candidate was held to.");
    if (s->why_drivers_code && !s->subject->varies)
        clp_list_addf(notes, "Only the driver's code was a candidate, since %s.",
                      s->why_drivers_code);
    if (has_new_copy(k) && !s->e->is_exact)
        clp_list_addf(notes, "The largest difference of a float from the driver's is %.2g.",
                      s->leader->difference);
    if (k->loose.gain > 0)
        clp_list_addf(notes,
                      "With --tolerance it would have gained %.2fx, with floats off by up to %.2g "
                      "on the kept launches.",
                      k->loose.gain, k->loose.difference);
    else if (k->loose.is_tried)
        clp_list_add(notes, "A build for --tolerance gained no more.");
    if (k->why_earlier_goes)
        clp_list_addf(notes, "An earlier tuning's copy is gone, since %s.", k->why_earlier_goes);
}

static void describe_notes(const hot_kernel *k, json_t *report, clp_buf *out)
{
    clp_list notes = {0};
    clp_buf all = {0};
    list_notes(k, &notes);
    for (size_t i = 0; i < notes.count; i++)
        clp_buf_printf(out, "%16s%s\n", "", notes.items[i]);
    clp_list_join(&notes, " ", &all);
    if (notes.count)
        json_object_set_new(report, "note", json_text(all.data));
    if (k->loose.gain > 0)
        json_object_set_new(report, "with_tolerance",
                            json_pack("{sf sf}", "speed_over_driver", k->loose.gain, "difference",
                                      k->loose.difference));
    clp_list_free(&notes);
    clp_buf_free(&all);
}

static json_t *describe_kernel(const hot_kernel *k, clp_buf *out)
{
    const search *s = &k->search;
    const char *verdict =
        k->keeps_earlier ? "an earlier tuning's copy stays in use" : clp_buf_str(&k->why_left);
    json_t *report =
        json_pack("{so sf sI so}", "kernel", json_text(k->label.data), "share", k->share,
                  "launches", (json_int_t)k->launches, "verdict", json_text(verdict));
    if (has_new_copy(k))
        describe_gain(k, report, out);
    else
        clp_buf_printf(out, "%5.1f%% %7s  %s: %s\n", 100 * k->share, "-", k->label.data, verdict);
    describe_notes(k, report, out);
    if (s->point)
        json_object_update_new(report, json_pack("{sb so so sO}", "complete", search_is_complete(s),
                                                 "driver", report_candidate(&s->subject->reference),
                                                 "default", report_candidate(&s->plain),
                                                 "candidates", s->tried));
    return report;
}

/* The application's launches may have taken longer than their replays, for causes that no build
 * changes, such as the first touch of a page. */
static double share_saved(const hot_kernel *k)
{
    double replayed = (double)k->launches * k->search.subject->reference.seconds;
    return k->share * (1 - 1 / k->gain) * (replayed < k->seconds ? replayed / k->seconds : 1);
}

static json_t *verdict_of(const hot_kernel *kernels, size_t count, bool has_earlier)
{
    double left = 1;
    size_t gains = 0;
    for (const hot_kernel *k = kernels; k < kernels + count; k++) {
        left -= has_new_copy(k) ? share_saved(k) : 0;
        gains += has_new_copy(k);
    }
    if (gains)
        return json_sprintf("With %zu of its kernels tuned, the recorded run should be %.2fx as "
                            "fast in device time.",
                            gains, 1 / left);
    return json_string(has_earlier
                           ? "No new copy was made, and the earlier ones stay in use."
                           : "No kernel was made faster, so the application runs as it did.");
}

static void describe_earlier(const json_t *earlier, clp_buf *out)
{
    if (json_array_size(earlier))
        clp_buf_puts(out, "These copies from earlier tunings stay in use:\n");
    for (size_t i = 0; i < json_array_size(earlier); i++) {
        const json_t *copy = json_array_get(earlier, i);
        clp_buf_printf(out, "%16s%s: %s\n", "", json_member(copy, "kernel"),
                       json_member(copy, "summary"));
    }
}

static exit_status write_report(const experiment *e, const hot_kernel *kernels, size_t count,
                                const char *folder, const clp_list *written)
{
    clp_buf out = {0}, quoted = {0}, stem = report_stem(folder);
    json_t *list = json_array(), *earlier = earlier_list(folder, written);
    json_t *report = json_pack("{si so sf so so so}", "format", REPORT_FORMAT, "device",
                               json_text(e->device.title), "tolerance", experiment_tolerance(e),
                               "verdict", verdict_of(kernels, count, json_array_size(earlier)),
                               "kernels", list, "earlier", earlier);
    bool is_complete = true;
    clp_buf_printf(&out, "device %s\n%6s %7s  kernel\n", e->device.title, "share", "gain");
    for (const hot_kernel *k = kernels; k < kernels + count; k++) {
        json_array_append_new(list, describe_kernel(k, &out));
        is_complete &= !k->search.point || search_is_complete(&k->search) ||
                       (e->is_exact && k->search.subject->varies);
    }
    describe_earlier(earlier, &out);
    exit_status status = report_save(report, stem.data);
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

exit_status results_write(const experiment *e, const hot_kernel *kernels, size_t count,
                          const char *folder)
{
    exit_status status = STATUS_DONE;
    clp_list written = {0};
    for (const hot_kernel *k = kernels; !status && k < kernels + count; k++)
        if (k->has_begun && !k->keeps_earlier)
            status = write_tuned(k, folder, &written);
    if (!status)
        status = write_report(e, kernels, count, folder, &written);
    clp_list_free(&written);
    return status;
}
