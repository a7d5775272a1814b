#include "load/choose.h"

#include "load/explain.h"
#include "load/variants.h"

/* The best images of one form so far. Each is all zeros until there is one. */
typedef struct {
    clp_verdict serving;
    clp_verdict by_options; /* whatever macros it tested */
} leaders;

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
                     leaders *best)
{
    clp_verdict verdict = judge(terms, image);
    /* Some forms are judged by their bytes too, which are read only for an image that could win. */
    bool lacks_bytes = CLP_FORMS[image->form]->is_read_by && !image->data.data;
    if (lacks_bytes && verdict.fit.is_usable && would_lead(&verdict, &best->serving)) {
        if (!clp_load_fetch(choice->load, image))
            return;
        verdict = judge(terms, image);
    }
    if (verdict.obstacle > CLP_WRONG_MACROS)
        return;
    if (would_lead(&verdict, &best->by_options))
        best->by_options = verdict;
    if (verdict.obstacle)
        choice->has_skipped = true;
    else if (would_lead(&verdict, &best->serving))
        best->serving = verdict;
}

/* The options alone pick the variant, so none with other -D or -U options may stand in for one
 * whose tested macros do not fit. An image for another device has no such claim, except among the
 * images for that same device. The layer's bundles have no variants. */
static bool would_stand_in(const clp_load *load, const leaders *best)
{
    const clp_image *serving = best->serving.image, *picked = best->by_options.image;
    CLP_ASSERT(serving && picked);
    if (load->has_chosen_bundle || serving == picked)
        return false;
    if (best->by_options.aim == CLP_FOR_OTHERS && !clp_equal(picked->meant_for, serving->meant_for))
        return false;
    return !clp_variants_have_same_macros(serving, picked);
}

/* The best image of this form, or NULL. Unless `like` is NULL, it has the options of that image. */
static const clp_image *best_of(clp_choice *choice, const clp_terms *terms, clp_form form,
                                const clp_image *like)
{
    const clp_load *load = choice->load;
    if (!clp_device_takes(terms->devices, form))
        return NULL;
    leaders best = {0};
    size_t suspect = 0;
    for (size_t i = 0; i < load->bundle.count; i++) {
        const clp_image *image = &load->bundle.images[i];
        if (image->form != form || (like && !clp_equal(image->options, like->options)))
            continue;
        if (clp_fit_is_possible(load, image, &suspect))
            consider(choice, terms, image, &best);
    }
    if (!best.serving.image || would_stand_in(load, &best))
        return NULL;
    return best.serving.image;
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
                           .allowed_fit = choice->allowed_fit};
        choice->images[i] = first && is_shared ? first : best_of(choice, &terms, form, first);
        if (!choice->images[i]) {
            note_refusal(choice, &terms, form, first);
            return false;
        }
        first = choice->images[0];
    }
    return true;
}

bool clp_choice_next(clp_choice *choice)
{
    clp_form_set forms = choice->load->bundle.forms;
    if (choice->allowed_fit != CLP_MACROS_MATCH)
        forms &= ~CLP_FORM_BIT(CLP_SOURCE);
    while (!choice->load->is_damaged) {
        clp_form form = clp_form_after(forms, choice->rank);
        if (form != CLP_NO_FORM) {
            choice->rank = CLP_FORMS[form]->rank;
            if (choose_in_form(choice, form))
                return true;
        } else if (choice->allowed_fit == CLP_MACROS_UNKNOWN) {
            choice->allowed_fit = CLP_MACROS_DIFFER;
            choice->rank = 0;
        } else {
            break;
        }
    }
    return false;
}

/* The layer always has the application's source to fall back on. */
bool clp_choice_relax(clp_choice *choice)
{
    CLP_ASSERT(choice->allowed_fit == CLP_MACROS_MATCH);
    choice->allowed_fit = CLP_MACROS_UNKNOWN;
    choice->rank = 0;
    return choice->has_skipped && !choice->load->has_chosen_bundle;
}
