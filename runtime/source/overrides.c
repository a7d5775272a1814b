/* Compares and joins lists of build options, in which a later option overrides an earlier one.
 *
 * Each option has a subject, which is what it sets: the macro of a -D or a -U, the name of an
 * option with choices such as -cl-std=, and otherwise the whole option. The last option on a
 * subject is the one in force. A program may have thousands of options, so the subjects are
 * indexed. */
#include "base/index.h"
#include "source/build_options.h"

#include <stdlib.h>

/* A macro may be spelled like some other option, so each kind of subject has its own index. */
enum { MACROS, OTHERS, KIND_COUNT };

typedef struct {
    unsigned kind;
    clp_span name;
} subject;

/* The options in force in one list, from which it borrows. */
typedef struct {
    clp_index subjects[KIND_COUNT];
    const char **last[KIND_COUNT]; /* by the subject's number */
} in_force;

static subject subject_of(const char *option)
{
    const clp_build_option *row = clp_option_find(option);
    if (row->role == CLP_SETS_MACRO)
        return (subject){MACROS, clp_option_macro(option)};
    return (subject){OTHERS, clp_span_of(row->choices ? row->name : option)};
}

/* False when memory runs out, or did for the list. Free the table either way. */
static bool find_in_force(const clp_list *options, in_force *table)
{
    *table = (in_force){0};
    if (options->failed)
        return false;
    for (unsigned kind = 0; kind < KIND_COUNT; kind++) {
        table->last[kind] = clp_zalloc(options->count, sizeof(const char *));
        if (!table->last[kind])
            return false;
    }
    for (size_t i = 0; i < options->count; i++) {
        subject own = subject_of(options->items[i]);
        size_t number = clp_index_add_span(&table->subjects[own.kind], own.name);
        if (number == CLP_NOT_FOUND)
            return false;
        CLP_ASSERT(number <= i);
        table->last[own.kind][number] = options->items[i];
    }
    return true;
}

static void free_in_force(in_force *table)
{
    for (unsigned kind = 0; kind < KIND_COUNT; kind++) {
        clp_index_free(&table->subjects[kind]);
        free(table->last[kind]);
    }
}

/* The table's option on the same subject as `option`, or NULL. */
static const char *on_subject_of(const in_force *table, const char *option)
{
    subject own = subject_of(option);
    size_t number = clp_index_find_span(&table->subjects[own.kind], own.name);
    return number == CLP_NOT_FOUND ? NULL : table->last[own.kind][number];
}

/* For an item of the table's own list. Pointers are compared, so one of two equal items is last. */
static bool is_overridden(const in_force *table, const char *item)
{
    return on_subject_of(table, item) != item;
}

void clp_options_final(const clp_list *options, clp_list *out)
{
    in_force table;
    bool ok = find_in_force(options, &table);
    out->failed |= !ok;
    for (size_t i = 0; ok && i < options->count; i++)
        if (!is_overridden(&table, options->items[i]))
            clp_list_add(out, options->items[i]);
    free_in_force(&table);
}

void clp_options_subtract(const clp_list *options, const clp_list *others, clp_list *out)
{
    in_force table;
    bool ok = find_in_force(others, &table);
    out->failed |= !ok || options->failed;
    for (size_t i = 0; ok && i < options->count; i++) {
        const char *other = on_subject_of(&table, options->items[i]);
        if (!other || !clp_equal(other, options->items[i]))
            clp_list_add(out, options->items[i]);
    }
    free_in_force(&table);
}

void clp_options_merge(const clp_list *built, const clp_list *wanted, clp_list *out)
{
    in_force table;
    bool ok = find_in_force(wanted, &table);
    out->failed |= !ok || built->failed;
    for (size_t i = 0; ok && i < built->count; i++)
        if (!on_subject_of(&table, built->items[i]))
            clp_list_add(out, built->items[i]);
    clp_list_extend(out, wanted);
    free_in_force(&table);
}

static bool may_be_built_in(const char *macro)
{
    return *macro == '_' || clp_starts_with(macro, "cl_") || clp_starts_with(macro, "CL");
}

static bool is_honoured(const char *option, const in_force *built)
{
    if (!clp_option_shapes_code(option) || clp_option_suits_any_image(option))
        return true;
    const char *as_built = on_subject_of(built, option);
    if (as_built)
        return clp_equal(as_built, option);
    /* A macro that nobody defined is undefined already, unless the compiler has it built in. */
    const char *undefined = clp_after(option, "-U");
    return undefined && !may_be_built_in(undefined);
}

void clp_options_unmet(const clp_list *wanted, const clp_list *built, clp_list *out)
{
    in_force wanted_table, built_table;
    bool has_wanted = find_in_force(wanted, &wanted_table);
    bool has_built = find_in_force(built, &built_table);
    bool ok = has_wanted && has_built;
    out->failed |= !ok;
    for (size_t i = 0; ok && i < wanted->count; i++) {
        const char *option = wanted->items[i];
        if (!is_overridden(&wanted_table, option) && !is_honoured(option, &built_table))
            clp_list_add(out, option);
    }
    free_in_force(&wanted_table);
    free_in_force(&built_table);
}
