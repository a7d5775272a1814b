#include "cache/key.h"

#include "base/hash.h"
#include "base/strings.h"
#include "device/drivers.h"
#include "os/os.h"
#include "os/paths.h"
#include "source/build_options.h"

#include <stdio.h>
#include <string.h>

void clp_key_add(clp_buf *text, const char *name, clp_span bytes)
{
    clp_buf_printf(text, "%s %s\n", name, clp_digest_of(bytes).hex);
}

/* Adds a line for each item, and frees the list. */
static void add_list(clp_buf *text, const char *name, clp_list *list)
{
    text->failed |= list->failed;
    for (size_t i = 0; i < list->count; i++)
        clp_buf_printf(text, "%s %zu %s\n", name, strlen(list->items[i]), list->items[i]);
    clp_list_free(list);
}

void clp_key_add_options(clp_buf *text, const clp_list *options)
{
    clp_list unordered = {0}, sorted = {0}, ordered = {0};
    for (size_t i = 0; i < options->count; i++) {
        const char *option = options->items[i];
        const clp_build_option *row = clp_option_find(option);
        bool is_standard_switch = row->passed_with && !row->value; /* such as -cl-mad-enable */
        if (row->role == CLP_SETS_MACRO || is_standard_switch)
            clp_list_add(&unordered, option);
        else if (row->role != CLP_NAMES_FOLDER)
            clp_list_add(&ordered, option);
    }
    clp_options_final(&unordered, &sorted);
    clp_list_free(&unordered);
    clp_list_sort(&sorted);
    add_list(text, "option", &sorted);
    add_list(text, "option", &ordered);
}

