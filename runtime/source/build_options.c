#include "source/build_options.h"

#include <string.h>

void clp_options_add(clp_list *options, const char *option)
{
    bool is_bare = clp_starts_with(option, "-D") && !strchr(option, '=');
    clp_list_addf(options, "%s%s", option, is_bare ? "=1" : "");
}

/* As PoCL and Intel read them: quotes group a word and go, and \" is a quote that stays. */
static const char *read_option(const char *text, clp_buf *word)
{
    bool in_quotes = false;
    for (; *text && (in_quotes || !strchr(" \t\r\n", *text)); text++) {
        bool is_escape = *text == '\\' && (text[1] == '"' || text[1] == ' ');
        in_quotes ^= *text == '"';
        if (*text != '"')
            clp_buf_putc(word, *(text += is_escape));
    }
    return in_quotes ? NULL : text;
}

/* A macro or a folder may be the next word. */
static bool lacks_value(const char *word)
{
    const clp_build_option *row = clp_option_find(word);
    return (row->role == CLP_SETS_MACRO || row->role == CLP_NAMES_FOLDER) &&
           clp_equal(word, row->name);
}

bool clp_options_parse(const char *text, clp_list *options, clp_buf *error)
{
    clp_buf word = {0};
    for (text = text ? text : ""; text && *(text += strspn(text, " \t\r\n"));) {
        text = read_option(text, &word);
        if (word.size && !lacks_value(word.data)) {
            clp_options_add(options, word.data);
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

static bool is_macro(const char *option)
{
    return clp_option_find(option)->role == CLP_SETS_MACRO;
}

/* Whether `other` sets the same thing as `option`, whose row this is, so that the later wins. */
static bool same_subject(const clp_build_option *row, const char *option, const char *other)
{
    if (row->role != CLP_SETS_MACRO)
        return row->choices ? clp_starts_with(other, row->name) : clp_equal(option, other);
    size_t end = strcspn(option, "=(");
    return end == strcspn(other, "=(") && memcmp(option + 2, other + 2, end - 2) == 0 &&
           is_macro(other);
}

static const char *last_on_subject(const clp_list *options, const char *option)
{
    const clp_build_option *row = clp_option_find(option);
    for (size_t i = options->count; i-- > 0;)
        if (same_subject(row, option, options->items[i]))
            return options->items[i];
    return NULL;
}

bool clp_option_is_final(const clp_list *options, size_t index)
{
    return last_on_subject(options, options->items[index]) == options->items[index];
}

bool clp_option_shapes_code(const char *option)
{
    clp_option_role role = clp_option_find(option)->role;
    return role != CLP_NAMES_FOLDER && role != CLP_SETS_WARNINGS;
}

bool clp_option_suits_any_image(const char *option)
{
    clp_option_role role = clp_option_find(option)->role;
    return role == CLP_PERMITS || role == CLP_DEMANDS;
}

static bool is_honoured(const char *option, const clp_list *built)
{
    if (!clp_option_shapes_code(option) || clp_option_suits_any_image(option))
        return true;
    const char *set = last_on_subject(built, option);
    if (set)
        return clp_equal(set, option);
    /* A macro that nobody defined is undefined already, unless the compiler has it built in. */
    const char *name = clp_after(option, "-U");
    return name && *name != '_' && strncmp(name, "cl_", 3) != 0 && strncmp(name, "CL", 2) != 0;
}

const char *clp_options_unmet(const clp_list *wanted, const clp_list *built)
{
    for (size_t i = 0; i < wanted->count; i++) {
        const char *option = wanted->items[i];
        if (clp_option_is_final(wanted, i) && !is_honoured(option, built))
            return option;
    }
    return NULL;
}

void clp_options_merge(const clp_list *built, const clp_list *wanted, clp_list *out)
{
    for (size_t i = 0; i < built->count; i++)
        if (!last_on_subject(wanted, built->items[i]))
            clp_list_add(out, built->items[i]);
    clp_list_extend(out, wanted);
}

void clp_options_format(const clp_list *options, clp_buf *out)
{
    out->failed |= options->failed;
    for (size_t i = 0; i < options->count; i++) {
        const char *option = options->items[i];
        const char *quote = strpbrk(option, " \t") ? "\"" : "";
        size_t head = is_macro(option) && !strchr(option, '(') ? strcspn(option, "= \t") : 1;
        head += option[head] != '\0';
        clp_buf_printf(out, "%s%.*s%s%s", out->size ? " " : "", (int)head, option,
                       *quote && head == 2 ? " " : "", quote);
        for (option += head; *option; option++)
            clp_buf_printf(out, "%s%c", *option == '"' ? "\\" : "", *option);
        clp_buf_puts(out, quote);
    }
}
