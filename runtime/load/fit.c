#include "load/fit.h"

#include "load/variants.h"
#include "source/build_options.h"

#include <stdlib.h>
#include <string.h>

/* An image's options, held against a load's. */
typedef struct {
    clp_list built;   /* the image's options that are in force */
    clp_list common;  /* those that the command gave to every variant */
    clp_list unasked; /* of `built`, those that the load rules out by not giving them */
    clp_list unmet;   /* the load's options that the image does not honour */
} comparison;

/* A macro that the program never mentions counts only if the bundle has source, which can then
 * serve. */
bool clp_fit_names_macros(const clp_load *load)
{
    bool has_source = clp_bundle_has_source(&load->bundle);
    return clp_options_have_macro(has_source ? &load->options : &load->compared);
}

/* Whether the load says how the program is to be compiled, and so rules out the permissions that it
 * does not give. With only macros, or options that shape no code, it takes the program as built. */
static bool states_permissions(const clp_load *load)
{
    if (load->has_chosen_bundle)
        return false;
    for (size_t i = 0; i < load->compared.count; i++) {
        const clp_build_option *row = clp_option_find(load->compared.items[i]);
        if (row->role == CLP_SHAPES_CODE || row->role == CLP_PERMITS || row->binds_device_code)
            return true;
    }
    return false;
}

/* Whether the image has the option only through its language: the program's, or that of an object
 * that was linked into it. */
static bool comes_with_language(const clp_image *image, const comparison *held,
                                const clp_build_option *row)
{
    if (clp_options_imply(&held->built, row))
        return true;
    return row->implied_below && image->form != CLP_SOURCE &&
           !clp_list_has(&held->common, row->name);
}

static void find_unasked(const clp_load *load, const clp_image *image, comparison *held)
{
    clp_list not_given = {0}, added = {0};
    clp_options_subtract(&held->built, &load->compared, &not_given);
    if (clp_fit_names_macros(load))
        clp_options_subtract(&not_given, &held->common, &added);
    for (size_t i = 0; i < added.count; i++)
        if (clp_option_is_macro(added.items[i]))
            clp_list_add(&held->unasked, added.items[i]);
    bool is_stated = states_permissions(load);
    for (size_t i = 0; is_stated && i < not_given.count; i++) {
        const clp_build_option *row = clp_option_find(not_given.items[i]);
        if (row->must_be_given && !clp_options_include(&load->compared, row) &&
            !comes_with_language(image, held, row))
            clp_list_add(&held->unasked, not_given.items[i]);
    }
    held->unasked.failed |= not_given.failed || added.failed;
    clp_list_free(&not_given);
    clp_list_free(&added);
}

/* False, with the message, when the image's options cannot be read. Free the result either way. */
static bool compare(const clp_load *load, const clp_image *image, comparison *held, clp_buf *error)
{
    clp_list all = {0};
    *held = (comparison){0};
    bool ok = clp_options_parse(image->options, &all, error);
    if (ok)
        ok = clp_options_parse(image->common, &held->common, error);
    if (clp_variants_lacks_common(image))
        clp_list_extend(&held->common, &load->shared);
    clp_options_final(&all, &held->built);
    find_unasked(load, image, held);
    clp_options_unmet(&load->compared, &held->built, &held->unmet);
    clp_list_free(&all);
    if (!ok)
        return false;
    if (held->unmet.failed || held->common.failed || held->unasked.failed)
        return clp_fail(error, "out of memory");
    return true;
}

static void free_comparison(comparison *held)
{
    clp_list_free(&held->built);
    clp_list_free(&held->common);
    clp_list_free(&held->unasked);
    clp_list_free(&held->unmet);
}

/* Whether the program looks at a macro that an option sets, such as __FAST_RELAXED_MATH__. In an
 * older bundle, which does not record that, only the source can tell. */
static bool sees_macro(const clp_bundle *bundle, const clp_image *image, const char *name)
{
    if (*image->sees)
        return clp_has_word(image->sees, name);
    for (size_t i = 0; i < bundle->count; i++)
        if (bundle->images[i].form == CLP_SOURCE && clp_span_find(bundle->images[i].data, name))
            return true;
    return false;
}

