#include "tune/copies.h"

#include "common/whole_files.h"
#include "tune/candidates/change.h"
#include "tune/search/find_facts.h"

/* A guard that every launch passes: it has the kernel's arguments, and holds none of them steady.
 */
static clp_guard open_guard(const subject *s)
{
    const clp_launch *launch = subject_first_launch(s);
    clp_guard guard = {.launch.range = launch->range};
    for (size_t i = 0; i < launch->count; i++) {
        clp_shape shape = {.passing = launch->arguments[i].shape.passing,
                           .is_written = clp_kernel_has_effect(s->signature, CLP_WRITES, i)};
        /* A null buffer is recorded as a value, and may be a real buffer in another launch. */
        bool is_pointer = !clp_equal(s->signature->arguments[i].space, "private");
        if (shape.passing == CLP_VALUE && is_pointer)
            shape.passing = CLP_BUFFER;
        clp_launch_add(&guard.launch, shape, (clp_span){0});
    }
    return guard;
}

static clp_guard guard_of(const subject *s, const candidate *winner)
{
    clp_guard guard = open_guard(s);
    guard.needs_group = needs_given_group(s);
    for (size_t i = 0; i < winner->facts.count; i++)
        fact_guard(&winner->facts.items[i], &guard);
    change_guard(&winner->change, s->signature, &guard);
    return guard;
}

static void summarise(const hot_kernel *k, clp_buf *out)
{
    const search *s = &k->search;
    clp_buf_printf(out, "%.2fx on %s, ", k->gain, s->e->device.title);
    if (!s->e->is_exact)
        clp_buf_printf(out, "with floats off by up to %.2g, ", s->leader->difference);
    clp_buf_puts(out, "from ");
    search_describe(s, s->leader, out);
}

/* Appends the bytes of a file with this tuning's copy, or with none. */
static void format_fresh(const hot_kernel *k, clp_buf *bytes)
{
    const search *s = &k->search;
    clp_tuned tuned = {.kernel = clp_buf_span(&s->subject->work.kernel.name)};
    clp_buf summary = {0};
    if (hot_kernel_has_new_copy(k)) {
        CLP_ASSERT(s->leader->outcome == RIGHT && !s->leader->is_loose);
        summarise(k, &summary);
        *clp_tuned_add(&tuned) =
            (clp_copy){.guard = guard_of(s->subject, s->leader),
                       .bundle = clp_buf_span(&s->leader->bundle),
                       .change = candidate_launch_change(s->leader, tuned.kernel.data),
                       .tolerance = experiment_tolerance(s->e),
                       .summary = clp_buf_span(&summary),
                       .is_checked = true};
    }
    clp_tuned_write(&tuned, bytes);
    clp_tuned_free(&tuned);
    clp_buf_free(&summary);
}

exit_status copies_write(const hot_kernel *k, const char *folder, clp_list *fresh)
{
    bool keeps_earlier = k->earlier.staying.count > 0;
    if (keeps_earlier && !k->earlier.why_gone.count)
        return STATUS_DONE;
    clp_buf name = hot_kernel_file_name(k), path = {0}, bytes = {0};
    if (keeps_earlier) {
        clp_tuned_write(&k->earlier.staying, &bytes);
    } else {
        format_fresh(k, &bytes);
        clp_list_add(fresh, name.data);
    }
    clp_buf_printf(&path, "%s/%s", folder, name.data);
    exit_status status = write_private_output(path.data, clp_buf_span(&bytes));
    clp_buf_free(&name);
    clp_buf_free(&path);
    clp_buf_free(&bytes);
    return status;
}
