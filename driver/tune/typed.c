/* `clpipe tune FILE KERNEL ARG...`, which finds flags for one kernel of the user's own. */
#include "common/guard.h"
#include "launch/sizes.h"
#include "os/os.h"
#include "os/paths.h"
#include "os/signals.h"
#include "tune/report.h"
#include "tune/search.h"
#include "tune/tune.h"

typedef struct {
    search search; /* first, so that its callback finds the rest */
    experiment e;
    json_t *report;
    const char *output;
    clp_buf stem;
} tuning;

static exit_status save_report(const tuning *t)
{
    const search *s = &t->search;
    json_object_set_new(t->report, "driver", report_candidate(&s->subject->reference));
    json_object_set_new(t->report, "default", report_candidate(&s->plain));
    json_object_set(t->report, "candidates", s->tried);
    return report_save(t->report, t->stem.data);
}

static void save_progress(search *s)
{
    save_report((const tuning *)s);
}

/* What must be the same for earlier measurements to count. */
static clp_digest key_of(const tuning *t)
{
    const options *o = t->e.options;
    const workload *w = &t->e.subjects->work;
    clp_buf text = {0};
    clp_buf_printf(&text, "%s %s %g %d ", t->search.plain.identity.hex, t->e.device.title,
                   t->e.tolerance, o->loose_maths);
    clp_os_read(w->path.data, CLP_MAX_FILE_SIZE, &text);
    for (size_t i = 0; i < w->content_count; i++) /* a file's content may have changed */
        clp_buf_puts(&text, clp_digest_of(clp_buf_span(&w->contents[i])).hex);
    clp_join_words(&o->operands, &text);
    clp_join_words(&o->code_flags, &text);
    clp_join_words(&o->vary, &text);
    clp_digest key = clp_digest_of(clp_buf_span(&text));
    clp_buf_free(&text);
    return key;
}

static void start_report(tuning *t)
{
    const workload *w = &t->e.subjects->work;
    clp_digest key = key_of(t);
    clp_buf path = {0};
    clp_buf_printf(&path, "%s.json", t->stem.data);
    json_t *old = json_load_file(path.data, 0, NULL);
    if (clp_equal(json_member(old, "key"), key.hex) &&
        !json_is_true(json_object_get(old, "complete")) &&
        json_integer_value(json_object_get(old, "format")) == REPORT_FORMAT) {
        t->search.earlier = json_incref(json_object_get(old, "candidates"));
        inform("resuming, with %zu candidates measured", json_array_size(t->search.earlier));
    }
    json_decref(old);
    clp_buf_free(&path);
    t->report = json_pack("{si ss so so so sf sb ss}", "format", REPORT_FORMAT, "key", key.hex,
                          "file", json_text(w->path.data), "kernel", json_text(w->kernel.name.data),
                          "device", json_text(t->e.device.title), "tolerance", t->e.tolerance,
                          "complete", 0, "verdict", "The search has not ended.");
}

static bool confirm_all(search *s, const candidate *rival)
{
    bool holds = true;
    for (s->confirmations = 0; holds && s->confirmations < CONFIRMATIONS;) {
        worker_stop(s->e);
        holds = confirm_once(s, rival);
    }
    return holds;
}

/* Settles on the winner, with the verdict in the report. False when not even the default ran. */
static bool confirm(tuning *t)
{
    search *s = &t->search;
    bool holds = s->leader != &s->plain && confirm_all(s, &s->plain);
    if (!holds)
        s->leader = &s->plain;
    if (!holds && !confirm_all(s, NULL))
        return false;
    double over_driver = confirm_settle(s);
    json_object_set_new(t->report, "best",
                        report_best(s->leader, &s->plain, &s->subject->reference));
    json_object_set_new(
        t->report, "verdict",
        holds ? json_sprintf("The best is %.2fx as fast as the default, and %.2fx as fast as the "
                             "driver's own build.",
                             s->plain.seconds / s->leader->seconds, over_driver)
              : json_sprintf(
                    "Nothing beat the default, which is %.2fx as fast as the driver's own build.",
                    over_driver));
    return true;
}

