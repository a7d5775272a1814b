#include "load/verdict.h"

#include "load/late_values.h"
#include "load/variants.h"

/* The advice to compile in another form would mislead where the bundle has such a form already. */
static bool has_form_for(const clp_bundle *bundle, const clp_device *device)
{
    FOR_FORMS (form, bundle->forms)
        if (clp_device_takes(device, form))
            return true;
    return false;
}

static bool devices_accept(const clp_terms *terms, const clp_image *image, clp_buf *reason)
{
    for (size_t i = 0; i < terms->device_count; i++) {
        const clp_device *device = &terms->devices[i];
        if (!clp_device_takes(device, image->form) && has_form_for(&terms->load->bundle, device))
            return clp_fail(reason, "the device does not load %s", CLP_FORMS[image->form]->title);
        if (!clp_device_accepts(device, image, reason))
            return false;
    }
    return true;
}

static bool macros_fit(const clp_terms *terms, const clp_image *image, clp_buf *reason)
{
    bool fits = true;
    for (size_t i = 0; fits && i < terms->device_count; i++) {
        clp_buf name = {0};
        clp_macro_fit fit =
            clp_device_macro_fit(&terms->devices[i], image, &terms->load->options, &name);
        fits = fit <= terms->allowed_fit;
        if (!fits)
            clp_buf_printf(reason, "the program tests %s, %s", clp_buf_str(&name),
                           fit == CLP_MACROS_DIFFER ? "and the device differs in that"
                                                    : "of which no query tells");
        clp_buf_free(&name);
    }
    return fits;
}

static bool is_of_other_variant(const clp_image *image, const clp_image *variant)
{
    return variant && !clp_variants_have_same_macros(image, variant);
}

bool clp_verdict_rules_out_variant(const clp_terms *terms, const clp_image *image)
{
    return !clp_fit_takes_other_options(image) && is_of_other_variant(image, terms->variant);
}

clp_image clp_image_as_built(const clp_image *image, const clp_image *variant)
{
    clp_image built = *image;
    if (is_of_other_variant(image, variant)) {
        built.options = variant->options;
        built.common = variant->common;
    }
    return built;
}

static clp_obstacle find_obstacle(const clp_terms *terms, const clp_image *image, clp_fit *fit,
                                  clp_buf *reason)
{
    const clp_load *load = terms->load;
    if (load->request.spec_constant_count && CLP_FORMS[image->form]->handover != CLP_AS_IL) {
        clp_buf_puts(reason, "only SPIR-V takes specialisation constants");
        return CLP_WRONG_DEVICE;
    }
    if (!clp_late_values_suit(load, image, reason))
        return CLP_WRONG_OPTIONS;
    if (!devices_accept(terms, image, reason))
        return CLP_WRONG_DEVICE;
    if (clp_verdict_rules_out_variant(terms, image)) {
        clp_buf_printf(reason, "a load with no macros gets the variant '%s'",
                       terms->variant->options);
        return CLP_OTHER_VARIANT;
    }
    *fit = clp_fit_of(load, image, reason);
    if (is_of_other_variant(image, terms->variant))
        fit->is_exact = false;
    if (!fit->is_usable)
        return CLP_WRONG_OPTIONS;
    clp_buf_truncate(reason, 0);
    return macros_fit(terms, image, reason) ? CLP_NO_OBSTACLE : CLP_WRONG_MACROS;
}

clp_verdict clp_verdict_on(const clp_terms *terms, const clp_image *image, clp_buf *reason)
{
    clp_verdict verdict = {.image = image};
    verdict.obstacle = find_obstacle(terms, image, &verdict.fit, reason);
    for (size_t i = 0; verdict.fit.is_usable && i < terms->device_count; i++) {
        clp_aim aim = clp_device_aim(&terms->devices[i], image);
        if (aim > verdict.aim)
            verdict.aim = aim;
    }
    return verdict;
}

static unsigned exactness_of(const clp_image *image)
{
    const clp_form_row *form = CLP_FORMS[image->form];
    return form->exactness ? form->exactness(image->needs) : 0;
}

/* Source that is not exact loses its variant's options, so whom the variant was meant for counts
 * only after that. */
const char *clp_verdict_beats(const clp_verdict *winner, const clp_verdict *loser)
{
    static const char *const AIMS[] = {
        [CLP_FOR_DEVICE] = "is meant for this device",
        [CLP_FOR_PLATFORM] = "is meant for this platform",
        [CLP_FOR_ANY] = "is not meant for other devices",
    };
    const clp_fit *a = &winner->fit, *b = &loser->fit;
    CLP_ASSERT(a->is_usable && b->is_usable);
    if (a->is_exact != b->is_exact)
        return a->is_exact ? "has the load's options" : NULL;
    if (winner->aim != loser->aim)
        return winner->aim < loser->aim ? AIMS[winner->aim] : NULL;
    if (a->extra != b->extra)
        return a->extra < b->extra ? "has fewer options that the load does not give" : NULL;
    if (a->given != b->given)
        return a->given > b->given ? "has more of the load's options" : NULL;
    if (exactness_of(winner->image) != exactness_of(loser->image))
        return exactness_of(winner->image) > exactness_of(loser->image) ? "is closer to this GPU"
                                                                        : NULL;
    return winner->image < loser->image ? "fits as well, and comes first" : NULL;
}
