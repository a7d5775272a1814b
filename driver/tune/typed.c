#include "tune/typed.h"

#include "common/clashes.h"
#include "common/whole_files.h"
#include "launch/sizes.h"
#include "os/os.h"
#include "os/paths.h"
#include "os/signals.h"
#include "tune/report.h"
#include "tune/search/confirm.h"
#include "tune/trials/trial.h"

typedef struct {
    const tune_options *options;
    const char *output; /* the file of flags */
    clp_buf stem;       /* of the reports: `output` less its ending */
    experiment e;
    search search;
    clp_digest key;  /* of all that must be the same for the search to be resumed */
    clp_buf verdict; /* empty until the winner is confirmed */
} typed_tuning;

static exit_status save_report(const typed_tuning *t)
{
    const search *s = &t->search;
    const workload *w = &s->subject->work;
    bool has_ended = t->verdict.size > 0;
    json_t *report = json_object();
    json_object_set_new(report, "format", json_integer(REPORT_FORMAT));
    json_object_set_new(report, "key", json_string(t->key.hex));
    json_object_set_new(report, "file", json_text(w->path.data));
    json_object_set_new(report, "kernel", json_text(w->kernel.name.data));
    json_object_set_new(report, "device", json_text(t->e.device.title));
    json_object_set_new(report, "tolerance", json_real(experiment_tolerance(&t->e)));
    json_object_set_new(report, "complete", json_boolean(has_ended && search_is_complete(s)));
    json_object_set_new(report, "verdict",
                        json_string(has_ended ? t->verdict.data : "The search has not ended."));
    report_add_search(report, s);
    if (has_ended)
        report_add_best(report, s);
    return report_save(report, t->stem.data);
}

static void save_progress(void *tuning)
{
    save_report(tuning);
}

static clp_digest key_of(const typed_tuning *t)
{
    const tune_options *o = t->options;
    const workload *w = &t->search.subject->work;
    clp_buf text = {0};
    clp_buf_printf(&text, "%s %s %g %d ", t->search.plain.identity.hex, t->e.device.title,
                   t->e.tolerance, o->loose_maths);
    if (o->divides_launch)
        clp_buf_puts(&text, "divided ");
    clp_os_read(w->path.data, CLP_MAX_FILE_SIZE, &text);
    /* The operands name the arguments' files, whose contents may have changed. */
    for (size_t i = 0; i < w->content_count; i++)
        clp_buf_puts(&text, clp_digest_of(clp_buf_span(&w->contents[i])).hex);
    clp_join_words(&o->launch.operands, &text);
    clp_join_words(&o->launch.code.flags, &text);
    clp_join_words(&o->vary, &text);
    clp_digest key = clp_digest_of(clp_buf_span(&text));
    clp_buf_free(&text);
    return key;
}

/* Takes the measurements of a report that this same search left unfinished, if there is one. */
static bool resume(typed_tuning *t)
{
    clp_buf path = {0};
    clp_buf_printf(&path, "%s.json", t->stem.data);
    json_t *report = json_load_file(path.data, 0, NULL);
    bool can_resume = json_integer_value(json_object_get(report, "format")) == REPORT_FORMAT &&
                      clp_equal(json_member(report, "key"), t->key.hex) &&
                      !json_is_true(json_object_get(report, "complete"));
    if (can_resume) {
        report_read_history(report, &t->search.resumed);
        inform("resuming, with %zu candidates measured", t->search.resumed.count);
    }
    json_decref(report);
    clp_buf_free(&path);
    return can_resume;
}

static bool confirm_in_fresh_processes(search *s, const candidate *rival, confirmation *result)
{
    *result = (confirmation){0};
    runner_add_spares(s->e);
    while (result->count < CONFIRMATIONS) {
        runner_stop(s->e);
        if (!confirm_once(s, rival, result))
            return false;
    }
    return true;
}

/* The winner is the leader if that beats the default again, and else the default. */
static exit_status settle_winner(typed_tuning *t)
{
    search *s = &t->search;
    confirmation result;
    bool has_won = s->leader != &s->plain && confirm_in_fresh_processes(s, &s->plain, &result);
    if (!has_won) {
        s->leader = &s->plain;
        if (!confirm_in_fresh_processes(s, NULL, &result))
            return fail(STATUS_BAD_INPUT, "the last round %s", OUTCOME_NAMES[s->plain.outcome]);
    }
    double over_driver = confirm_settle(s, &result);
    if (has_won)
        clp_buf_printf(&t->verdict,
                       "The best is %.2fx as fast as the default, and %.2fx as fast as the "
                       "driver's own build.",
                       s->plain.seconds / s->leader->seconds, over_driver);
    else
        clp_buf_printf(
            &t->verdict,
            "Nothing beat the default, which is %.2fx as fast as the driver's own build.",
            over_driver);
    return STATUS_DONE;
}

