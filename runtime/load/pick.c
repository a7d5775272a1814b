#include "load/pick.h"

#include "load/variants.h"

/* Whether the challenger's variant is the better one. Of equals, the earlier stays. */
static bool is_better(const clp_verdict *challenger, const clp_verdict *leader)
{
    if (challenger->fit.is_exact != leader->fit.is_exact)
        return challenger->fit.is_exact;
    if (challenger->aim != leader->aim)
        return challenger->aim < leader->aim;
    /* Among builds for other devices, one that took this driver's side of each #if is closer. */
    bool are_for_different_others =
        leader->aim == CLP_FOR_OTHERS &&
        !clp_equal(challenger->image->meant_for, leader->image->meant_for);
    if (are_for_different_others && challenger->obstacle != leader->obstacle)
        return challenger->obstacle < leader->obstacle;
    return clp_variants_count_macros(challenger->image) < clp_variants_count_macros(leader->image);
}

/* Judging takes long, so it is spared where even a perfect verdict would not win. */
static bool could_be_better(const clp_load *load, const clp_image *image, const clp_verdict *leader)
{
    clp_verdict perfect = {
        .image = image, .fit.is_exact = true, .aim = clp_device_aim(load->devices, image)};
    return !leader->image || is_better(&perfect, leader);
}

static bool is_next_in_line(const clp_verdict *verdict, const clp_verdict *after)
{
    return verdict->aim > after->aim && verdict->aim != CLP_FOR_OTHERS &&
           !clp_variants_have_same_macros(verdict->image, after->image);
}

/* Each device may have a binary of its own, so only the first device must accept that. */
static clp_verdict judge(const clp_load *load, const clp_image *image)
{
    bool is_shared = CLP_FORMS[image->form]->handover != CLP_AS_BINARY;
    clp_terms terms = {.load = load,
                       .devices = load->devices,
                       .device_count = is_shared ? load->device_count : 1,
                       .allowed_fit = CLP_MACROS_MATCH};
    clp_buf ignored = {0};
    clp_verdict verdict = clp_verdict_on(&terms, image, &ignored);
    clp_buf_free(&ignored);
    return verdict;
}

clp_verdict clp_pick_variant(const clp_load *load, const clp_verdict *after)
{
    clp_verdict leader = {0};
    if (load->has_chosen_bundle || clp_fit_names_macros(load))
        return leader;
    for (size_t i = 0; i < load->bundle.count; i++) {
        const clp_image *image = &load->bundle.images[i];
        if (!clp_device_takes(load->devices, image->form) || !could_be_better(load, image, &leader))
            continue;
        clp_verdict verdict = judge(load, image);
        if (verdict.obstacle > CLP_WRONG_MACROS || (after && !is_next_in_line(&verdict, after)))
            continue;
        if (!leader.image || is_better(&verdict, &leader))
            leader = verdict;
    }
    return leader;
}