static bool sets_macro(const clp_list *options, const char *name)
{
    for (size_t i = 0; i < options->count; i++) {
        const char *macros = clp_option_find(options->items[i])->macros;
        if (macros && clp_has_word(macros, name))
            return true;
    }
    return false;
}

/* Whether the option of `row` sets a macro that the program looks at, and that `built` did not
 * set. */
static bool would_change_text(const clp_load *load, const clp_image *image, const clp_list *built,
                              const clp_build_option *row)
{
    clp_list names = {0};
    clp_list_split(&names, row->macros, " ");
    bool would = names.failed;
    for (size_t i = 0; !would && i < names.count; i++)
        would =
            sees_macro(&load->bundle, image, names.items[i]) && !sets_macro(built, names.items[i]);
    clp_list_free(&names);
    return would;
}

bool clp_fit_is_for_driver(const clp_load *load, const clp_build_option *row)
{
    return !row->vendor || clp_equal(row->vendor, load->devices[0].driver->name);
}

static bool tunes_driver(const clp_load *load, const char *option)
{
    const clp_build_option *row = clp_option_find(option);
    return row->vendor && clp_fit_is_for_driver(load, row);
}

/* Whether the option had to be given when this image's code for the device was made. */
static bool is_fixed_in_code(const clp_load *load, const clp_image *image, const char *option)
{
    const clp_form_row *form = CLP_FORMS[image->form];
    if (form->is_drivers_build && load->bundle.is_bare)
        return false; /* a bare binary of the driver's own is the driver's to judge */
    if (clp_option_find(option)->binds_device_code)
        return form->is_device_code;
    return form->is_drivers_build && tunes_driver(load, option);
}

/* The load's first option that suits most images but not this compiled one, or NULL. */
static const char *comes_too_late(const clp_load *load, const clp_image *image,
                                  const clp_list *built)
{
    if (load->has_chosen_bundle)
        return NULL;
    for (size_t i = 0; i < load->compared.count; i++) {
        const char *option = load->compared.items[i];
        const clp_build_option *row = clp_option_find(option);
        if (is_fixed_in_code(load, image, option) && !clp_list_has(built, option))
            return option;
        if (row->macros && would_change_text(load, image, built, row))
            return option;
    }
    return NULL;
}

/* Whether clpipe has a flag that means the same as the option, such as -O3, and compiled the image
 * with it. */
static bool has_own_flag(const clp_image *image, const char *option)
{
    return clp_option_find(option)->use == CLP_IS_OWN_FLAG && clp_has_word(image->flags, option);
}

/* An option for the driver's compiler, such as -cl-nv-maxrregcount, cannot act on assembled code.
 * Gives the first such option if the image should therefore yield to another form, or else NULL. */
static const char *wants_drivers_compiler(const clp_load *load, const clp_image *image,
                                          const clp_list *options)
{
    const clp_form_row *form = CLP_FORMS[image->form];
    bool has_later_form = clp_form_after(load->bundle.forms, form->rank) != CLP_NO_FORM;
    if (form->is_drivers_build || !form->is_for_one_arch || !has_later_form)
        return NULL;
    for (size_t i = 0; i < options->count; i++)
        if (tunes_driver(load, options->items[i]) && !has_own_flag(image, options->items[i]))
            return options->items[i];
    return NULL;
}

/* Appends the first few options of the list. */
static void name_some(const clp_list *options, clp_buf *out)
{
    enum { MOST_NAMED = 4 };
    for (size_t i = 0; i < options->count && i < MOST_NAMED; i++)
        clp_buf_printf(out, "%s%s", i ? " " : "", options->items[i]);
    if (options->count > MOST_NAMED)
        clp_buf_printf(out, " and %zu more", options->count - MOST_NAMED);
}

static bool refuse_unmet(const clp_load *load, const clp_image *image, const clp_list *unmet,
                         clp_buf *reason)
{
    if (load->bundle.is_bare)
        return clp_fail(reason,
                        "it is compiled already, so %s cannot apply; a bundle records its "
                        "options and can hold the source",
                        unmet->items[0]);
    clp_buf_printf(reason, "it was compiled with '%s', not with ", image->options);
    name_some(unmet, reason);
    return false;
}

