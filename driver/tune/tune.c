/* `clpipe tune`. It changes one choice at a time and keeps each change that helps, until none does.
 */
#include "commands/commands.h"
#include "common/guard.h"
#include "os/os.h"
#include "os/signals.h"
#include "tune/search.h"

#include <stdlib.h>
#include <string.h>

enum { FORMAT = 1 };
#define TRIAL_SECONDS 0.2

typedef struct {
    experiment e;
    space space;
    size_t *point; /* of `best` */
    candidate reference, plain, best;
    bool has_best;
    json_t *report, *tried; /* `tried` is the report's list of candidates */
    json_t *earlier;        /* that of the search that this one resumes */
    double deadline;
    const char *output;
} search;

static clp_buf path_beside(const search *s, const char *ending)
{
    clp_buf path = {0};
    clp_buf_printf(&path, "%.*s%s", (int)(clp_path_ending(s->output) - s->output), s->output,
                   ending);
    return path;
}

static exit_status write_beside(const search *s, const char *ending, const clp_buf *text)
{
    clp_buf path = path_beside(s, ending);
    exit_status status = write_output(path.data, clp_buf_span(text));
    clp_buf_free(&path);
    return status;
}

/* The page holds the JSON. */
static bool is_report(clp_span content)
{
    return clp_span_find(content, "\"verdict\"") && clp_span_find(content, "\"kernel_seconds\"");
}

static exit_status plan_outputs(const search *s)
{
    clp_buf json = path_beside(s, ".json"), page = path_beside(s, ".html");
    guard_plan(s->output);
    guard_plan_beside(json.data, is_report);
    guard_plan_beside(page.data, is_report);
    clp_buf_free(&json);
    clp_buf_free(&page);
    return check_outputs_are_safe();
}

static exit_status save_report(const search *s)
{
    clp_buf json = {0}, page = {0};
    json_finish(json_incref(s->report), &json);
    report_page(clp_buf_span(&json), &page);
    exit_status status = write_beside(s, ".json", &json);
    if (!status)
        status = write_beside(s, ".html", &page);
    clp_buf_free(&json);
    clp_buf_free(&page);
    return status;
}

/* What must be the same for earlier measurements to count. */
static clp_digest key_of(const search *s)
{
    const options *o = s->e.options;
    clp_buf text = {0};
    clp_buf_printf(&text, "%s %s %g %d ", s->plain.identity.hex, s->e.device.data, s->e.tolerance,
                   o->loose_maths);
    clp_os_read(s->e.path, CLP_MAX_FILE_SIZE, &text);
    clp_buf_add(&text, s->e.range.global, sizeof s->e.range.global);
    clp_buf_add(&text, s->e.range.local, sizeof s->e.range.local);
    clp_buf_add(&text, s->e.range.offset, sizeof s->e.range.offset);
    for (size_t i = 0; i < s->e.arguments.count; i++) /* a file's content may have changed */
        clp_buf_puts(&text, clp_digest_of(clp_buf_span(&s->e.arguments.items[i].initial)).hex);
    clp_join_words(&o->operands, &text);
    clp_join_words(&o->code_flags, &text);
    clp_join_words(&o->vary, &text);
    clp_digest key = clp_digest_of(clp_buf_span(&text));
    clp_buf_free(&text);
    return key;
}

static void start_report(search *s)
{
    clp_digest key = key_of(s);
    clp_buf path = path_beside(s, ".json");
    json_t *old = json_load_file(path.data, 0, NULL);
    if (clp_equal(json_member(old, "key"), key.hex) &&
        !json_is_true(json_object_get(old, "complete")) &&
        json_integer_value(json_object_get(old, "format")) == FORMAT) {
        s->earlier = json_incref(json_object_get(old, "candidates"));
        inform("resuming, with %zu candidates measured", json_array_size(s->earlier));
    }
    json_decref(old);
    clp_buf_free(&path);
    s->tried = json_array();
    s->report =
        json_pack("{si ss so so so sf sb ss so so so}", "format", FORMAT, "key", key.hex, "file",
                  json_text(s->e.path), "kernel", json_text(s->e.kernel), "device",
                  json_text(s->e.device.data), "tolerance", s->e.tolerance, "complete", 0,
                  "verdict", "The search has not ended.", "driver", report_candidate(&s->reference),
                  "default", report_candidate(&s->plain), "candidates", s->tried);
}

