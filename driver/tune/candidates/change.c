#include "tune/candidates/change.h"

#include "launch/sizes.h"

size_t change_copies(const clp_launch_change *change)
{
    const size_t *factors = change->coarsening;
    return clp_divides_launch(change) ? factors[0] * factors[1] * factors[2] : 1;
}

void change_add_flag(const clp_launch_change *change, const char *kernel, clp_list *flags)
{
    if (!clp_divides_launch(change))
        return;
    unsigned count = 3;
    while (count > 1 && change->coarsening[count - 1] == 1)
        count--;
    clp_buf flag = {0};
    clp_buf_puts(&flag, "--coarsen=");
    if (kernel)
        clp_buf_printf(&flag, "%s:", kernel);
    sizes_format(change->coarsening, count, &flag);
    clp_list_add(flags, flag.data);
    clp_buf_free(&flag);
}

void change_guard(const clp_launch_change *change, const clp_kernel *kernel, clp_guard *guard)
{
    /* Another group size was measured against the application's recorded one, and no other. */
    if (change->group[0])
        guard->launch.steady |= CLP_STEADY_LOCAL;
    /* Every guard checks that the factors divide the launch into whole groups. For that it must see
     * the group size, even one that the kernel requires. */
    if (clp_divides_launch(change) && clp_kernel_may_tell_group(kernel))
        guard->needs_group = true;
}

void change_describe(const clp_launch_change *change, unsigned dimensions, clp_buf *out)
{
    if (!change->group[0])
        return;
    clp_buf_puts(out, " in groups of ");
    sizes_format(change->group, dimensions, out);
}

static void add_advice(const char *start, const size_t sizes[3], unsigned dimensions,
                       clp_list *sentences)
{
    clp_buf text = {0};
    sizes_format(sizes, dimensions, &text);
    clp_list_addf(sentences, "%s %s", start, text.data);
    clp_buf_free(&text);
}

void change_advise(const clp_launch_change *change, unsigned dimensions, clp_list *sentences)
{
    if (clp_divides_launch(change))
        add_advice("for --coarsen, divide its global size by", change->coarsening, dimensions,
                   sentences);
    if (change->group[0])
        add_advice("launch it with a local size of", change->group, dimensions, sentences);
}
