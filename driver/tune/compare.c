#include "tune/compare.h"

#include "common/whole_files.h"
#include "os/signals.h"
#include "tune/bisect.h"
#include "tune/trials/compiling.h"
#include "tune/trials/trial.h"

#include <string.h>

#define TRIAL_SECONDS 1.0
/* The reference takes one place in the trial. */
enum { MOST_BUILDS = MOST_COMPARED - 1 };

static const char *title_of(const char *flags)
{
    return *flags ? flags : "(no more flags)";
}

static const char *verdict_of(const candidate *c)
{
    if (c->is_drivers)
        return "reference";
    if (c->outcome == RIGHT)
        return "agree";
    return c->outcome == WRONG ? "DIFFER" : OUTCOME_NAMES[c->outcome];
}

/* A figure that the candidate did not get far enough to have is a dash. */
static void add_row(const char *title, const candidate *c, const candidate *reference, clp_buf *out)
{
    bool was_compiled = c->code_size > 0, was_run = c->seconds > 0;
    if (was_compiled)
        clp_buf_printf(out, "%7.1f ms ", c->compile_seconds * 1e3);
    else
        clp_buf_printf(out, "%10s ", "-");
    if (was_run && was_compiled)
        clp_buf_printf(out, "%8.1f ms %8zu ", c->build_seconds * 1e3, c->code_size);
    else if (was_run)
        clp_buf_printf(out, "%8.1f ms %8s ", c->build_seconds * 1e3, "-");
    else
        clp_buf_printf(out, "%11s %8s ", "-", "-");
    if (was_run)
        clp_buf_printf(out, "%9.4f ms %5.1f%% %5.2fx", c->seconds * 1e3, c->spread * 100,
                       reference->seconds / c->seconds);
    else
        clp_buf_printf(out, "%12s %6s %6s", "-", "-", "-");
    clp_buf_printf(out, "  %-9s  %s%s%s\n", verdict_of(c), title, c->note.size ? ": " : "",
                   clp_buf_str(&c->note));
}

static exit_status print_table(const experiment *e, const clp_list *titles, const candidate *all)
{
    const candidate *reference = &e->subjects[0].reference;
    clp_buf out = {0};
    clp_buf_printf(&out, "device   %s\n%10s %11s %8s %12s %6s %6s  %-9s  flags\n", e->device.title,
                   "compile", "build", "bytes", "kernel", "spread", "speed", "outputs");
    add_row("(the driver's own build)", reference, reference, &out);
    for (size_t i = 0; i < titles->count; i++)
        add_row(title_of(titles->items[i]), &all[i], reference, &out);
    return print_and_free(&out);
}

/* An --assume or a --coarsen that names no kernel is about the one that is run, and not about the
 * program's others, which may lack its argument. */
static exit_status read_candidate(const char *text, const char *kernel, candidate *c)
{
    clp_list flags = {0};
    exit_status status = options_parse_flags("--compare", text, &flags);
    for (size_t i = 0; i < flags.count; i++) {
        const char *flag = flags.items[i];
        bool takes_kernel =
            clp_starts_with(flag, "--assume=") || clp_starts_with(flag, "--coarsen=");
        int name_size = (int)strcspn(flag, "=");
        if (takes_kernel && !strchr(flag, ':'))
            clp_list_addf(&c->pipeline, "%.*s=%s:%s", name_size, flag, kernel,
                          flag + name_size + 1);
        else
            clp_list_add(&c->pipeline, flag);
    }
    clp_list_free(&flags);
    return status;
}

/* Gives the first candidate that has compiled, or NULL. */
static const candidate *compile_each(const experiment *e, const subject *s, candidate *all,
                                     size_t count)
{
    const candidate *first_compiled = NULL;
    /* One at a time, since the table has each compile's time. */
    for (size_t i = count; i-- > 0;) {
        candidates_compile(e, s, &all[i], 1);
        if (all[i].outcome == UNTRIED)
            first_compiled = &all[i];
    }
    return first_compiled;
}