/* The user's compile options and the winner's, as a response file. */
static void format_flags(const code_options *own, const candidate *winner, clp_buf *out)
{
    clp_list all = {0};
    if (!own->pipeline.level)
        clp_list_add(&all, "-O2");
    clp_list_extend(&all, &own->flags);
    candidate_add_flags(winner, true, &all);
    clp_join_words(&all, out);
    clp_buf_putc(out, '\n');
    clp_list_free(&all);
}

/* Says how the winner's launch differs from the typed one. */
static void put_launch(const search *s, clp_buf *out)
{
    const clp_launch_change *change = &s->leader->change;
    unsigned dimensions = subject_first_launch(s->subject)->range.dimensions;
    if (change->group[0]) {
        clp_buf_puts(out, "Launch it with --local=");
        sizes_format(change->group, dimensions, out);
        clp_buf_putc(out, '\n');
    }
    if (!clp_divides_launch(change))
        return;
    clp_buf_puts(out,
                 "These flags change the launch: your program must divide the global size by ");
    sizes_format(change->coarsening, dimensions, out);
    clp_buf_puts(out, ", or its results are wrong.\n'clpipe run' divides it by itself.\n");
}

static exit_status print_outcome(const typed_tuning *t, const char *flags)
{
    const search *s = &t->search;
    clp_buf out = {0};
    clp_buf_printf(&out, "%s\n%s: %s", t->verdict.data, t->output, flags);
    put_launch(s, &out);
    if (!search_is_complete(s))
        clp_buf_puts(&out, "The budget ran out. The same command goes on from here.\n");
    return print_and_free(&out);
}

/* The outcome is printed even if a file cannot be written, so that the search is not lost. */
static exit_status conclude(typed_tuning *t)
{
    exit_status status = settle_winner(t);
    if (status)
        return status;
    clp_buf flags = {0};
    format_flags(&t->options->launch.code, t->search.leader, &flags);
    status = write_output(t->output, clp_buf_span(&flags));
    if (!status)
        status = save_report(t);
    exit_status printed = print_outcome(t, flags.data);
    clp_buf_free(&flags);
    return status ? status : printed;
}

static exit_status open_tuning(typed_tuning *t)
{
    const char *ending = clp_path_ending(t->output);
    exit_status status = space_add_macros(&t->search.space, &t->options->vary);
    if (status)
        return status;
    if (clp_has_word(".json .html .cl", ending) || clp_equal(t->output, "-"))
        return fail(
            STATUS_BAD_USAGE,
            "-o %s: name a file for the flags, such as best.flags; the reports go beside it",
            t->output);
    /* The driver's build, whose results are the right ones, gets each macro's first value. */
    candidate first = space_candidate(&t->search.space, NULL);
    status = experiment_open_one(&t->options->launch, &first.pipeline, &t->e);
    candidate_free(&first);
    if (status)
        return status;
    t->search.subject = &t->e.subjects[0];
    t->search.subject->may_divide = t->options->divides_launch;
    t->e.is_for_search = true;
    clp_buf_add(&t->stem, t->output, (size_t)(ending - t->output));
    clashes_plan(t->output);
    report_plan(t->stem.data);
    return check_outputs_are_safe();
}

static exit_status begin_search(search *s)
{
    clp_buf why = {0};
    exit_status status = STATUS_DONE;
    if (!search_prepare(s, &why))
        status = fail(STATUS_BAD_INPUT, "%s", why.data);
    if (!status)
        status = experiment_fit(s->e, s->subject, &s->plain);
    if (!status && !search_begin(s, &why))
        status = fail(STATUS_BAD_INPUT, "%s", why.data);
    clp_buf_free(&why);
    return status;
}

static exit_status tune(typed_tuning *t)
{
    double deadline = clp_os_seconds() + (double)t->options->budget;
    exit_status status = open_tuning(t);
    if (!status)
        status = begin_search(&t->search);
    if (status)
        return status;
    t->key = key_of(t);
    bool is_resumed = resume(t);
    say("%s: the default takes %.4f ms. Speeds beside it:\n", t->e.device.title,
        t->search.plain.seconds * 1e3);
    /* A resumed report stays as it is, until the search has caught up with it. */
    if (!is_resumed)
        status = save_report(t);
    if (status)
        return status;
    search_start(&t->search);
    search_run(&t->search, deadline);
    return clp_os_is_interrupted() ? STATUS_DONE : conclude(t);
}

exit_status tune_typed(const tune_options *o)
{
    typed_tuning t = {.options = o, .output = o->output ? o->output : "best.flags"};
    t.search = (search){
        .e = &t.e, .has_loose_maths = o->loose_maths, .on_progress = save_progress, .user = &t};
    exit_status status = tune(&t);
    search_free(&t.search);
    experiment_close(&t.e);
    clp_buf_free(&t.stem);
    clp_buf_free(&t.verdict);
    if (clp_os_is_interrupted())
        inform("interrupted; the same command goes on from here");
    return status;
}
