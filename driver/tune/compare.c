/* `clpipe run --compare`: one table of builds, beside the driver's own. */
#include "commands/commands.h"
#include "os/signals.h"
#include "tune/experiment.h"

#include <stdlib.h>

static void add_row(const char *title, const candidate *c, const candidate *reference, clp_buf *out)
{
    if (c->size)
        clp_buf_printf(out, "%7.1f ms ", c->compile_seconds * 1e3);
    else
        clp_buf_printf(out, "%10s ", "-");
    if (c->seconds > 0 && c->size)
        clp_buf_printf(out, "%8.1f ms %8zu ", c->build_seconds * 1e3, c->size);
    else if (c->seconds > 0)
        clp_buf_printf(out, "%8.1f ms %8s ", c->build_seconds * 1e3, "-");
    else
        clp_buf_printf(out, "%11s %8s ", "-", "-");
    if (c->seconds > 0)
        clp_buf_printf(out, "%9.4f ms %5.1f%% %5.2fx", c->seconds * 1e3, c->spread * 100,
                       reference->seconds / c->seconds);
    else
        clp_buf_printf(out, "%12s %6s %6s", "-", "-", "-");
    const char *verdict = c->outcome == RIGHT   ? "agree"
                          : c->outcome == WRONG ? "DIFFER"
                                                : OUTCOME_NAMES[c->outcome];
    clp_buf_printf(out, "  %-9s  %s%s%s\n", c->is_reference ? "reference" : verdict, title,
                   c->note.size ? ": " : "", clp_buf_str(&c->note));
}

/* Each runs alone first, so that one which fails is left out of the shared trial. */
static exit_status measure(experiment *e, candidate *all, size_t count)
{
    candidate *entrants[MOST_ENTRANTS] = {all};
    const candidate *compiled = NULL;
    size_t right = 1;
    timings t;
    for (size_t i = count; i-- > 1;)
        compiled = experiment_compile(e, &all[i]) ? &all[i] : compiled;
    exit_status status = compiled ? experiment_begin(e, compiled, all)
                                  : fail(STATUS_BAD_INPUT, "%s", clp_buf_str(&all[1].note));
    for (candidate *c = all + 1; !status && c < all + count; c++)
        if (c->outcome == UNTRIED && trial_run(e, &c, 1, 0, &t))
            entrants[right++] = c;
    if (!status && !trial_run(e, entrants, right, 1, &t))
        status = fail(STATUS_BAD_INPUT, "the timed run %s", OUTCOME_NAMES[all->outcome]);
    for (size_t i = 0; !status && i < right; i++)
        timings_summarise(&t, i, entrants[i]);
    return status;
}

exit_status command_compare(const options *o)
{
    size_t count = o->compare.count + 1;
    if (count > MOST_ENTRANTS)
        return fail(STATUS_BAD_USAGE, "--compare may be given %d times at most", MOST_ENTRANTS - 1);
    if (o->save)
        return fail(STATUS_BAD_USAGE,
                    "--save keeps one run's outputs, so it does not go with --compare");
    candidate all[MOST_ENTRANTS] = {0};
    experiment e;
    clp_buf out = {0};
    clp_os_hold_interrupts();
    exit_status status = experiment_open(o, &e);
    for (size_t i = 1; !status && i < count; i++)
        status = options_parse_flags("--compare", o->compare.items[i - 1], &all[i].flags);
    if (!status && !(status = measure(&e, all, count))) {
        clp_buf_printf(&out, "device   %s\n%10s %11s %8s %12s %6s %6s  %-9s  flags\n",
                       e.device.data, "compile", "build", "bytes", "kernel", "spread", "speed",
                       "outputs");
        for (size_t i = 0; i < count; i++)
            add_row(i ? o->compare.items[i - 1] : "(the driver's own build)", &all[i], all, &out);
        status = print_and_free(&out);
    }
    for (size_t i = 0; i < count; i++) {
        status = status ? status : all[i].outcome == RIGHT ? STATUS_DONE : STATUS_BAD_INPUT;
        candidate_free(&all[i]);
    }
    experiment_close(&e);
    clp_os_release_interrupts();
    return status;
}