static bool is_exact(const clp_load *load, const clp_image *image, const comparison *held,
                     clp_buf *reason)
{
    if (held->unmet.count)
        return refuse_unmet(load, image, &held->unmet, reason);
    const char *late = image->form == CLP_SOURCE ? NULL : comes_too_late(load, image, &held->built);
    if (late)
        return refuse_unmet(load, image, CLP_LIST_OF(late), reason);
    if (held->unasked.count) {
        clp_buf_puts(reason, "it was compiled with ");
        name_some(&held->unasked, reason);
        return clp_fail(reason, ", which the load does not give");
    }
    const char *for_driver = wants_drivers_compiler(load, image, &load->compared);
    if (!for_driver)
        for_driver = wants_drivers_compiler(load, image, &held->built);
    if (for_driver)
        return clp_fail(reason, "%s is for the driver's own compiler", for_driver);
    return true;
}

bool clp_fit_takes_other_options(const clp_image *image)
{
    return image->form == CLP_SOURCE && !clp_has_word(image->needs, "same-options");
}

static size_t count_given(const clp_load *load, const clp_list *built)
{
    clp_list others = {0};
    clp_options_subtract(built, &load->compared, &others);
    size_t count = built->count - others.count;
    for (size_t i = 0; i < others.count; i++) {
        const clp_build_option *row = clp_option_find(others.items[i]);
        if (row->implied_by && clp_options_include(&load->compared, row))
            count++;
    }
    clp_list_free(&others);
    return count;
}

/* The number that a -D gives its macro, or 0. */
static double value_of(const char *option)
{
    const char *equals = strchr(option, '=');
    return equals ? (double)strtoll(equals + 1, NULL, 0) : 0;
}

/* An unmet -DN=3 and an unasked -DN=4 are one difference, with a gap of 1. */
static void measure_distance(const comparison *held, clp_fit *fit)
{
    fit->differences = held->unmet.count;
    for (size_t i = 0; i < held->unasked.count; i++) {
        const char *own = held->unasked.items[i], *wanted = NULL;
        if (clp_option_is_macro(own))
            wanted = clp_options_find_macro(&held->unmet, clp_option_macro(own));
        if (!wanted) {
            fit->differences++;
            continue;
        }
        double gap = value_of(wanted) - value_of(own);
        fit->gap += gap < 0 ? -gap : gap;
    }
}

clp_fit clp_fit_of(const clp_load *load, const clp_image *image, clp_buf *reason)
{
    comparison held;
    clp_fit fit = {0};
    if (compare(load, image, &held, reason)) {
        fit.is_exact = is_exact(load, image, &held, reason);
        fit.is_usable = fit.is_exact || clp_fit_takes_other_options(image);
        fit.given = count_given(load, &held.built);
        fit.extra = held.built.count - fit.given;
        measure_distance(&held, &fit);
    }
    free_comparison(&held);
    return fit;
}

bool clp_fit_is_possible(const clp_load *load, const clp_image *image, size_t *suspect)
{
    if (clp_fit_takes_other_options(image))
        return true;
    for (size_t i = 0; i < load->compared.count; i++) {
        size_t at = (*suspect + i) % load->compared.count;
        const char *option = load->compared.items[at];
        if (clp_starts_with(option, "-D") && !clp_options_may_define(image->options, option)) {
            *suspect = at;
            return false;
        }
    }
    return true;
}

void clp_fit_options(const clp_load *load, const clp_image *image, clp_list *out)
{
    comparison held;
    clp_list base = {0}, kept = {0}, all = {0};
    clp_buf ignored = {0}; /* clp_fit_of has read them */
    out->failed |= !compare(load, image, &held, &ignored);
    /* Source that a load's macros override is no variant's any more. */
    bool drops_variant = image->form == CLP_SOURCE && clp_fit_names_macros(load) &&
                         !is_exact(load, image, &held, &ignored);
    clp_options_final(drops_variant ? &held.common : &held.built, &base);
    clp_options_subtract(&base, &held.unasked, &kept);
    clp_options_merge(&kept, &load->options, &all);
    clp_options_final(&all, out);
    clp_list_free(&base);
    clp_list_free(&kept);
    clp_list_free(&all);
    clp_buf_free(&ignored);
    free_comparison(&held);
}
