#include "tune/candidates/change.h"

#include "launch/sizes.h"

void change_guard(const clp_launch_change *change, clp_guard *guard)
{
    /* Another group size was measured against the application's recorded one, and no other. */
    if (change->group[0])
        guard->launch.steady |= CLP_STEADY_LOCAL;
}

void change_describe(const clp_launch_change *change, unsigned dimensions, clp_buf *out)
{
    if (!change->group[0])
        return;
    clp_buf_puts(out, " in groups of ");
    sizes_format(change->group, dimensions, out);
}

void change_advise(const clp_launch_change *change, unsigned dimensions, clp_list *sentences)
{
    if (!change->group[0])
        return;
    clp_buf group = {0};
    sizes_format(change->group, dimensions, &group);
    clp_list_addf(sentences, "launch it with a local size of %s", group.data);
    clp_buf_free(&group);
}
