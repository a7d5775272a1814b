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
    clp_buf_printf(out, "  %-9s  %s%s%s\n", c->is_drivers ? "reference" : verdict, title,
                   c->note.size ? ": " : "", clp_buf_str(&c->note));
}

static exit_status begin(experiment *e, candidate *all, size_t count)
{
    const candidate *compiled = NULL;
    clp_buf why = {0};
    /* One at a time, since the table has each compile's time. */
    for (size_t i = count; i-- > 0;) {
        candidates_compile(e, e->subjects, &all[i], 1);
        compiled = all[i].outcome == UNTRIED ? &all[i] : compiled;
    }
    exit_status status = compiled ? experiment_fit(e, e->subjects, compiled)
                                  : fail(STATUS_BAD_INPUT, "%s", clp_buf_str(&all->note));
    if (compiled && !status && !experiment_begin(e, e->subjects, compiled, &why))
        status = fail(STATUS_BAD_INPUT, "%s", why.data);
    clp_buf_free(&why);
    return status;
}

/* Each runs alone first, so that one which fails is left out of the shared trial. */
static exit_status measure(experiment *e, candidate *all, size_t count)
{
    subject *s = e->subjects;
    candidate *entrants[MOST_ENTRANTS] = {&s->reference};
    size_t right = 1;
    timings t;
    for (candidate *c = all; c < all + count; c++)
        if (c->outcome == UNTRIED && trial_run(e, s, (trial){.entrants = &c, .count = 1}, &t))
            entrants[right++] = c;
    if (!trial_run(e, s, (trial){.entrants = entrants, .count = right, .seconds = 1}, &t))
        return fail(STATUS_BAD_INPUT, "the timed run %s", OUTCOME_NAMES[s->reference.outcome]);
    for (size_t i = 0; t.rounds && i < right; i++)
        timings_summarise(&t, i, entrants[i]);
    return STATUS_DONE;
}

static exit_status print_table(const experiment *e, const candidate *all)
{
    const clp_list *titles = &e->options->compare;
    const candidate *reference = &e->subjects->reference;
    clp_buf out = {0};
    clp_buf_printf(&out, "device   %s\n%10s %11s %8s %12s %6s %6s  %-9s  flags\n", e->device.title,
                   "compile", "build", "bytes", "kernel", "spread", "speed", "outputs");
    add_row("(the driver's own build)", reference, reference, &out);
    for (size_t i = 0; i < titles->count; i++)
        add_row(titles->items[i], &all[i], reference, &out);
    return print_and_free(&out);
}

exit_status command_compare(const options *o)
{
    size_t count = o->compare.count;
    if (count >= MOST_ENTRANTS)
        return fail(STATUS_BAD_USAGE, "--compare may be given %d times at most", MOST_ENTRANTS - 1);
    if (o->save)
        return fail(STATUS_BAD_USAGE,
                    "--save keeps one run's outputs, so it does not go with --compare");
    candidate all[MOST_ENTRANTS] = {0};
    experiment e = {0};
    clp_os_hold_interrupts();
    exit_status status = experiment_open_one(o, &(clp_list){0}, &e);
    for (size_t i = 0; !status && i < count; i++)
        status = options_parse_flags("--compare", o->compare.items[i], &all[i].flags);
    if (!status && !(status = begin(&e, all, count)) && !(status = measure(&e, all, count)))
        status = print_table(&e, all);
    for (size_t i = 0; i < count; i++) {
        status = status ? status : all[i].outcome == RIGHT ? STATUS_DONE : STATUS_BAD_INPUT;
        candidate_free(&all[i]);
    }
    experiment_close(&e);
    clp_os_release_interrupts();
    return status;
}