static bool is_listed(const char *variable, const char *const *prefixes)
{
    for (size_t i = 0; i < CLP_MOST_VARIABLES && prefixes[i]; i++)
        if (clp_os_variable_starts(variable, prefixes[i]))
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

/* Whether NAME=VALUE has an option such as -I or -include. Variables that a row lists as holding
 * build options do not count, since their files are found with the source's headers. */
static bool may_name_files(const char *variable)
{
    char name[64];
    (void)snprintf(name, sizeof name, "%.*s", (int)strcspn(variable, "="), variable);
    for (const clp_driver *d = CLP_DRIVERS; d < CLP_DRIVERS + CLP_DRIVER_COUNT; d++)
        if (d->option_variables && clp_has_word(d->option_variables, name))
            return false;
    return strstr(variable, "=-I") || strstr(variable, " -I") || strstr(variable, "=-i") ||
           strstr(variable, " -i");
}

bool clp_key_add_environment(clp_buf *text, clp_buf *reason)
{
    clp_list found = {0};
    bool is_covered = true;
    for (char *const *each = clp_os_environment(); is_covered && *each; each++) {
        if (!may_change_code(*each))
            continue;
        clp_list_add(&found, *each);
        if (may_name_files(*each))
            is_covered = clp_fail(reason, "%s names files", *each);
    }
    FOR_FORMS (form, CLP_ALL_FORMS) {
        const char *name = CLP_FORMS[form]->off_switch;
        if (name && clp_os_env(name))
            clp_list_addf(&found, "%s=%s", name, clp_os_env(name));
    }
    clp_list_sort(&found);
    add_list(text, "variable", &found);
    return is_covered;
}

bool clp_key_add_file(clp_buf *text, const char *path)
{
    clp_buf bytes = {0};
    int error = clp_os_read_regular(path, CLP_MAX_FILE_SIZE, &bytes, &(clp_file_info){0});
    if (!error)
        clp_key_add(text, clp_path_base(path), clp_buf_span(&bytes));
    text->failed |= bytes.failed;
    clp_buf_free(&bytes);
    return !error;
}

/* Every OpenCL object starts with a pointer to its driver's table of functions. */
static const void *address_in_driver(const clp_device *device)
{
    void **functions = *(void ***)device->platform;
    return functions[0];
}

void clp_key_add_settings(clp_buf *text, const clp_device *device)
{
    const clp_driver *driver = device->driver;
    clp_list names = {0}, paths = {0};
    clp_buf folder = {0};
    clp_list_split(&paths, driver->local_files ? driver->local_files : "", " ");
    clp_list_split(&names, driver->library_files ? driver->library_files : "", " ");
    if (names.count && clp_os_library_folder(address_in_driver(device), &folder) == 0)
        for (size_t i = 0; i < names.count; i++)
            clp_list_addf(&paths, "%s/%s", clp_buf_str(&folder), names.items[i]);
    for (size_t i = 0; i < paths.count; i++)
        clp_key_add_file(text, paths.items[i]);
    text->failed |= names.failed || paths.failed || folder.failed;
    clp_list_free(&names);
    clp_list_free(&paths);
    clp_buf_free(&folder);
}

bool clp_key_covers_headers(const clp_headers *headers, clp_buf *reason)
{
    static const char *const clocks[] = {"__DATE__", "__TIME__", "__TIMESTAMP__"};
    const clp_list *options = headers->options;
    for (size_t i = 0; i < CLP_COUNT(clocks); i++)
        if (clp_headers_mention(headers, clocks[i]))
            return clp_fail(reason, "it uses %s", clocks[i]);
    for (size_t i = 0; i < options->count; i++) {
        if (clp_option_find(options->items[i])->may_read_files)
            return clp_fail(reason, "the option %s may read files", options->items[i]);
        if (strstr(options->items[i], "__has_include"))
            return clp_fail(reason, "it looks for files with %s", options->items[i]);
    }
    if ((clp_os_env("CPATH") || clp_os_env("C_INCLUDE_PATH")) &&
        (headers->count > 1 || headers->has_missing))
        return clp_fail(reason, "CPATH or C_INCLUDE_PATH is set");
    if (headers->has_unknown_name)
        return clp_fail(reason, "it is not certain which file an #include means");
    return true;
}

bool clp_key_all_options(const clp_list *options, const clp_driver *driver, clp_list *all,
                         clp_buf *reason)
{
    clp_list names = {0};
    clp_list_extend(all, options);
    clp_list_split(&names, driver->option_variables ? driver->option_variables : "", " ");
    bool ok = !names.failed;
    if (!ok)
        clp_buf_puts(reason, "out of memory");
    for (size_t i = 0; ok && i < names.count; i++)
        ok = clp_options_parse(clp_os_env(names.items[i]), all, reason);
    clp_list_free(&names);
    return ok;
}

bool clp_key_of_source(clp_span source, const clp_list *options, const clp_driver *driver,
                       clp_source_key *key, clp_buf *reason)
{
    clp_list all = {0};
    clp_headers headers = {.options = &all};
    bool ok = clp_key_all_options(options, driver, &all, reason);
    if (ok)
        ok = clp_headers_find(&headers, NULL, source, reason);
    if (ok)
        ok = clp_key_covers_headers(&headers, reason);
    bool has_headers = headers.count > 1; /* the first file is the source */
    /* In a header, __FILE__ shows how an -I option spelled the folder. */
    if (has_headers && clp_headers_mention(&headers, "__FILE__"))
        clp_list_join(&all, "\n", &headers.identity);
    *key = (clp_source_key){.digest = clp_digest_of(clp_buf_span(&headers.identity)),
                            .has_headers = has_headers,
                            .needs_probe = headers.has_missing,
                            .needs_our_search = headers.is_ambiguous || headers.needed_cleaning};
    if (ok && headers.identity.failed)
        ok = clp_fail(reason, "out of memory");
    clp_headers_free(&headers);
    clp_list_free(&all);
    return ok;
}

bool clp_key_still_holds(clp_span source, const clp_list *options, const clp_driver *driver,
                         const clp_source_key *key)
{
    if (!key->has_headers && !key->needs_probe)
        return true;
    clp_source_key now;
    clp_buf ignored = {0};
    bool has_key = clp_key_of_source(source, options, driver, &now, &ignored);
    clp_buf_free(&ignored);
    return has_key && clp_equal(now.digest.hex, key->digest.hex);
}
