#include "load/choose.h"

#include "load/explain.h"
#include "load/pick.h"

static bool would_lead(const clp_verdict *verdict, const clp_verdict *leader)
{
    return !leader->image || clp_verdict_beats(verdict, leader);
}

static clp_verdict judge(const clp_terms *terms, const clp_image *image)
{
    clp_buf ignored = {0}; /* explain.c finds the reasons again, if they are wanted */
    clp_verdict verdict = clp_verdict_on(terms, image, &ignored);
    clp_buf_free(&ignored);
    return verdict;
}

static void consider(clp_choice *choice, const clp_terms *terms, const clp_image *image,
                     clp_verdict *best)
{
    clp_verdict verdict = judge(terms, image);
    /* Some forms are judged by their bytes too, which are read only for an image that could win. */
    bool lacks_bytes = CLP_FORMS[image->form]->is_read_by && !image->data.data;
    if (lacks_bytes && verdict.fit.is_usable && would_lead(&verdict, best)) {
        if (!clp_load_fetch(choice->load, image))
            return;
        verdict = judge(terms, image);
    }
    if (verdict.obstacle == CLP_WRONG_MACROS)
        choice->has_skipped = true;
    else if (!verdict.obstacle && would_lead(&verdict, best))
        *best = verdict;
}

/* The best image of this form, or NULL. Unless `like` is NULL, it has the options of that image. */
static const clp_image *best_of(clp_choice *choice, const clp_terms *terms, clp_form form,
                                const clp_image *like)
{
    const clp_load *load = choice->load;
    if (!clp_device_takes(terms->devices, form))
        return NULL;
    clp_verdict best = {0};
    size_t suspect = 0;
    for (size_t i = 0; i < load->bundle.count; i++) {
        const clp_image *image = &load->bundle.images[i];
        if (image->form != form || (like && !clp_equal(image->options, like->options)))
            continue;
        if (clp_fit_is_possible(load, image, &suspect) &&
            !clp_verdict_rules_out_variant(terms, image))
            consider(choice, terms, image, &best);
    }
    return best.image;
}

/* The later rounds would only repeat the first one's notes. */
static void note_refusal(const clp_choice *choice, const clp_terms *terms, clp_form form,
                         const clp_image *like)
{
    if (choice->allowed_fit != CLP_MACROS_MATCH || choice->load->is_damaged)
        return;
    if (like)
        clp_load_note(choice->load, "%s: %s has no image of the variant that the first device gets",
                      CLP_FORMS[form]->title, clp_buf_str(&terms->devices->name));
    clp_explain_form(choice->load, terms, form);
}

/* A program is made from one text or one IL for all its devices, but from a binary for each. It has
 * one set of options, so the binaries must all be of one variant. */
static bool choose_in_form(clp_choice *choice, clp_form form)
{
    clp_load *load = choice->load;
    bool is_shared = CLP_FORMS[form]->handover != CLP_AS_BINARY;
    const clp_image *first = NULL;
    for (size_t i = 0; i < load->device_count; i++) {
        clp_terms terms = {.load = load,
                           .devices = &load->devices[i],
                           .device_count = is_shared ? load->device_count : 1,
                           .allowed_fit = choice->allowed_fit,
                           .variant = choice->variant.image};
        choice->images[i] = first && is_shared ? first : best_of(choice, &terms, form, first);
        if (!choice->images[i]) {
            note_refusal(choice, &terms, form, first);
            return false;
        }
        first = choice->images[0];
    }
    return true;
}

static void start_round(clp_choice *choice, clp_macro_fit allowed_fit)
{
    choice->allowed_fit = allowed_fit;
    choice->rank = 0;
    choice->variant = clp_pick_variant(choice->load, NULL);
    choice->has_started = true;
}

static bool move_to_next_variant(clp_choice *choice)
{
    if (!choice->variant.image)
        return false;
    clp_verdict next = clp_pick_variant(choice->load, &choice->variant);
    if (!next.image)
        return false;
    choice->variant = next;
    choice->rank = 0;
    return true;
}

bool clp_choice_next(clp_choice *choice)
{
    if (!choice->has_started)
        start_round(choice, CLP_MACROS_MATCH);
    clp_form_set forms = choice->load->bundle.forms;
    if (choice->allowed_fit != CLP_MACROS_MATCH)
        forms &= ~CLP_FORM_BIT(CLP_SOURCE);
    while (!choice->load->is_damaged) {
        clp_form form = clp_form_after(forms, choice->rank);
        if (form != CLP_NO_FORM) {
            choice->rank = CLP_FORMS[form]->rank;
            if (choose_in_form(choice, form))
                return true;
        } else if (!move_to_next_variant(choice)) {
            if (choice->allowed_fit != CLP_MACROS_UNKNOWN)
                break;
            start_round(choice, CLP_MACROS_DIFFER);
        }
    }
    return false;
}

/* The layer always has the application's source to fall back on. */
bool clp_choice_relax(clp_choice *choice)
{
    CLP_ASSERT(choice->allowed_fit == CLP_MACROS_MATCH);
    start_round(choice, CLP_MACROS_UNKNOWN);
    return choice->has_skipped && !choice->load->has_chosen_bundle;
}
