#include "load/fit.h"

#include "source/build_options.h"
#include "source/macro_names.h"

/* An image's options, held against a load's. */
typedef struct {
    clp_list built;   /* those in force */
    clp_list common;  /* those that the command gave to every variant */
    clp_list unasked; /* of `built`, those that the load rules out by not giving them */
} comparison;

/* An extension's macro also acts through the compiler's own header. */
static bool may_name(const clp_bundle *bundle, clp_span macro)
{
    for (size_t i = 0; i < bundle->count; i++)
        if (clp_names_have(clp_span_of(bundle->images[i].names), macro))
            return true;
    return clp_is_extension_name(macro);
}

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

/* A bundle from before `common` was recorded: what all of its images share. */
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

/* A load that names macros wants none of those that a variant adds. A macro that the program never
 * mentions counts only if the bundle has source, which can then serve. */
static bool names_macros(const clp_load *load)
{
    const clp_list *options =
        clp_bundle_has_source(&load->bundle) ? &load->options : &load->compared;
    for (size_t i = 0; i < options->count; i++)
        if (clp_option_is_macro(options->items[i]))
            return true;
    return false;
}

/* A load that gives only macros, or options that shape no code, takes the program as it was built.
 */
static bool states_permissions(const clp_load *load)
{
    for (size_t i = 0; !load->has_chosen_bundle && i < load->compared.count; i++) {
        const clp_build_option *row = clp_option_find(load->compared.items[i]);
        if (row->role == CLP_SHAPES_CODE || row->role == CLP_PERMITS || row->binds_device_code)
            return true;
    }
    return false;
}

static bool implies(const clp_list *options, const clp_build_option *row)
{
    for (size_t i = 0; row->implied_by && i < options->count; i++)
        if (clp_has_word(row->implied_by, options->items[i]))
            return true;
    return false;
}

/* Whether it holds through the language: the program's, or that of an object linked into it. */
static bool comes_with_language(const comparison *c, const clp_build_option *row)
{
    return row->implied_below &&
           (clp_options_imply(&c->built, row) || !clp_list_has(&c->common, row->name));
}

static void find_unasked(const clp_load *load, comparison *c)
{
    clp_list not_given = {0}, added = {0};
    clp_options_subtract(&c->built, &load->compared, &not_given);
    if (names_macros(load))
        clp_options_subtract(&not_given, &c->common, &added);
    for (size_t i = 0; i < added.count; i++)
        if (clp_option_is_macro(added.items[i]))
            clp_list_add(&c->unasked, added.items[i]);
    bool is_stated = states_permissions(load);
    for (size_t i = 0; is_stated && i < not_given.count; i++) {
        const clp_build_option *row = clp_option_find(not_given.items[i]);
        if (row->must_be_given && !implies(&load->compared, row) && !comes_with_language(c, row))
            clp_list_add(&c->unasked, not_given.items[i]);
    }
    c->unasked.failed |= not_given.failed || added.failed;
    clp_list_free(&not_given);
    clp_list_free(&added);
}

static bool compare(const clp_load *load, const clp_image *image, comparison *c, clp_buf *error)
{
    clp_list all = {0};
    *c = (comparison){0};
    bool ok = clp_options_parse(image->options, &all, error) &&
              clp_options_parse(*image->common ? image->common : image->options, &c->common, error);
    if (ok && !*image->common)
        keep_shared(&load->bundle, &c->common, error);
    clp_options_final(&all, &c->built);
    find_unasked(load, c);
    clp_list_free(&all);
    return ok &&
           (!(load->compared.failed || c->built.failed || c->common.failed || c->unasked.failed) ||
            clp_fail(error, "out of memory"));
}

static void free_comparison(comparison *c)
{
    clp_list_free(&c->built);
    clp_list_free(&c->common);
    clp_list_free(&c->unasked);
}

/* In a bundle that does not record it, only the source can tell. */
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

/* The first option of the load that most images suit, and this compiled one does not. A bare
 * binary of the driver's own is the driver's to judge. */
