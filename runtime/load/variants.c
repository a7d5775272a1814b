#include "load/variants.h"

#include "source/build_options.h"
#include "source/macro_names.h"

#include <string.h>

/* Adds the options in force. What cannot be read is left for fit.c to complain of. */
static void read_options(const char *text, clp_list *out)
{
    clp_list all = {0};
    clp_buf ignored = {0};
    clp_options_parse(text, &all, &ignored);
    clp_options_final(&all, out);
    clp_list_free(&all);
    clp_buf_free(&ignored);
}

/* Whether the macro may act on the program. An extension's macro may even where the program does
 * not name it, through the compiler's own header. */
static bool may_name(const clp_bundle *bundle, clp_span macro)
{
    for (size_t i = 0; i < bundle->count; i++) {
        const char *names = bundle->images[i].names;
        bool is_searched = i > 0 && names == bundle->images[i - 1].names;
        if (!is_searched && clp_names_have(clp_span_of(names), macro))
            return true;
    }
    return clp_is_extension_name(macro);
}

/* The part of the image's options in which its variant's are. They usually follow the command's. */
static const char *variants_text(const clp_image *image)
{
    const char *rest = clp_after(image->options, image->common);
    return rest && (!*rest || *rest == ' ') ? rest : image->options;
}

/* Whether the image has a -D or a -U of the macro from its variant, and not from the command. */
static bool variant_sets(const clp_image *image, const char *macro)
{
    if (!strstr(variants_text(image), macro))
        return false;
    clp_list built = {0}, common = {0}, own = {0};
    read_options(image->options, &built);
    read_options(image->common, &common);
    clp_options_subtract(&built, &common, &own);
    bool sets = clp_options_set_macro(&own, clp_span_of(macro));
    clp_list_free(&built);
    clp_list_free(&common);
    clp_list_free(&own);
    return sets;
}

/* Appends the variants' texts, so that one search rules out most macros for all images. */
static void join_variants(const clp_bundle *bundle, clp_buf *texts)
{
    for (size_t i = 0; i < bundle->count; i++) {
        clp_buf_puts(texts, variants_text(&bundle->images[i]));
        clp_buf_putc(texts, ' ');
    }
}

/* A macro that a variant was built with picks that variant, whether or not it changed the code.
 * `texts` is filled when it is first needed. */
static bool can_matter(const clp_bundle *bundle, const char *option, clp_buf *texts)
{
    if (!clp_option_is_macro(option) || may_name(bundle, clp_option_macro(option)))
        return true;
    if (!texts->size)
        join_variants(bundle, texts);
    clp_span macro = clp_option_macro(option);
    clp_buf name = {0};
    clp_buf_add(&name, macro.data, macro.size);
    bool may_be_set = strstr(clp_buf_str(texts), clp_buf_str(&name)) != NULL;
    bool is_set = false;
    for (size_t i = 0; may_be_set && !is_set && i < bundle->count; i++)
        is_set = variant_sets(&bundle->images[i], clp_buf_str(&name));
    clp_buf_free(&name);
    return is_set;
}

static void find_shared(const clp_bundle *bundle, clp_list *shared)
{
    read_options(bundle->images[0].options, shared);
    for (size_t i = 1; shared->count && i < bundle->count; i++) {
        clp_list other = {0}, own = {0}, both = {0};
        read_options(bundle->images[i].options, &other);
        clp_options_subtract(shared, &other, &own);
        clp_options_subtract(shared, &own, &both);
        clp_list_free(shared);
        *shared = both;
        clp_list_free(&other);
        clp_list_free(&own);
    }
}

bool clp_variants_lacks_common(const clp_image *image)
{
    return !*image->common && !*image->sees;
}

static bool all_record_common(const clp_bundle *bundle)
{
    for (size_t i = 0; i < bundle->count; i++)
        if (clp_variants_lacks_common(&bundle->images[i]))
            return false;
    return true;
}

/* Where an image lacks the record "sees", fit.c looks at the source. Such an image is old, but may
 * have been copied into a bundle that is read in parts. */
static void fetch_sources_if_needed(clp_load *load)
{
    const clp_bundle *bundle = &load->bundle;
    bool is_needed = false;
    for (size_t i = 0; i < bundle->count; i++)
        is_needed |= !*bundle->images[i].sees;
    for (size_t i = 0; is_needed && i < bundle->count; i++)
        if (bundle->images[i].form == CLP_SOURCE)
            clp_load_fetch(load, &bundle->images[i]);
}

void clp_variants_survey(clp_load *load)
{
    clp_list all = {0};
    clp_buf texts = {0};
    clp_options_final(&load->options, &all);
    clp_list_free(&load->compared);
    clp_list_free(&load->shared);
    for (size_t i = 0; i < all.count; i++)
        if (can_matter(&load->bundle, all.items[i], &texts))
            clp_list_add(&load->compared, all.items[i]);
    load->compared.failed |= all.failed || texts.failed;
    clp_buf_free(&texts);
    clp_list_free(&all);
    if (!all_record_common(&load->bundle))
        find_shared(&load->bundle, &load->shared);
    fetch_sources_if_needed(load);
}

size_t clp_variants_count_macros(const clp_image *image)
{
    size_t count = 0;
    for (const char *at = variants_text(image); *at; at += strcspn(at, " ")) {
        at += strspn(at, " ");
        if (clp_starts_with(at, "-D") || clp_starts_with(at, "-U"))
            count++;
    }
    return count;
}

/* Whether `b` has each macro of `a`. */
static bool has_macros_of(const clp_list *a, const clp_list *b)
{
    clp_list only_in_a = {0};
    clp_options_subtract(a, b, &only_in_a);
    bool has_all = !only_in_a.failed && !clp_options_have_macro(&only_in_a);
    clp_list_free(&only_in_a);
    return has_all;
}

/* Whether a search of the text shows that the image lacks a -D of the other's variant. */
static bool surely_lacks_macro(const clp_image *image, const clp_image *other)
{
    enum { LONGEST_WORD = 63 };
    const char *at = variants_text(other);
    if (strpbrk(at, "\"\\\t"))
        return false;
    for (; *at; at += strspn(at, " ")) {
        char word[LONGEST_WORD + 1] = "";
        size_t size = strcspn(at, " ");
        if (size <= LONGEST_WORD)
            memcpy(word, at, size);
        bool is_definition = clp_starts_with(word, "-D") && strchr(word, '=');
        if (is_definition && !clp_options_may_define(image->options, word))
            return true;
        at += size;
    }
    return false;
}

bool clp_variants_have_same_macros(const clp_image *a, const clp_image *b)
{
    if (clp_equal(a->options, b->options))
        return true;
    if (surely_lacks_macro(a, b) || surely_lacks_macro(b, a))
        return false;
    clp_list of_a = {0}, of_b = {0};
    read_options(a->options, &of_a);
    read_options(b->options, &of_b);
    bool are_same = has_macros_of(&of_a, &of_b) && has_macros_of(&of_b, &of_a);
    clp_list_free(&of_a);
    clp_list_free(&of_b);
    return are_same;
}