/* Compiles the candidates in the device's best form that holds any, and runs the reference. */
static exit_status begin(experiment *e, candidate *all, size_t count)
{
    subject *s = &e->subjects[0];
    const candidate *first_compiled = compile_each(e, s, all, count);
    clp_buf why = {0};
    clp_buf_puts(&why, clp_buf_str(&all[0].note));
    while (!first_compiled && experiment_try_next_form(e, s)) {
        for (size_t i = 0; i < count; i++)
            clp_buf_truncate(&all[i].note, 0);
        first_compiled = compile_each(e, s, all, count);
    }
    exit_status status = first_compiled ? experiment_fit(e, s, first_compiled)
                                        : fail(STATUS_BAD_INPUT, "%s", clp_buf_str(&why));
    clp_buf_truncate(&why, 0);
    if (!status && !experiment_begin(e, s, first_compiled, &why))
        status = fail(STATUS_BAD_INPUT, "%s", why.data);
    clp_buf_free(&why);
    return status;
}

/* Each is checked alone first, so that one which fails is left out of the shared trial. */
static exit_status measure(experiment *e, candidate *all, size_t count)
{
    subject *s = &e->subjects[0];
    candidate *right[MOST_COMPARED] = {&s->reference};
    trial request = {.candidates = right, .count = 1, .seconds = TRIAL_SECONDS};
    for (candidate *c = all; c < all + count; c++)
        if (c->outcome == UNTRIED && trial_check(e, s, c))
            right[request.count++] = c;
    timings t;
    if (!trial_run(e, s, request, &t))
        return fail(STATUS_BAD_INPUT, "the timed run %s", OUTCOME_NAMES[s->reference.outcome]);
    /* The reference alone is not timed. */
    for (size_t i = 0; t.rounds && i < request.count; i++)
        trial_take_times(&t, i, right[i]);
    return STATUS_DONE;
}

static exit_status bisect_each(experiment *e, const clp_list *titles, const candidate *all)
{
    exit_status status = STATUS_DONE;
    for (size_t i = 0; !status && i < titles->count; i++) {
        clp_buf out = {0};
        clp_buf_printf(&out, "\nbisect   %s\n", title_of(titles->items[i]));
        bisect_explain(e, &all[i], &out);
        if (clp_os_is_interrupted()) /* trials that were cut short prove nothing */
            clp_buf_truncate(&out, 0);
        status = print_and_free(&out);
    }
    return status;
}

exit_status compare_builds(const run_options *o)
{
    const clp_list *titles = o->compare.count ? &o->compare : CLP_LIST_OF("");
    size_t count = titles->count;
    if (count > MOST_BUILDS)
        return fail(STATUS_BAD_USAGE, "--compare may be given %d times at most", MOST_BUILDS);
    if (o->save)
        return fail(STATUS_BAD_USAGE,
                    "--save keeps one run's outputs, so it does not go with --compare or --bisect");
    candidate all[MOST_BUILDS] = {0};
    experiment e = {0};
    clp_os_hold_interrupts();
    exit_status status = experiment_open_one(&o->launch, &(clp_list){0}, &e);
    for (size_t i = 0; !status && i < count; i++)
        status = read_candidate(titles->items[i], e.subjects[0].work.kernel.name.data, &all[i]);
    if (!status)
        status = begin(&e, all, count);
    if (!status)
        status = measure(&e, all, count);
    if (!status)
        status = print_table(&e, titles, all);
    if (!status && o->bisect)
        status = bisect_each(&e, titles, all);
    for (size_t i = 0; i < count; i++) {
        if (!status && all[i].outcome != RIGHT)
            status = STATUS_BAD_INPUT;
        candidate_free(&all[i]);
    }
    experiment_close(&e);
    clp_os_release_interrupts();
    return status;
}