static json_t *find_module(const json_t *list, const candidate *c)
{
    for (size_t i = 0; i < json_array_size(list); i++)
        if (clp_equal(json_member(json_array_get(list, i), "module"), c->identity.hex))
            return json_array_get(list, i);
    return NULL;
}

/* Its time is given on the scale of the default's first measurement. */
static json_t *measure(search *s, candidate *c)
{
    candidate *entrants[] = {c, &s->plain, &s->best};
    timings t;
    bool is_timed =
        c->outcome == UNTRIED && trial_run(&s->e, entrants, 2 + s->has_best, TRIAL_SECONDS, &t);
    if (c->outcome == UNTRIED)
        return NULL;
    if (is_timed) {
        timings_summarise(&t, 0, c);
        c->seconds = s->plain.seconds * timings_ratio(&t, 0, 1);
    }
    json_t *result = report_candidate(c);
    json_object_set_new(result, "kept",
                        json_boolean(is_timed && timings_beats(&t, 0, 1 + s->has_best)));
    if (is_timed)
        say("%5.2fx ", s->plain.seconds / c->seconds);
    else
        say("%s%s%s: ", OUTCOME_NAMES[c->outcome], c->note.size ? ", " : "", clp_buf_str(&c->note));
    say("%s", json_member(result, "flags"));
    if (c->local[0])
        say(" in groups of %zu,%zu", c->local[0], c->local[1]);
    say("\n");
    return result;
}

/* Whether the candidate at the present point is the new best. */
static bool try_point(search *s)
{
    candidate c = space_candidate(&s->space, s->point);
    if (!experiment_compile(&s->e, &c))
        c.identity = clp_digest_of(clp_buf_span(&c.note));
    json_t *result = NULL;
    if (!clp_equal(c.identity.hex, s->plain.identity.hex) && !find_module(s->tried, &c))
        result =
            find_module(s->earlier, &c) ? json_incref(find_module(s->earlier, &c)) : measure(s, &c);
    bool is_kept = json_is_true(json_object_get(result, "kept"));
    if (result)
        json_array_append_new(s->tried, result);
    if (result && json_array_size(s->tried) >= json_array_size(s->earlier))
        save_report(s);
    candidate_free(is_kept ? &s->best : &c);
    if (is_kept) {
        c.outcome = RIGHT;
        c.build_seconds = json_number_value(json_object_get(result, "build_seconds"));
        s->best = c;
        s->has_best = true;
    }
    return is_kept;
}

/* False when time ran out first. */
static bool descend(search *s)
{
    for (size_t i = 0, unchanged = 0; unchanged < s->space.count;
         i = (i + 1) % s->space.count, unchanged++) {
        size_t first = s->point[i], kept = first;
        for (s->point[i] = 0; s->point[i] < s->space.axes[i].choices.count; s->point[i]++) {
            bool is_replaying = json_array_size(s->tried) < json_array_size(s->earlier);
            if (clp_os_is_interrupted() || (clp_os_seconds() > s->deadline && !is_replaying))
                return false;
            if (s->point[i] != first && try_point(s))
                kept = s->point[i];
        }
        s->point[i] = kept;
        unchanged = kept == first ? unchanged : 0;
    }
    return true;
}

/* The winner, with the verdict in the report, or NULL when not even the default ran. */
static candidate *confirm(search *s)
{
    confirmation c;
    bool holds = s->has_best && confirm_best(&s->e, &s->best, &s->plain, &s->reference, &c);
    if (!holds && !confirm_default(&s->e, &s->plain, &s->reference, &c))
        return NULL;
    candidate *winner = holds ? &s->best : &s->plain;
    winner->seconds = s->plain.seconds / c.over_default;
    json_t *best = report_candidate(winner);
    json_object_set_new(best, "speed_over_default", json_real(c.over_default));
    json_object_set_new(best, "speed_over_driver", json_real(c.over_driver));
    json_object_set_new(s->report, "best", best);
    json_object_set_new(
        s->report, "verdict",
        holds ? json_sprintf("The best is %.2fx as fast as the default, and %.2fx as fast as the "
                             "driver's own build.",
                             c.over_default, c.over_driver)
              : json_sprintf(
                    "Nothing beat the default, which is %.2fx as fast as the driver's own build.",
                    c.over_driver));
    return winner;
}

