#include "tune/results.h"

#include "common/whole_files.h"
#include "os/os.h"
#include "tune/account.h"
#include "tune/copies.h"
#include "tune/earlier.h"
#include "tune/report.h"

#include <string.h>

/* The width of the table's first two columns, under which further lines are indented. */
enum { INDENT = 16 };

/* All that the report and the table are made from. */
typedef struct {
    const experiment *e;
    const hot_kernel *kernels;
    size_t count;
    const char *folder;
    earlier_list earlier;
    clp_buf verdict;
} results;

static clp_buf report_stem(const char *folder)
{
    clp_buf stem = {0};
    clp_buf_printf(&stem, "%s/report", folder);
    return stem;
}

exit_status results_plan(const char *folder)
{
    int error = clp_os_make_folders(folder, true);
    if (!error)
        error = clp_os_can_write(folder);
    if (error)
        return fail(STATUS_BAD_INPUT, "cannot use the folder %s: %s", folder, strerror(error));
    clp_buf stem = report_stem(folder);
    report_plan(stem.data);
    clp_buf_free(&stem);
    return check_outputs_are_safe();
}

static void add_account(json_t *report, const hot_kernel *k)
{
    kernel_account account = account_of_kernel(k);
    json_object_set_new(report, "verdict", json_text(clp_buf_str(&account.verdict)));
    if (hot_kernel_has_new_copy(k)) {
        json_t *advice = json_array();
        for (size_t i = 0; i < account.advice.count; i++)
            json_array_append_new(advice, json_text(account.advice.items[i]));
        report_add_best(report, &k->search);
        json_object_set_new(report, "advice", advice);
    }
    if (account.notes.count) {
        clp_buf note = {0};
        clp_list_join(&account.notes, " ", &note);
        json_object_set_new(report, "note", json_text(note.data));
        clp_buf_free(&note);
    }
    kernel_account_free(&account);
}

static json_t *kernel_json(const hot_kernel *k)
{
    json_t *report = json_object();
    json_object_set_new(report, "kernel", json_text(k->label.data));
    json_object_set_new(report, "share", json_real(k->share));
    json_object_set_new(report, "launches", json_integer((json_int_t)k->launches));
    add_account(report, k);
    if (k->loose.gain > 0)
        json_object_set_new(report, "with_tolerance",
                            json_pack("{sf sf}", "speed_over_driver", k->loose.gain, "difference",
                                      k->loose.difference));
    if (search_has_begun(&k->search)) {
        json_object_set_new(report, "complete", json_boolean(search_is_complete(&k->search)));
        report_add_search(report, &k->search);
    }
    return report;
}

static json_t *earlier_json(const earlier_copy *copy)
{
    json_t *row = json_object();
    json_object_set_new(row, "kernel", json_text(clp_buf_str(&copy->kernel)));
    json_object_set_new(row, "file", json_text(clp_buf_str(&copy->file)));
    json_object_set_new(row, "summary", json_text(clp_buf_str(&copy->summary)));
    return row;
}

static exit_status save_report(const results *r)
{
    json_t *report = json_object(), *kernels = json_array(), *earlier = json_array();
    for (size_t i = 0; i < r->count; i++)
        json_array_append_new(kernels, kernel_json(&r->kernels[i]));
    for (size_t i = 0; i < r->earlier.count; i++)
        json_array_append_new(earlier, earlier_json(&r->earlier.items[i]));
    json_object_set_new(report, "format", json_integer(REPORT_FORMAT));
    json_object_set_new(report, "device", json_text(r->e->device.title));
    json_object_set_new(report, "tolerance", json_real(experiment_tolerance(r->e)));
    json_object_set_new(report, "verdict", json_text(r->verdict.data));
    json_object_set_new(report, "kernels", kernels);
    json_object_set_new(report, "earlier", earlier);
    clp_buf stem = report_stem(r->folder);
    exit_status status = report_save(report, stem.data);
    clp_buf_free(&stem);
    return status;
}

static void put_kernel(const hot_kernel *k, clp_buf *out)
{
    kernel_account account = account_of_kernel(k);
    clp_buf_printf(out, "%5.1f%% ", 100 * k->share);
    if (hot_kernel_has_new_copy(k))
        clp_buf_printf(out, "%6.2fx", k->gain);
    else
        clp_buf_printf(out, "%7s", "-");
    clp_buf_printf(out, "  %s: %s\n", k->label.data, clp_buf_str(&account.verdict));
    for (size_t i = 0; i < account.advice.count; i++)
        clp_buf_printf(out, "%*s- %s\n", INDENT, "", account.advice.items[i]);
    for (size_t i = 0; i < account.notes.count; i++)
        clp_buf_printf(out, "%*s%s\n", INDENT, "", account.notes.items[i]);
    kernel_account_free(&account);
}

static exit_status print_table(const results *r)
{
    clp_buf out = {0}, stem = report_stem(r->folder), quoted_folder = {0};
    clp_buf_printf(&out, "device %s\n%6s %7s  kernel\n", r->e->device.title, "share", "gain");
    for (size_t i = 0; i < r->count; i++)
        put_kernel(&r->kernels[i], &out);
    if (r->earlier.count)
        clp_buf_puts(&out, "These copies from earlier tunings stay in use:\n");
    for (size_t i = 0; i < r->earlier.count; i++)
        clp_buf_printf(&out, "%*s%s: %s\n", INDENT, "", clp_buf_str(&r->earlier.items[i].kernel),
                       clp_buf_str(&r->earlier.items[i].summary));
    clp_buf_printf(&out, "%s\n", r->verdict.data);
    if (budget_ran_out(r->kernels, r->count))
        clp_buf_puts(&out, "The budget ran out; a larger --budget may find more.\n");
    clp_join_words(CLP_LIST_OF(r->folder), &quoted_folder);
    clp_buf_printf(&out,
                   "The page is %s.html. To use the result: clpipe exec --bundles=%s -- PROGRAM\n",
                   stem.data, quoted_folder.data);
    clp_buf_free(&stem);
    clp_buf_free(&quoted_folder);
    return print_and_free(&out);
}

exit_status results_write(const experiment *e, const hot_kernel *kernels, size_t count,
                          const char *folder)
{
    exit_status status = STATUS_DONE;
    clp_list fresh = {0};
    for (size_t i = 0; !status && i < count; i++)
        if (kernels[i].had_turn)
            status = copies_write(&kernels[i], folder, &fresh);
    results r = {e, kernels, count, folder, .earlier = earlier_list_folder(folder, &fresh)};
    account_of_run(kernels, count, r.earlier.count > 0, &r.verdict);
    if (!status)
        status = save_report(&r);
    if (!status)
        status = print_table(&r);
    earlier_list_free(&r.earlier);
    clp_buf_free(&r.verdict);
    clp_list_free(&fresh);
    return status;
}
