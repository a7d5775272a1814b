#include "common/rivals.h"

#include "source/build_options.h"

#include <stdlib.h>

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

/* Which builtins the code calls is the optimiser's choice, and tells no devices apart that the
 * author had in mind. */
static void add_needs(const clp_image *image, clp_list *words)
{
    clp_list needs = {0};
    clp_list_split(&needs, image->needs, " ");
    clp_list_sort(&needs);
    for (size_t i = 0; i < needs.count; i++)
        if (!clp_starts_with(needs.items[i], "builtin"))
            clp_list_add(words, needs.items[i]);
    clp_list_free(&needs);
}

size_t rivals_meet(rival_table *table, const clp_bundle *bundle, size_t index)
{
    const clp_image *image = &bundle->images[index];
    const char *const records[] = {CLP_FORMS[image->form]->name, image->meant_for, image->target,
                                   image->tested, image->asked};
    clp_list words = {0};
    clp_buf key = {0};
    for (size_t i = 0; i < CLP_COUNT(records); i++)
        clp_list_add(&words, records[i]);
    add_options(image, &words);
    add_needs(image, &words);
    clp_join_words(&words, &key);
    size_t known = table->loads.keys.count;
    size_t number = clp_index_add(&table->loads, key.data);
    if (number == known) {
        clp_reserve(&table->firsts, &table->capacity, known + 1, sizeof *table->firsts);
        table->firsts[number] = index;
    }
    clp_list_free(&words);
    clp_buf_free(&key);
    return table->firsts[number];
}

void rivals_describe_load(const clp_image *image, clp_buf *out)
{
    clp_buf_printf(out, "%s for the same devices and the options '%s'",
                   CLP_FORMS[image->form]->title, image->options);
}

void rivals_free(rival_table *table)
{
    clp_index_free(&table->loads);
    free(table->firsts);
    *table = (rival_table){0};
}
