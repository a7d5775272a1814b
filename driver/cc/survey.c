#include "cc/survey.h"

#include "cc/job/job.h"
#include "common/whole_files.h"
#include "targets/targets.h"

#include <string.h>

enum { MARGIN = 8, WIDTH = 100 };

/* Appends the text, wrapped at WIDTH columns. `label` stands in the margin of the first line. */
static void put_paragraph(const char *label, const char *text, clp_buf *out)
{
    clp_list words = {0};
    clp_list_split(&words, text, " ");
    size_t line_start = out->size;
    clp_buf_printf(out, "%-*s", MARGIN, label);
    for (size_t i = 0; i < words.count; i++) {
        size_t column = out->size - line_start;
        if (i > 0 && column + strlen(words.items[i]) >= WIDTH) {
            clp_buf_putc(out, '\n');
            line_start = out->size;
            clp_buf_printf(out, "%*s", MARGIN, "");
        }
        clp_buf_printf(out, " %s", words.items[i]);
    }
    clp_buf_putc(out, '\n');
    clp_list_free(&words);
}

static void put_form(const target *t, const target_options *o, clp_form form, clp_buf *out)
{
    target_offer offer = {0};
    clp_buf text = {0};
    if (t->survey)
        t->survey(o, form, &offer);
    clp_buf_printf(&text, "%s: %s%s", offer.is_missing ? "missing" : "ready",
                   CLP_FORMS[form]->title, offer.arches.count ? " for " : "");
    clp_list_join(&offer.arches, " ", &text);
    put_paragraph(CLP_FORMS[form]->name, text.data, out);
    for (size_t i = 0; i < offer.notes.count; i++)
        put_paragraph("", offer.notes.items[i], out);
    clp_list_free(&offer.arches);
    clp_list_free(&offer.notes);
    clp_buf_free(&text);
}

exit_status print_survey(const compile_options *o)
{
    target_options asked = job_target_options(o, &(output_plan){0}, &o->code.target.arches);
    clp_buf out = {0};
    /* The portable target is the last in the table, and is shown first. */
    for (size_t i = TARGET_COUNT; i > 0; i--) {
        const target *t = TARGETS[i - 1];
        FOR_FORMS (form, t->forms)
            put_form(t, &asked, form, &out);
    }
    return print_and_free(&out);
}
