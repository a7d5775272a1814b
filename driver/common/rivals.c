#include "common/rivals.h"

#include "format/signature.h"
#include "source/build_options.h"
#include "source/macro_names.h"

/* Adds the options in force, in an order that does not depend on how they were typed. */
static void add_options(const clp_image *image, clp_list *words)
{
    clp_list all = {0}, in_force = {0};
    clp_buf ignored = {0}; /* the loader says what is wrong with an image's options */
    clp_options_parse(image->options, &all, &ignored);
    clp_options_final(&all, &in_force);
    clp_list_sort(&in_force);
    clp_list_extend(words, &in_force);
    clp_list_free(&all);
    clp_list_free(&in_force);
    clp_buf_free(&ignored);
}

/* What the code happens to use follows from the optimiser and from --kernel, and tells no devices
 * apart that the author had in mind. */
static bool is_incidental(const char *need)
{
    return clp_starts_with(need, "builtin") || clp_is_extension_name(clp_span_of(need)) ||
           clp_has_word("constructors images same-options", need);
}

static void add_needs(const clp_image *image, clp_list *words)
{
    clp_list needs = {0};
    clp_list_split(&needs, image->needs, " ");
    clp_list_sort(&needs);
    for (size_t i = 0; i < needs.count; i++)
        if (!is_incidental(needs.items[i]))
            clp_list_add(words, needs.items[i]);
    clp_list_free(&needs);
}

/* A vendor's own form has its GPU among its needs, whichever others its variant named. */
static void add_aims(const clp_image *image, clp_list *words)
{
    const clp_arches *arches = CLP_FORMS[image->form]->arches;
    clp_list lines = {0};
    clp_list_split(&lines, image->meant_for, "\n");
    for (size_t i = 0; i < lines.count; i++)
        if (!arches || !clp_default_forms(lines.items[i]))
            clp_list_add(words, lines.items[i]);
    clp_list_free(&lines);
}

size_t rivals_meet(clp_firsts *met, const clp_bundle *bundle, size_t index)
{
    const clp_image *image = &bundle->images[index];
    const char *const records[] = {CLP_FORMS[image->form]->name, image->target, image->tested,
                                   image->asked};
    clp_list words = {0};
    clp_buf key = {0};
    for (size_t i = 0; i < CLP_COUNT(records); i++)
        clp_list_add(&words, records[i]);
    add_aims(image, &words);
    add_options(image, &words);
    add_needs(image, &words);
    clp_join_words(&words, &key);
    size_t first = clp_first_with(met, key.data, index);
    clp_list_free(&words);
    clp_buf_free(&key);
    return first;
}

static bool divide_alike(const clp_image *image, const clp_image *other)
{
    clp_signatures own, others;
    clp_signatures_read(image->kernels, &own);
    clp_signatures_read(other->kernels, &others);
    bool are_alike = true;
    for (size_t i = 0; i < own.count; i++) {
        const clp_kernel *same = clp_signatures_find(&others, own.kernels[i].name);
        are_alike &= !same || clp_equal(same->coarsening, own.kernels[i].coarsening);
    }
    clp_signatures_free(&own);
    clp_signatures_free(&others);
    return are_alike;
}

static bool have_same_options(const clp_image *image, const clp_image *other)
{
    clp_list own = {0}, others = {0};
    add_options(image, &own);
    add_options(other, &others);
    bool are_same = own.count == others.count;
    for (size_t i = 0; are_same && i < own.count; i++)
        are_same = clp_equal(own.items[i], others.items[i]);
    clp_list_free(&own);
    clp_list_free(&others);
    return are_same;
}

size_t rivals_in_coarsening(const clp_bundle *bundle, size_t index)
{
    const clp_image *image = &bundle->images[index];
    if (!clp_has_word(image->needs, CLP_DIVIDED_NEED))
        return index;
    for (size_t i = 0; i < bundle->count; i++) {
        const clp_image *other = &bundle->images[i];
        bool is_alike = other->form != CLP_SOURCE && divide_alike(image, other);
        if (!is_alike && have_same_options(image, other))
            return i;
    }
    return index;
}

void rivals_describe_load(const clp_image *image, clp_buf *out)
{
    clp_buf_printf(out, "%s for the same devices and the options '%s'",
                   CLP_FORMS[image->form]->title, image->options);
}
