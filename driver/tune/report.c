#include "tune/report.h"

#include "common/clashes.h"
#include "common/whole_files.h"

#include <stdio.h>
#include <string.h>

/* page.html, which the build turns into bytes. */
static const char PAGE[] = {
#include "page.html.inc"
    0};
static const char PLACE[] = "{{report}}";

static json_t *flags_json(const candidate *c)
{
    clp_list flags = {0};
    clp_buf text = {0};
    candidate_add_flags(c, false, &flags);
    clp_join_words(&flags, &text);
    json_t *joined = json_text(clp_buf_str(&text));
    clp_list_free(&flags);
    clp_buf_free(&text);
    return joined;
}

static json_t *group_json(const clp_launch_change *change)
{
    json_t *sizes = json_array();
    for (size_t d = 0; change->group[0] && d < 3; d++)
        json_array_append_new(sizes, json_integer((json_int_t)change->group[d]));
    return sizes;
}

static json_t *candidate_json(const candidate *c)
{
    json_t *row = json_object();
    json_object_set_new(row, "flags", flags_json(c));
    json_object_set_new(row, "local", group_json(&c->change));
    json_object_set_new(row, "drivers_build", json_boolean(c->is_drivers));
    json_object_set_new(row, "outcome", json_string(OUTCOME_NAMES[c->outcome]));
    json_object_set_new(row, "note", json_text(clp_buf_str(&c->note)));
    json_object_set_new(row, "module", json_string(c->identity.hex));
    json_object_set_new(row, "bytes", json_integer((json_int_t)c->code_size));
    json_object_set_new(row, "compile_seconds", json_real(c->compile_seconds));
    json_object_set_new(row, "build_seconds", json_real(c->build_seconds));
    json_object_set_new(row, "kernel_seconds", json_real(c->seconds));
    json_object_set_new(row, "spread", json_real(c->spread));
    json_object_set_new(row, "difference", json_real(c->difference));
    return row;
}

void report_add_search(json_t *report, const search *s)
{
    json_t *rows = json_array();
    for (size_t i = 0; i < s->tried.count; i++) {
        const history_entry *entry = &s->tried.entries[i];
        json_t *row = candidate_json(&entry->candidate);
        json_object_set_new(row, "kept", json_boolean(entry->is_kept));
        json_array_append_new(rows, row);
    }
    json_object_set_new(report, "driver", candidate_json(&s->subject->reference));
    json_object_set_new(report, "default", candidate_json(&s->plain));
    json_object_set_new(report, "candidates", rows);
}

void report_add_best(json_t *report, const search *s)
{
    double seconds = s->leader->seconds;
    json_t *best = candidate_json(s->leader);
    json_object_set_new(best, "speed_over_default", json_real(s->plain.seconds / seconds));
    json_object_set_new(best, "speed_over_driver",
                        json_real(s->subject->reference.seconds / seconds));
    json_object_set_new(report, "best", best);
}

static outcome outcome_named(const char *name)
{
    for (int i = 0; i < OUTCOME_COUNT; i++)
        if (clp_equal(name, OUTCOME_NAMES[i]))
            return (outcome)i;
    return FAILED;
}

static double number_in(const json_t *row, const char *key)
{
    return json_number_value(json_object_get(row, key));
}

void report_read_history(const json_t *report, history *out)
{
    const json_t *rows = json_object_get(report, "candidates");
    for (size_t i = 0; i < json_array_size(rows); i++) {
        const json_t *row = json_array_get(rows, i);
        candidate c = {.outcome = outcome_named(json_member(row, "outcome")),
                       .build_seconds = number_in(row, "build_seconds"),
                       .seconds = number_in(row, "kernel_seconds"),
                       .spread = number_in(row, "spread"),
                       .difference = number_in(row, "difference")};
        (void)snprintf(c.identity.hex, sizeof c.identity.hex, "%s", json_member(row, "module"));
        clp_buf_puts(&c.note, json_member(row, "note"));
        history_note(out, &c, json_is_true(json_object_get(row, "kept")));
        candidate_free(&c);
    }
}

/* Whether a file is a report of ours, and so may be replaced. A page holds the JSON too. */
static bool is_report(clp_span content)
{
    return clp_span_find(content, "\"verdict\"") && clp_span_find(content, "\"tolerance\"");
}

static clp_list paths_of(const char *stem)
{
    clp_list paths = {0};
    clp_list_addf(&paths, "%s.json", stem);
    clp_list_addf(&paths, "%s.html", stem);
    return paths;
}

void report_plan(const char *stem)
{
    clp_list paths = paths_of(stem);
    for (size_t i = 0; i < paths.count; i++)
        clashes_plan_beside(paths.items[i], is_report);
    clp_list_free(&paths);
}

/* page.html with the JSON inside, so that it needs no other file. */
static void make_page(clp_span json, clp_buf *out)
{
    const char *place = strstr(PAGE, PLACE);
    clp_buf_add(out, PAGE, (size_t)(place - PAGE));
    /* With no '<', users' text can neither end the script element nor start another. */
    for (size_t i = 0; i < json.size; i++)
        if (json.data[i] == '<')
            clp_buf_puts(out, "\\u003c");
        else
            clp_buf_putc(out, json.data[i]);
    clp_buf_puts(out, place + strlen(PLACE));
}

exit_status report_save(json_t *report, const char *stem)
{
    clp_buf json = {0}, page = {0};
    clp_list paths = paths_of(stem);
    json_finish(report, &json);
    make_page(clp_buf_span(&json), &page);
    exit_status status = write_private_output(paths.items[0], clp_buf_span(&json));
    if (!status)
        status = write_private_output(paths.items[1], clp_buf_span(&page));
    clp_list_free(&paths);
    clp_buf_free(&json);
    clp_buf_free(&page);
    return status;
}
