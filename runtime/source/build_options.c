#include "source/build_options.h"

#include "base/hash.h"
#include "os/os.h"

#include <stdlib.h>
#include <string.h>

void clp_options_add(clp_list *options, const char *option)
{
    bool is_bare = clp_starts_with(option, "-D") && !strchr(option, '=');
    clp_list_addf(options, "%s%s", option, is_bare ? "=1" : "");
    if (!options->failed && clp_starts_with(option, "-I"))
        for (char *at = options->items[options->count - 1]; *at; at++)
            *at = (char)(clp_os_is_separator(*at) ? '/' : *at);
}

static const char SPACES[] = " \t\r\n";

/* Returns what follows the word, or NULL when a quote is left open. */
static const char *read_option(const char *text, clp_quoting quoting, clp_buf *word)
{
    static const char *const escaped[] = {[CLP_QUOTES_USUAL] = "\" ",
                                          [CLP_QUOTES_FULL_ESCAPES] = "\" \\",
                                          [CLP_QUOTES_NO_ESCAPES] = ""};
    bool in_quotes = false;
    for (; *text && (in_quotes || !strchr(SPACES, *text)); text++) {
        bool is_escape = *text == '\\' && text[1] && strchr(escaped[quoting], text[1]) &&
                         !(clp_os_is_separator('\\') && clp_starts_with(clp_buf_str(word), "-I"));
        in_quotes ^= *text == '"';
        if (*text != '"')
            clp_buf_putc(word, *(text += is_escape));
    }
    return in_quotes && quoting != CLP_QUOTES_FULL_ESCAPES ? NULL : text;
}

/* A macro or a folder may be the next word. */
static bool lacks_value(const char *word)
{
    const clp_build_option *row = clp_option_find(word);
    return (row->role == CLP_SETS_MACRO || row->role == CLP_NAMES_FOLDER) &&
           clp_equal(word, row->name);
}

/* "-x spir" is the one option of two words. */
static void add_word(clp_list *options, const char *word)
{
    if (clp_equal(word, "spir") && options->count &&
        clp_equal(options->items[options->count - 1], "-x")) {
        clp_list_remove(options, options->count - 1);
        word = "-x spir";
    }
    clp_options_add(options, word);
}

bool clp_options_parse(const char *text, clp_list *options, clp_buf *error)
{
    return clp_options_parse_as(CLP_QUOTES_USUAL, text, options, error);
}

bool clp_options_parse_as(clp_quoting quoting, const char *text, clp_list *options, clp_buf *error)
{
    clp_buf word = {0};
    for (text = text ? text : ""; text && *(text += strspn(text, SPACES));) {
        text = read_option(text, quoting, &word);
        if (word.size && !lacks_value(word.data)) {
            add_word(options, word.data);
            clp_buf_truncate(&word, 0);
        }
    }
    bool ok = true;
    if (word.failed || options->failed)
        ok = clp_fail(error, "out of memory");
    else if (!text)
        ok = clp_fail(error, "a quote in the options is not closed");
    else if (word.size)
        ok = clp_fail(error, "the option %s has no value", word.data);
    clp_buf_free(&word);
    return ok;
}

bool clp_option_is_macro(const char *option)
{
    return clp_option_find(option)->role == CLP_SETS_MACRO;
}

clp_span clp_option_macro(const char *option)
{
    return (clp_span){option + 2, strcspn(option + 2, "=(")};
}

bool clp_options_set_macro(const clp_list *options, clp_span name)
{
    for (size_t i = 0; i < options->count; i++)
        if (clp_option_is_macro(options->items[i]) &&
            clp_span_equal(clp_option_macro(options->items[i]), name))
            return true;
    return false;
}

/* What the option sets. Of two with one subject, the later wins. */
static clp_span subject_of(const char *option)
{
    const clp_build_option *row = clp_option_find(option);
    if (row->role == CLP_SETS_MACRO)
        return clp_option_macro(option);
    return clp_span_of(row->choices ? row->name : option);
}

static bool has_subject_of(const char *option, clp_span subject, const char *other)
{
    clp_span own = subject_of(other);
    return own.size == subject.size && memcmp(own.data, subject.data, own.size) == 0 &&
           clp_option_is_macro(option) == clp_option_is_macro(other);
}

/* A hash table of the last option on each subject, since a program may have thousands. */
typedef struct {
    const char **slots;
    size_t size;
} subjects;