static exit_status conclude(search *s, const candidate *winner, bool is_complete)
{
    clp_buf flags = {0}, out = {0};
    json_object_set_new(s->report, "complete", json_boolean(is_complete));
    report_flags(s->e.options, winner, &flags);
    exit_status status = write_output(s->output, clp_buf_span(&flags));
    if (!status)
        status = save_report(s);
    clp_buf_printf(&out, "%s\n%s: %s", json_member(s->report, "verdict"), s->output, flags.data);
    for (cl_uint d = 0; winner->local[0] && d < s->e.range.dimensions; d++)
        clp_buf_printf(&out, "%s%zu%s", d ? "," : "Launch it with --local=", winner->local[d],
                       d + 1 == s->e.range.dimensions ? "\n" : "");
    if (!is_complete)
        clp_buf_puts(&out, "The budget ran out. The same command goes on from here.\n");
    clp_buf_free(&flags);
    exit_status printed = print_and_free(&out);
    return status ? status : printed;
}

static exit_status begin(search *s, const options *o)
{
    exit_status status = space_add_defines(&s->space, o);
    if (!status &&
        (clp_has_word(".json .html .cl", clp_path_ending(s->output)) || clp_equal(s->output, "-")))
        status =
            fail(STATUS_BAD_USAGE,
                 "-o %s: name a file for the flags, such as best.flags; the reports go beside it",
                 s->output);
    if (status || (status = experiment_open(o, &s->e)) || (status = plan_outputs(s)))
        return status;
    s->reference = space_candidate(&s->space, NULL);
    s->plain = space_candidate(&s->space, NULL);
    if (!experiment_compile(&s->e, &s->plain))
        return fail(STATUS_BAD_INPUT, "%s", clp_buf_str(&s->plain.note));
    if ((status = experiment_begin(&s->e, &s->plain, &s->reference)))
        return status;
    timings t;
    if (!trial_run(&s->e, (candidate *[]){&s->plain, &s->reference}, 2, TRIAL_SECONDS, &t))
        return fail(STATUS_BAD_INPUT, "the default build is %s, beside the driver's own: %s",
                    OUTCOME_NAMES[s->plain.outcome], clp_buf_str(&s->plain.note));
    timings_summarise(&t, 0, &s->plain);
    timings_summarise(&t, 1, &s->reference);
    space_add_rest(&s->space, &s->e);
    s->point = clp_zalloc(s->space.count, sizeof *s->point);
    start_report(s);
    say("%s: the default takes %.4f ms. Speeds beside it:\n", s->e.device.data,
        s->plain.seconds * 1e3);
    return s->earlier ? STATUS_DONE : save_report(s);
}

exit_status command_tune(const options *o)
{
    search s = {.output = o->output ? o->output : "best.flags",
                .deadline = clp_os_seconds() + (double)o->budget};
    clp_os_hold_interrupts();
    exit_status status = begin(&s, o);
    bool is_complete = !status && descend(&s);
    const candidate *winner = status || clp_os_is_interrupted() ? NULL : confirm(&s);
    if (winner)
        status = conclude(&s, winner, is_complete);
    else if (!status && !clp_os_is_interrupted())
        status = fail(STATUS_BAD_INPUT, "the last round %s", OUTCOME_NAMES[s.plain.outcome]);
    experiment_close(&s.e);
    space_free(&s.space);
    candidate_free(&s.reference);
    candidate_free(&s.plain);
    candidate_free(&s.best);
    json_decref(s.report);
    json_decref(s.earlier);
    free(s.point);
    if (clp_os_is_interrupted())
        inform("interrupted; the same command goes on from here");
    clp_os_release_interrupts();
    return status;
}
