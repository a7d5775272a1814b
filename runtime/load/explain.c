#include "load/explain.h"

#include <stdlib.h>

enum { MOST_REASONS = 3 }; /* for one form in a load's message */

static int by_nearness(const void *first, const void *second)
{
    const clp_verdict *a = &((const clp_refusal *)first)->verdict;
    const clp_verdict *b = &((const clp_refusal *)second)->verdict;
    if (a->obstacle != b->obstacle)
        return a->obstacle < b->obstacle ? -1 : 1;
    if (a->fit.differences != b->fit.differences)
        return a->fit.differences < b->fit.differences ? -1 : 1;
    if (a->fit.gap != b->fit.gap)
        return a->fit.gap < b->fit.gap ? -1 : 1;
    if (a->image != b->image)
        return a->image < b->image ? -1 : 1;
    return 0;
}

/* For an image that could serve, as far as its own verdict goes. */
static void explain_defeat(const clp_terms *terms, const clp_verdict *winner, clp_refusal *refusal)
{
    const char *why = winner->image ? clp_verdict_beats(winner, &refusal->verdict) : NULL;
    if (why)
        clp_buf_printf(&refusal->reason, "image %zu %s",
                       (size_t)(winner->image - terms->load->bundle.images), why);
    else
        clp_buf_puts(&refusal->reason, "the options pick a variant with other macros");
}

clp_refusals clp_refusals_of(const clp_terms *terms, clp_form form, const clp_image *chosen)
{
    const clp_bundle *bundle = &terms->load->bundle;
    clp_refusals all = {0};
    clp_verdict winner = {0};
    clp_buf ignored = {0};
    if (chosen)
        winner = clp_verdict_on(terms, chosen, &ignored);
    clp_buf_free(&ignored);
    for (size_t i = 0; i < bundle->count; i++) {
        const clp_image *image = &bundle->images[i];
        if (image->form != form || image == chosen)
            continue;
        if (!clp_reserve(&all.items, &all.capacity, all.count + 1, sizeof *all.items))
            break;
        clp_refusal *refusal = &all.items[all.count++];
        refusal->verdict = clp_verdict_on(terms, image, &refusal->reason);
        if (!refusal->verdict.obstacle)
            explain_defeat(terms, &winner, refusal);
    }
    if (all.count)
        qsort(all.items, all.count, sizeof *all.items, by_nearness);
    return all;
}

void clp_refusals_free(clp_refusals *refusals)
{
    for (size_t i = 0; i < refusals->count; i++)
        clp_buf_free(&refusals->items[i].reason);
    free(refusals->items);
    *refusals = (clp_refusals){0};
}

/* A load starts with CL_INVALID_BINARY. Where the options have ruled an image out, that says more,
 * though less than any error that the driver gave. */
static void assign_blame(clp_load *load, clp_obstacle obstacle)
{
    if (obstacle == CLP_WRONG_OPTIONS && load->error == CL_INVALID_BINARY)
        load->error = CL_INVALID_BUILD_OPTIONS;
}

/* The images of a form that a device does not load all have one reason, so the first serves. */
static void explain_unloaded_form(clp_load *load, const clp_terms *terms, clp_form form)
{
    const clp_image *image = load->bundle.images;
    while (image->form != form)
        image++;
    clp_buf reason = {0};
    assign_blame(load, clp_verdict_on(terms, image, &reason).obstacle);
    clp_load_note(load, "%s: %s", CLP_FORMS[form]->title, clp_buf_str(&reason));
    clp_buf_free(&reason);
}

void clp_explain_form(clp_load *load, const clp_terms *terms, clp_form form)
{
    CLP_ASSERT(load->bundle.forms & CLP_FORM_BIT(form));
    if (!clp_device_takes(terms->devices, form)) {
        explain_unloaded_form(load, terms, form);
        return;
    }
    const char *title = CLP_FORMS[form]->title;
    clp_refusals all = clp_refusals_of(terms, form, NULL);
    clp_list told = {0};
    size_t untold = 0;
    for (size_t i = 0; i < all.count; i++) {
        const char *reason = clp_buf_str(&all.items[i].reason);
        assign_blame(load, all.items[i].verdict.obstacle);
        if (!all.items[i].verdict.obstacle || clp_list_has(&told, reason))
            continue;
        if (told.count < MOST_REASONS) {
            clp_list_add(&told, reason);
            clp_load_note(load, "%s: %s", title, reason);
        } else {
            untold++;
        }
    }
    if (untold)
        clp_load_note(load, "%s: and %zu more, of which none is nearer", title, untold);
    clp_list_free(&told);
    clp_refusals_free(&all);
}