static const char **slot_for(subjects table, const char *option)
{
    clp_span subject = subject_of(option);
    size_t at = (size_t)(clp_checksum(subject) % table.size);
    while (table.slots[at] && !has_subject_of(option, subject, table.slots[at]))
        at = (at + 1) % table.size;
    return &table.slots[at];
}

/* Borrows from the list. `slots` is NULL when memory runs out; the caller frees it. */
static subjects index_subjects(const clp_list *options)
{
    subjects table = {.size = 2 * options->count + 1};
    table.slots = options->failed ? NULL : clp_zalloc(table.size, sizeof *table.slots);
    for (size_t i = 0; table.slots && i < options->count; i++)
        *slot_for(table, options->items[i]) = options->items[i];
    return table;
}

void clp_options_final(const clp_list *options, clp_list *out)
{
    subjects last = index_subjects(options);
    out->failed |= !last.slots;
    for (size_t i = 0; last.slots && i < options->count; i++)
        if (*slot_for(last, options->items[i]) == options->items[i])
            clp_list_add(out, options->items[i]);
    free(last.slots);
}

void clp_options_subtract(const clp_list *options, const clp_list *others, clp_list *out)
{
    subjects last = index_subjects(others);
    out->failed |= !last.slots || options->failed;
    for (size_t i = 0; last.slots && i < options->count; i++) {
        const char *other = *slot_for(last, options->items[i]);
        if (!other || !clp_equal(other, options->items[i]))
            clp_list_add(out, options->items[i]);
    }
    free(last.slots);
}

bool clp_option_shapes_code(const char *option)
{
    clp_option_role role = clp_option_find(option)->role;
    return role != CLP_NAMES_FOLDER && role != CLP_SETS_WARNINGS && role != CLP_NAMES_FORM;
}

bool clp_option_suits_any_image(const char *option)
{
    clp_option_role role = clp_option_find(option)->role;
    return role == CLP_PERMITS || role == CLP_DEMANDS || role == CLP_TUNES_DRIVER;
}

bool clp_options_imply(const clp_list *options, const clp_build_option *row)
{
    const char *version = row->implied_below ? clp_list_value(options, "-cl-std=CL") : NULL;
    return version && *version >= '1' && *version <= '9' &&
           clp_number_after(version, "") * 100 + clp_number_after(version, ".") * 10 <
               row->implied_below;
}

static bool is_honoured(const char *option, subjects built)
{
    if (!clp_option_shapes_code(option) || clp_option_suits_any_image(option))
        return true;
    const char *set = *slot_for(built, option);
    if (set)
        return clp_equal(set, option);
    /* A macro that nobody defined is undefined already, unless the compiler has it built in. */
    const char *name = clp_after(option, "-U");
    return name && *name != '_' && strncmp(name, "cl_", 3) != 0 && strncmp(name, "CL", 2) != 0;
}

const char *clp_options_unmet(const clp_list *wanted, const clp_list *built)
{
    subjects last = index_subjects(wanted), set = index_subjects(built);
    const char *unmet = NULL;
    for (size_t i = 0; !unmet && i < wanted->count; i++) {
        const char *option = wanted->items[i];
        if (!last.slots || !set.slots ||
            (*slot_for(last, option) == option && !is_honoured(option, set)))
            unmet = option;
    }
    free(last.slots);
    free(set.slots);
    return unmet;
}

void clp_options_merge(const clp_list *built, const clp_list *wanted, clp_list *out)
{
    subjects last = index_subjects(wanted);
    out->failed |= !last.slots || built->failed;
    for (size_t i = 0; last.slots && i < built->count; i++)
        if (!*slot_for(last, built->items[i]))
            clp_list_add(out, built->items[i]);
    clp_list_extend(out, wanted);
    free(last.slots);
}

void clp_options_format(const clp_list *options, clp_buf *out)
{
    out->failed |= options->failed;
    for (size_t i = 0; i < options->count; i++) {
        const char *option = options->items[i];
        const char *quote = strpbrk(option, SPACES) ? "\"" : "";
        size_t head =
            clp_option_is_macro(option) && !strchr(option, '(') ? strcspn(option, "= \t") : 1;
        head += option[head] != '\0';
        clp_buf_printf(out, "%s%.*s%s%s", out->size ? " " : "", (int)head, option,
                       *quote && head == 2 ? " " : "", quote);
        for (option += head; *option; option++) {
            if (*option == '"' || (*option == ' ' && option[-1] == '\\'))
                clp_buf_putc(out, '\\');
            clp_buf_putc(out, *option);
        }
        clp_buf_puts(out, quote);
    }
}
