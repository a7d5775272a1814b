#include "cache/key.h"

#include "base/hash.h"
#include "base/strings.h"
#include "device/drivers.h"
#include "os/os.h"
#include "source/build_options.h"

#include <string.h>

void clp_key_add(clp_buf *text, const char *name, clp_span bytes)
{
    clp_buf_printf(text, "%s %s\n", name, clp_digest_of(bytes).hex);
}

static void add_list(clp_buf *text, const char *name, clp_list *list)
{
    text->failed |= list->failed;
    for (size_t i = 0; i < list->count; i++)
        clp_buf_printf(text, "%s %zu %s\n", name, strlen(list->items[i]), list->items[i]);
    clp_list_free(list);
}

void clp_key_add_options(clp_buf *text, const clp_list *options)
{
    clp_list sorted = {0}, ordered = {0};
    for (size_t i = 0; i < options->count; i++) {
        const char *option = options->items[i];
        const clp_build_option *row = clp_option_find(option);
        if (row->role == CLP_SETS_MACRO || (row->passed_with && !row->value)) {
            if (clp_option_is_final(options, i))
                clp_list_add(&sorted, option);
        } else if (row->role != CLP_NAMES_FOLDER) {
            clp_list_add(&ordered, option);
        }
    }
    clp_list_sort(&sorted);
    add_list(text, "option", &sorted);
    add_list(text, "option", &ordered);
}

static bool is_listed(const char *variable, const char *const *prefixes)
{
    for (size_t i = 0; i < CLP_MOST_VARIABLES && prefixes[i]; i++)
        if (*variable == *prefixes[i] && clp_starts_with(variable, prefixes[i]))
            return true;
    return false;
}

/* Every driver's variables count, since one driver may be built on another. */
static bool may_change_code(const char *variable)
{
    for (const clp_driver *d = CLP_DRIVERS; d < CLP_DRIVERS + CLP_DRIVER_COUNT; d++)
        if (is_listed(variable, d->variables) && !is_listed(variable, d->harmless_variables))
            return true;
    return false;
}

bool clp_key_add_environment(clp_buf *text, clp_buf *reason)
{
    clp_list found = {0};
    bool is_covered = true;
    for (char *const *each = clp_os_environment(); is_covered && *each; each++) {
        if (!may_change_code(*each))
            continue;
        clp_list_add(&found, *each);
        if (strstr(*each, "=-I") || strstr(*each, " -I") || strstr(*each, "=-i") ||
            strstr(*each, " -i"))
            is_covered = clp_fail(reason, "%s names files", *each);
    }
    clp_list_sort(&found);
    add_list(text, "variable", &found);
    return is_covered;
}

/* The search that flattening does is not the driver's when a variable extends that. */
static bool has_other_include_path(clp_span flat)
{
    return (clp_os_env("CPATH") || clp_os_env("C_INCLUDE_PATH")) && clp_span_find(flat, "include");
}

bool clp_key_covers_source(clp_span flat, const clp_list *options, clp_buf *reason)
{
    static const char *const clocks[] = {"__DATE__", "__TIME__", "__TIMESTAMP__"};
    for (size_t i = 0; i < CLP_COUNT(clocks); i++) {
        bool is_used = clp_span_find(flat, clocks[i]) != NULL;
        for (size_t k = 0; k < options->count; k++)
            is_used |= strstr(options->items[k], clocks[i]) != NULL;
        if (is_used)
            return clp_fail(reason, "it uses %s", clocks[i]);
    }
    for (size_t i = 0; i < options->count; i++)
        if (clp_option_find(options->items[i])->may_read_files)
            return clp_fail(reason, "the option %s may read files", options->items[i]);
    return !has_other_include_path(flat) || clp_fail(reason, "CPATH or C_INCLUDE_PATH is set");
}
