#include "tune/earlier.h"

#include "os/os.h"
#include "os/paths.h"
#include "tune/trials/compiling.h"
#include "tune/trials/trial.h"

#include <stdlib.h>

#define TRIAL_SECONDS 0.3

/* A file that is missing or damaged has no copies, as for the layer. They borrow from `bytes`. */
static clp_tuned read_copies(const char *folder, const char *name, clp_buf *bytes)
{
    clp_tuned tuned = {0};
    clp_buf path = {0}, ignored = {0};
    clp_buf_printf(&path, "%s/%s", folder, name);
    int error = clp_os_read_regular(path.data, CLP_MAX_FILE_SIZE, bytes, &(clp_file_info){0});
    if (!error && !clp_tuned_read(clp_buf_span(bytes), &tuned, &ignored))
        clp_tuned_free(&tuned);
    clp_buf_free(&path);
    clp_buf_free(&ignored);
    return tuned;
}

static bool serves_all_launches(const clp_copy *copy, const clp_recorded *kernel)
{
    for (size_t i = 0; i < kernel->count; i++)
        if (!clp_copy_fits_launch(copy, &kernel->samples[i].launch))
            return false;
    return true;
}

/* What becomes of an earlier copy. The zero value lets it stay. */
typedef struct {
    const char *why_it_goes;
    bool is_for_new_copy; /* it has no fault, and only makes way for this tuning's copy */
} verdict;

/* Times the copy beside this tuning's winner. The reasons are for the
 * report, where "this one" is the new copy. */
static verdict judge_by_trial(hot_kernel *k, const clp_copy *copy)
{
    enum { EARLIER, WINNER };
    search *s = &k->search;
    candidate earlier = {.is_drivers = !copy->bundle.size, .change = copy->change};
    clp_buf_add(&earlier.bundle, copy->bundle.data, copy->bundle.size);
    candidates_compile(s->e, s->subject, &earlier, 1); /* which only gives it its identity */
    candidate *pair[] = {[EARLIER] = &earlier, [WINNER] = hot_kernel_winner(k)};
    timings t;
    trial_run(s->e, s->subject, (trial){.candidates = pair, .count = 2, .seconds = TRIAL_SECONDS},
              &t);
    bool is_right = earlier.outcome == RIGHT, has_new_copy = k->gain > 0;
    candidate_free(&earlier);
    if (!is_right)
        return (verdict){"it does not give the driver's results on these launches", false};
    if (timings_beats(&t, WINNER, EARLIER))
        return (verdict){has_new_copy ? "this one is faster" : "the driver's build is faster",
                         has_new_copy};
    if (has_new_copy && !timings_beats(&t, EARLIER, WINNER))
        return (verdict){"this one is as fast", true};
    return (verdict){0};
}

static verdict judge_copy(hot_kernel *k, const clp_copy *copy)
{
    const search *s = &k->search;
    if (!copy->is_checked)
        return (verdict){"release 0.2.0 made it", false};
    if (copy->tolerance > experiment_tolerance(s->e))
        return (verdict){"it was made with a larger tolerance", false};
    if (search_has_begun(s) && serves_all_launches(copy, &s->subject->work.kernel))
        return judge_by_trial(k, copy);
    if (k->gain > 0)
        return (verdict){"its guard does not pass these launches", true};
    return (verdict){0};
}

void earlier_judge(hot_kernel *k, const char *folder)
{
    clp_buf name = hot_kernel_file_name(k);
    clp_tuned *staying = &k->earlier.staying;
    *staying = read_copies(folder, name.data, &k->earlier.file);
    size_t count = staying->count;
    verdict *verdicts = clp_zalloc(count, sizeof *verdicts);
    bool any_stays = false;
    for (size_t i = 0; i < count; i++) {
        verdicts[i] = judge_copy(k, &staying->copies[i]);
        if (!verdicts[i].why_it_goes)
            any_stays = true;
    }
    /* If any copy stays, this tuning writes none of its own, so no other has to make way. */
    for (size_t i = 0; i < count; i++) {
        if (!verdicts[i].why_it_goes || (any_stays && verdicts[i].is_for_new_copy))
            continue;
        size_t removed = k->earlier.why_gone.count;
        clp_tuned_remove(staying, i - removed);
        clp_list_add(&k->earlier.why_gone, verdicts[i].why_it_goes);
    }
    free(verdicts);
    clp_buf_free(&name);
}

static void list_file(const char *folder, const char *name, earlier_list *list)
{
    clp_buf bytes = {0};
    clp_tuned tuned = read_copies(folder, name, &bytes);
    for (size_t i = 0; i < tuned.count; i++) {
        const clp_copy *copy = &tuned.copies[i];
        clp_span summary = copy->is_checked ? copy->summary : clp_span_of(CLP_UNCHECKED_ADVICE);
        clp_reserve(&list->items, &list->capacity, list->count + 1, sizeof *list->items);
        earlier_copy *listed = &list->items[list->count++];
        clp_buf_add(&listed->kernel, tuned.kernel.data, tuned.kernel.size);
        clp_buf_puts(&listed->file, name);
        clp_buf_add(&listed->summary, summary.data, summary.size);
    }
    clp_tuned_free(&tuned);
    clp_buf_free(&bytes);
}

earlier_list earlier_list_folder(const char *folder, const clp_list *fresh)
{
    earlier_list list = {0};
    clp_list names = {0};
    clp_os_list(folder, &names);
    clp_list_sort(&names);
    for (size_t i = 0; i < names.count; i++) {
        const char *name = names.items[i];
        if (clp_equal(clp_path_ending(name), CLP_TUNED_ENDING) && !clp_list_has(fresh, name))
            list_file(folder, name, &list);
    }
    clp_list_free(&names);
    return list;
}

void earlier_list_free(earlier_list *list)
{
    for (size_t i = 0; i < list->count; i++) {
        clp_buf_free(&list->items[i].kernel);
        clp_buf_free(&list->items[i].file);
        clp_buf_free(&list->items[i].summary);
    }
    free(list->items);
}
