#include "load/fit.h"

#include "source/build_options.h"
#include "source/macro_names.h"

/* An image's options, held against a load's. */
typedef struct {
    clp_list built;   /* the image's options that are in force */
    clp_list common;  /* those that the command gave to every variant */
    clp_list unasked; /* of `built`, those that the load rules out by not giving them */
} comparison;

/* Whether the macro may act on the program. An extension's macro may even where the program does
 * not name it, through the compiler's own header. */
static bool may_name(const clp_bundle *bundle, clp_span macro)
{
    for (size_t i = 0; i < bundle->count; i++)
        if (clp_names_have(clp_span_of(bundle->images[i].names), macro))
            return true;
    return clp_is_extension_name(macro);
}

/* Adds the options that the image has from its variant, and not from the command. */
static void add_variants_options(const clp_image *image, clp_list *of_variants)
{
    clp_list built = {0}, common = {0};
    clp_buf ignored = {0}; /* clp_fit_rank reads them again, and says what is wrong */
    clp_options_parse(image->options, &built, &ignored);
    clp_options_parse(image->common, &common, &ignored);
    clp_options_subtract(&built, &common, of_variants);
    of_variants->failed |= built.failed || common.failed;
    clp_list_free(&built);
    clp_list_free(&common);
    clp_buf_free(&ignored);
}

/* A macro that a variant was built with picks that variant, whether or not it changed the code. */
void clp_fit_prepare(clp_load *load)
{
    const clp_bundle *bundle = &load->bundle;
    clp_list all = {0}, of_variants = {0};
    for (size_t i = 0; i < bundle->count; i++)
        add_variants_options(&bundle->images[i], &of_variants);
    clp_options_final(&load->options, &all);
    clp_list_free(&load->compared);
    for (size_t i = 0; i < all.count; i++) {
        const char *option = all.items[i];
        if (!clp_option_is_macro(option) || may_name(bundle, clp_option_macro(option)) ||
            clp_options_set_macro(&of_variants, clp_option_macro(option)))
            clp_list_add(&load->compared, option);
    }
    load->compared.failed |= all.failed || of_variants.failed;
    clp_list_free(&all);
    clp_list_free(&of_variants);
}

/* For a bundle from before `common` was recorded: narrows the list to what all images share. */
static void keep_shared(const clp_bundle *bundle, clp_list *common, clp_buf *error)
{
    for (size_t i = 0; i < bundle->count; i++) {
        clp_list other = {0}, own = {0}, shared = {0};
        clp_options_parse(bundle->images[i].options, &other, error);
        clp_options_subtract(common, &other, &own);
        clp_options_subtract(common, &own, &shared);
        clp_list_free(common);
        *common = shared;
        clp_list_free(&other);
        clp_list_free(&own);
    }
}

/* Whether the load gives any macro, and so wants none of those that a variant adds unless it gives
 * them too. A macro that the program never mentions counts only if the bundle has source, which
 * can then serve. */
