#include "cc/finish.h"

#include "cc/job/depfile.h"
#include "cc/job/result.h"
#include "cc/reproduce.h"
#include "cc/stages/macros.h"
#include "common/clashes.h"
#include "common/rivals.h"
#include "common/whole_files.h"
#include "compile/report.h"
#include "os/os.h"

#include <stdlib.h>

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

/* The results of a job's units, as they are added up. */
typedef struct {
    unit_result all;
    const variant **owners; /* for each image */
    size_t capacity;
} harvest;

static void add_result(harvest *h, const unit_task *task)
{
    size_t first = h->all.bundle.count;
    result_add_packed(&h->all, clp_buf_span(&task->result));
    clp_reserve(&h->owners, &h->capacity, h->all.bundle.count, sizeof(const variant *));
    for (size_t i = first; i < h->all.bundle.count; i++)
        h->owners[i] = task->request.variant;
}

/* After an error of a unit: says which variant and which of its forms that was about. */
static void blame(const unit_request *unit)
{
    const variant *v = unit->variant;
    clp_form form = clp_form_after(unit->forms, 0);
    if (!v->options.variants.are_given || form == CLP_NO_FORM)
        return;
    const char *advice = unit->is_spare ? "; an --emit of its own would leave that form out" : "";
    inform("that is in the variant '%s', compiled for %s%s", clp_buf_str(&v->name),
           unit->arch ? unit->arch : CLP_FORMS[form]->title, advice);
}

/* A variant for which every target refused its forms is a failure. */
static exit_status check_variant_has_image(const job *j, const harvest *h, const variant *v)
{
    size_t count = h->all.bundle.count;
    if (count && h->owners[count - 1] == v)
        return STATUS_DONE;
    fail(STATUS_BAD_INPUT, "%s: no form is left that can hold the program", j->inputs[0]);
    variant_take_blame(v);
    return STATUS_BAD_INPUT;
}

/* Prints each task's messages and adds its result, up to the first failure. */
static exit_status collect(job *j, const unit_task *tasks, size_t count, harvest *h)
{
    clp_buf earlier = {0};
    exit_status status = STATUS_DONE;
    for (size_t i = 0; !status && i < count; i++) {
        const unit_task *task = &tasks[i];
        print_messages(&task->request.variant->options.code, &task->messages, &earlier);
        status = task->status;
        if (status)
            blame(&task->request);
        if (status == STATUS_INTERNAL)
            save_reproducer(j, &task->request);
        if (status)
            break;
        add_result(h, task);
        if (j->plan->writes_output && is_last_of_variant(tasks, count, i))
            status = check_variant_has_image(j, h, task->request.variant);
    }
    clp_buf_free(&earlier);
    return status;
}

/* Variants that differ in nothing that a load can tell, as in their pipelines alone, are a mistake
 * unless they came to the same code. */
static exit_status check_rivals(const job *j, const harvest *h)
{
    const clp_bundle *bundle = &h->all.bundle;
    clp_firsts met = {0};
    clp_buf load = {0};
    exit_status status = STATUS_DONE;
    for (size_t i = 0; !status && i < bundle->count; i++) {
        size_t first = rivals_meet(&met, bundle, i);
        size_t unlike = rivals_in_coarsening(bundle, i);
        if (h->owners[unlike] != h->owners[i])
            status = fail(STATUS_BAD_USAGE, "%s: the variants '%s' and '%s' " RIVALS_IN_COARSENING,
                          j->inputs[0], clp_buf_str(&h->owners[i]->name),
                          clp_buf_str(&h->owners[unlike]->name));
        if (status || h->owners[first] == h->owners[i] ||
            clp_span_equal(bundle->images[first].data, bundle->images[i].data))
            continue;
        rivals_describe_load(&bundle->images[i], &load);
        status = fail(STATUS_BAD_USAGE,
                      "%s: the variants '%s' and '%s' make two images for the same load: %s. Give "
                      "each a macro, an --arch or an --emit of its own",
                      j->inputs[0], clp_buf_str(&h->owners[first]->name),
                      clp_buf_str(&h->owners[i]->name), load.data);
    }
    clp_firsts_free(&met);
    clp_buf_free(&load);
    return status;
}

static void warn_of_fixed_macros(const job *j, const harvest *h)
{
    const clp_bundle *bundle = &h->all.bundle;
    if (clp_bundle_has_source(bundle))
        return;
    clp_list assumed = {0};
    for (size_t i = 0; i < bundle->count; i++)
        macros_add_assumed(h->owners[i], &bundle->images[i], &assumed);
    macros_warn_of_fixed(j->inputs[0], &assumed);
    clp_list_free(&assumed);
}

/* The command has read the saved profiles, but the output depends on them all the same. */
static void depend_on_profiles(const job *j, clp_list *dependencies)
{
    for (size_t i = 0; i < j->variants->count; i++) {
        const char *profile = j->variants->items[i].options.code.target.profile;
        clp_file_info info;
        if (!profile || clp_has_word("portable -", profile))
            continue;
        if (clp_os_info(profile, &info) == 0 && info.is_file) /* Make could not find a pipe */
            clp_list_add_once(dependencies, profile);
    }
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
    harvest h = {0};
    clp_list *dependencies = &h.all.dependencies;
    exit_status status = collect(j, tasks, count, &h);
    depend_on_profiles(j, dependencies);
    for (size_t i = 0; i < dependencies->count; i++) {
        clashes_note_read(dependencies->items[i]);
        clp_report_file_read(dependencies->items[i]);
    }
    if (!status && j->variants->count > 1)
        status = check_rivals(j, &h);
    if (!status && j->plan->writes_output) {
        warn_of_fixed_macros(j, &h);
        status = hold_outputs(j, &h.all);
    }
    result_free(&h.all);
    free(h.owners);
    return status;
}