/* The user's compile options and the candidate's, as a response file. */
static void format_flags(const options *o, const candidate *c, clp_buf *out)
{
    clp_list all = {0};
    if (!o->level)
        clp_list_add(&all, "-O2");
    clp_list_extend(&all, &o->code_flags);
    clp_list_extend(&all, &c->flags);
    clp_join_words(&all, out);
    clp_buf_putc(out, '\n');
    clp_list_free(&all);
}

static exit_status conclude(tuning *t)
{
    const candidate *winner = t->search.leader;
    bool is_complete = search_is_complete(&t->search);
    clp_buf flags = {0}, out = {0};
    json_object_set_new(t->report, "complete", json_boolean(is_complete));
    format_flags(t->e.options, winner, &flags);
    exit_status status = write_output(t->output, clp_buf_span(&flags));
    if (!status)
        status = save_report(t);
    clp_buf_printf(&out, "%s\n%s: %s", json_member(t->report, "verdict"), t->output, flags.data);
    if (winner->local[0]) {
        clp_buf_puts(&out, "Launch it with --local=");
        sizes_format(winner->local, t->e.subjects->work.kernel.samples->launch.range.dimensions,
                     &out);
        clp_buf_putc(&out, '\n');
    }
    if (!is_complete)
        clp_buf_puts(&out, "The budget ran out. The same command goes on from here.\n");
    clp_buf_free(&flags);
    exit_status printed = print_and_free(&out);
    return status ? status : printed;
}

static exit_status open_all(tuning *t, const options *o)
{
    const char *ending = clp_path_ending(t->output);
    exit_status status = space_add_defines(&t->search.space, o);
    if (!status && (clp_has_word(".json .html .cl", ending) || clp_equal(t->output, "-")))
        status =
            fail(STATUS_BAD_USAGE,
                 "-o %s: name a file for the flags, such as best.flags; the reports go beside it",
                 t->output);
    if (status)
        return status;
    candidate first = space_candidate(&t->search.space, NULL);
    status = experiment_open_one(o, &first.flags, &t->e);
    candidate_free(&first);
    t->search.e = &t->e;
    t->search.subject = t->e.subjects;
    clp_buf_add(&t->stem, t->output, (size_t)(ending - t->output));
    guard_plan(t->output);
    report_plan(t->stem.data);
    return status ? status : check_outputs_are_safe();
}

static exit_status begin(tuning *t)
{
    search *s = &t->search;
    clp_buf why = {0};
    exit_status status = STATUS_DONE;
    if (!search_prepare(s, &why) ||
        (!(status = experiment_fit(&t->e, s->subject, &s->plain)) && !search_begin(s, &why)))
        status = fail(STATUS_BAD_INPUT, "%s", why.data);
    clp_buf_free(&why);
    if (status)
        return status;
    start_report(t);
    say("%s: the default takes %.4f ms. Speeds beside it:\n", t->e.device.title,
        s->plain.seconds * 1e3);
    return s->earlier ? STATUS_DONE : save_report(t);
}

exit_status tune_typed(const options *o)
{
    tuning t = {.search.on_progress = save_progress,
                .output = o->output ? o->output : "best.flags"};
    double deadline = clp_os_seconds() + (double)o->budget;
    exit_status status = open_all(&t, o);
    if (!status && !(status = begin(&t)))
        search_run(&t.search, deadline);
    if (!status && !clp_os_is_interrupted())
        status = confirm(&t) ? conclude(&t)
                             : fail(STATUS_BAD_INPUT, "the last round %s",
                                    OUTCOME_NAMES[t.search.plain.outcome]);
    search_free(&t.search);
    experiment_close(&t.e);
    json_decref(t.report);
    clp_buf_free(&t.stem);
    if (clp_os_is_interrupted())
        inform("interrupted; the same command goes on from here");
    return status;
}