static bool names_macros(const clp_load *load)
{
    const clp_list *options =
        clp_bundle_has_source(&load->bundle) ? &load->options : &load->compared;
    for (size_t i = 0; i < options->count; i++)
        if (clp_option_is_macro(options->items[i]))
            return true;
    return false;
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

/* Whether one of the options includes that of `row`, as -cl-fast-relaxed-math includes others. */
static bool implies(const clp_list *options, const clp_build_option *row)
{
    for (size_t i = 0; row->implied_by && i < options->count; i++)
        if (clp_has_word(row->implied_by, options->items[i]))
            return true;
    return false;
}

/* Whether the image has the option only through its language: the program's, or that of an object
 * that was linked into it. */
static bool comes_with_language(const comparison *held, const clp_build_option *row)
{
    return row->implied_below &&
           (clp_options_imply(&held->built, row) || !clp_list_has(&held->common, row->name));
}

static void find_unasked(const clp_load *load, comparison *held)
{
    clp_list not_given = {0}, added = {0};
    clp_options_subtract(&held->built, &load->compared, &not_given);
    if (names_macros(load))
        clp_options_subtract(&not_given, &held->common, &added);
    for (size_t i = 0; i < added.count; i++)
        if (clp_option_is_macro(added.items[i]))
            clp_list_add(&held->unasked, added.items[i]);
    bool is_stated = states_permissions(load);
    for (size_t i = 0; is_stated && i < not_given.count; i++) {
        const clp_build_option *row = clp_option_find(not_given.items[i]);
        if (row->must_be_given && !implies(&load->compared, row) && !comes_with_language(held, row))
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
    bool records_common = *image->common != '\0';
    bool ok = clp_options_parse(image->options, &all, error);
    if (ok)
        ok = clp_options_parse(records_common ? image->common : image->options, &held->common,
                               error);
    if (ok && !records_common)
        keep_shared(&load->bundle, &held->common, error);
    clp_options_final(&all, &held->built);
    find_unasked(load, held);
    clp_list_free(&all);
    if (!ok)
        return false;
    if (load->compared.failed || held->built.failed || held->common.failed || held->unasked.failed)
        return clp_fail(error, "out of memory");
    return true;
}

static void free_comparison(comparison *held)
{
    clp_list_free(&held->built);
    clp_list_free(&held->common);
    clp_list_free(&held->unasked);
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

/* Whether the option of `row` sets a macro that the program looks at, and that `built` did not set.
 */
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

static bool has_later_form(const clp_bundle *bundle, const clp_form_row *form)
{
    for (size_t i = 0; i < bundle->count; i++)
        if (CLP_FORMS[bundle->images[i].form]->rank > form->rank)
            return true;
    return false;
}

/* An option for the driver's compiler, such as -cl-nv-maxrregcount, cannot act on assembled code.
 * Gives the first such option if the image should therefore yield to another form, or else NULL. */
static const char *wants_drivers_compiler(const clp_load *load, const clp_image *image,
                                          const clp_list *options)
{
    const clp_form_row *form = CLP_FORMS[image->form];
    if (form->is_drivers_build || !form->is_for_one_arch || !has_later_form(&load->bundle, form))
        return NULL;
    for (size_t i = 0; i < options->count; i++)
        if (tunes_driver(load, options->items[i]))
            return options->items[i];
    return NULL;
}

static bool is_exact(const clp_load *load, const clp_image *image, const comparison *held,
                     clp_buf *reason)
{
    const char *unmet = clp_options_unmet(&load->compared, &held->built);
    if (!unmet && image->form != CLP_SOURCE)
        unmet = comes_too_late(load, image, &held->built);
    if (unmet && load->bundle.is_bare)
        return clp_fail(reason,
                        "it is compiled already, so %s cannot apply; a bundle records its "
                        "options and can hold the source",
                        unmet);
    if (unmet)
        return clp_fail(reason, "it was compiled with '%s', not with %s", image->options, unmet);
    if (held->unasked.count)
        return clp_fail(reason, "it was compiled with %s, which the load does not give",
                        held->unasked.items[0]);
    const char *for_driver = wants_drivers_compiler(load, image, &load->compared);
    if (!for_driver)
        for_driver = wants_drivers_compiler(load, image, &held->built);
    if (for_driver)
        return clp_fail(reason, "%s is for the driver's own compiler", for_driver);
    return true;
}

/* Source can be built with other options, unless a macro named one of its headers. The image then
 * has the need "same-options". */
clp_rank clp_fit_rank(const clp_load *load, const clp_image *image, clp_buf *reason)
{
    const clp_rank overridden = CLP_UNUSABLE / 2; /* worse than any image that fits exactly */
    comparison held;
    clp_rank rank = CLP_UNUSABLE;
    bool is_read = compare(load, image, &held, reason);
    if (is_read && is_exact(load, image, &held, reason))
        rank = held.built.count; /* the variant with the least that was not asked for */
    else if (is_read && image->form == CLP_SOURCE && !clp_has_word(image->needs, "same-options"))
        rank = overridden + held.built.count;
    free_comparison(&held);
    return rank;
}

void clp_fit_options(const clp_load *load, const clp_image *image, clp_list *out)
{
    comparison held;
    clp_list base = {0}, kept = {0}, all = {0};
    clp_buf ignored = {0}; /* clp_fit_rank has read them */
    out->failed |= !compare(load, image, &held, &ignored);
    bool drops_variant = image->form == CLP_SOURCE && names_macros(load);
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
