#include "tune/account.h"

static void list_notes(const hot_kernel *k, clp_list *notes)
{
    const search *s = &k->search;
    if (search_has_begun(s) && s->subject->varies && !s->e->is_exact)
        clp_list_add(notes, "The driver's own results differ from run to run, within the tolerance "
                            "that every candidate was held to.");
    if (s->why_drivers_code && !s->subject->varies)
        clp_list_addf(notes, "Only the driver's code was a candidate, since %s.",
                      s->why_drivers_code);
    if (hot_kernel_has_new_copy(k) && !s->e->is_exact)
        clp_list_addf(notes, "The largest difference of a float from the driver's is %.2g.",
                      s->leader->difference);
    if (k->loose.gain > 0)
        clp_list_addf(notes,
                      "With --tolerance it would have gained %.2fx, with floats off by up to %.2g "
                      "on the kept launches.",
                      k->loose.gain, k->loose.difference);
    else if (k->loose.is_tried)
        clp_list_add(notes, "A build for --tolerance gained no more.");
    for (size_t i = 0; i < k->earlier.why_gone.count; i++)
        clp_list_addf(notes, "An earlier tuning's copy is gone, since %s.",
                      k->earlier.why_gone.items[i]);
}

kernel_account account_of_kernel(const hot_kernel *k)
{
    const search *s = &k->search;
    kernel_account account = {0};
    if (hot_kernel_has_new_copy(k)) {
        unsigned dimensions = subject_first_launch(s->subject)->range.dimensions;
        candidate_describe(s->leader, dimensions, &account.verdict);
        candidate_advise(s->leader, dimensions, &account.advice);
    } else if (k->earlier.staying.count) {
        clp_buf_puts(&account.verdict, "an earlier tuning's copy stays in use");
    } else {
        clp_buf_puts(&account.verdict, clp_buf_str(&k->why_left));
    }
    list_notes(k, &account.notes);
    return account;
}

void kernel_account_free(kernel_account *account)
{
    clp_buf_free(&account->verdict);
    clp_list_free(&account->advice);
    clp_list_free(&account->notes);
}

/* The share of the whole run's device time that the kernel's copy saves. The application's launches
 * may have taken longer than their replays, for causes that no build changes, such as the first
 * touch of a page. Then only the replayed part counts. */
static double share_saved(const hot_kernel *k)
{
    double replayed = (double)k->launches * k->search.subject->reference.seconds;
    double part_that_gains = replayed < k->seconds ? replayed / k->seconds : 1;
    return k->share * (1 - 1 / k->gain) * part_that_gains;
}

void account_of_run(const hot_kernel *kernels, size_t count, bool has_earlier, clp_buf *out)
{
    double share_left = 1;
    size_t tuned = 0;
    for (size_t i = 0; i < count; i++) {
        if (hot_kernel_has_new_copy(&kernels[i])) {
            share_left -= share_saved(&kernels[i]);
            tuned++;
        }
    }
    if (tuned)
        clp_buf_printf(out,
                       "With %zu of its kernels tuned, the recorded run should be %.2fx as fast in "
                       "device time.",
                       tuned, 1 / share_left);
    else if (has_earlier)
        clp_buf_puts(out, "No new copy was made, and the earlier ones stay in use.");
    else
        clp_buf_puts(out, "No kernel was made faster, so the application runs as it did.");
}

bool budget_ran_out(const hot_kernel *kernels, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const search *s = &kernels[i].search;
        if (!search_has_begun(s) || search_is_complete(s))
            continue;
        bool was_given_up = s->e->is_exact && s->subject->varies;
        if (!was_given_up)
            return true;
    }
    return false;
}
