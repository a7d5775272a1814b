#include "tune/report.h"

#include "common/guard.h"

#include <string.h>

static const char PAGE[] = {
#include "page.html.inc"
    0};
static const char PLACE[] = "{{report}}";

json_t *report_candidate(const candidate *c)
{
    clp_buf flags = {0};
    json_t *local = json_array();
    clp_join_words(&c->flags, &flags);
    for (size_t d = 0; c->local[0] && d < 3; d++)
        json_array_append_new(local, json_integer((json_int_t)c->local[d]));
    json_t *object = json_pack(
        "{so so sb ss so ss sI sf sf sf sf sf}", "flags", json_text(clp_buf_str(&flags)), "local",
        local, "drivers_build", c->is_drivers, "outcome", OUTCOME_NAMES[c->outcome], "note",
        json_text(clp_buf_str(&c->note)), "module", c->identity.hex, "bytes", (json_int_t)c->size,
        "compile_seconds", c->compile_seconds, "build_seconds", c->build_seconds, "kernel_seconds",
        c->seconds, "spread", c->spread, "difference", c->difference);
    clp_buf_free(&flags);
    return object;
}

json_t *report_best(const candidate *best, const candidate *plain, const candidate *reference)
{
    json_t *object = report_candidate(best);
    json_object_set_new(object, "speed_over_default", json_real(plain->seconds / best->seconds));
    json_object_set_new(object, "speed_over_driver", json_real(reference->seconds / best->seconds));
    return object;
}

/* The page holds the JSON. */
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
        guard_plan_beside(paths.items[i], is_report);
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
    json_finish(json_incref(report), &json);
    make_page(clp_buf_span(&json), &page);
    exit_status status = write_private_output(paths.items[0], clp_buf_span(&json));
    if (!status)
        status = write_private_output(paths.items[1], clp_buf_span(&page));
    clp_list_free(&paths);
    clp_buf_free(&json);
    clp_buf_free(&page);
    return status;
}