static const char *comes_too_late(const clp_load *load, const clp_image *image,
                                  const clp_list *built)
{
    bool is_native = CLP_FORMS[image->form]->is_drivers_build;
    for (size_t i = 0; !load->has_chosen_bundle && i < load->compared.count; i++) {
        const char *option = load->compared.items[i];
        const clp_build_option *row = clp_option_find(option);
        bool is_fixed = row->binds_device_code ? CLP_FORMS[image->form]->is_device_code
                                               : is_native && tunes_driver(load, option);
        if (is_fixed && !(is_native && load->bundle.is_bare) && !clp_list_has(built, option))
            return option;
        if (row->macros && would_change_text(load, image, built, row))
            return option;
    }
    return NULL;
}

/* A vendor's option cannot act on its assembled code, so a form that it can act on goes first. */
static const char *wants_drivers_compiler(const clp_load *load, const clp_image *image,
                                          const clp_list *options)
{
    bool has_other_form = false;
    if (CLP_FORMS[image->form]->is_drivers_build)
        return NULL;
    for (size_t i = 0; CLP_FORMS[image->form]->is_for_one_arch && i < load->bundle.count; i++)
        has_other_form |=
            CLP_FORMS[load->bundle.images[i].form]->rank > CLP_FORMS[image->form]->rank;
    for (size_t i = 0; has_other_form && i < options->count; i++)
        if (tunes_driver(load, options->items[i]))
            return options->items[i];
    return NULL;
}

static bool is_exact(const clp_load *load, const clp_image *image, const comparison *c,
                     clp_buf *reason)
{
    const char *unmet = clp_options_unmet(&load->compared, &c->built);
    if (!unmet && image->form != CLP_SOURCE)
        unmet = comes_too_late(load, image, &c->built);
    if (unmet && load->bundle.is_bare)
        return clp_fail(reason,
                        "it is compiled already, so %s cannot apply; a bundle records its "
                        "options and can hold the source",
                        unmet);
    if (unmet)
        return clp_fail(reason, "it was compiled with '%s', not with %s", image->options, unmet);
    if (c->unasked.count)
        return clp_fail(reason, "it was compiled with %s, which the load does not give",
                        c->unasked.items[0]);
    if ((unmet = wants_drivers_compiler(load, image, &load->compared)) ||
        (unmet = wants_drivers_compiler(load, image, &c->built)))
        return clp_fail(reason, "%s is for the driver's own compiler", unmet);
    return true;
}

/* Source can be built with other options, unless a macro named one of its headers. */
clp_rank clp_fit_rank(const clp_load *load, const clp_image *image, clp_buf *reason)
{
    const clp_rank overridden = CLP_UNUSABLE / 2;
    comparison c;
    clp_rank rank = CLP_UNUSABLE;
    bool is_read = compare(load, image, &c, reason);
    if (is_read && is_exact(load, image, &c, reason))
        rank = c.built.count; /* the variant with the least that was not asked for */
    else if (is_read && image->form == CLP_SOURCE && !clp_has_word(image->needs, "same-options"))
        rank = overridden + c.built.count;
    free_comparison(&c);
    return rank;
}

void clp_fit_options(const clp_load *load, const clp_image *image, clp_list *out)
{
    comparison c;
    clp_list base = {0}, kept = {0}, all = {0};
    clp_buf ignored = {0}; /* clp_fit_rank has read them */
    out->failed |= !compare(load, image, &c, &ignored);
    bool drops_variant = image->form == CLP_SOURCE && names_macros(load);
    clp_options_final(drops_variant ? &c.common : &c.built, &base);
    clp_options_subtract(&base, &c.unasked, &kept);
    clp_options_merge(&kept, &load->options, &all);
    clp_options_final(&all, out);
    clp_list_free(&base);
    clp_list_free(&kept);
    clp_list_free(&all);
    clp_buf_free(&ignored);
    free_comparison(&c);
}
