#include "source/build_options.h"

#include "os/os.h"

#include <string.h>

void clp_options_add(clp_list *options, const char *option)
{
    bool is_bare = clp_starts_with(option, "-D") && !strchr(option, '=');
    clp_list_addf(options, "%s%s", option, is_bare ? "=1" : "");
    if (options->failed || !clp_starts_with(option, "-I"))
        return;
    for (char *at = options->items[options->count - 1]; *at; at++)
        if (clp_os_is_separator(*at))
            *at = '/';
}

static const char SPACES[] = " \t\r\n";

/* Whether `text` starts with a backslash that keeps the next character in `word`. */
static bool is_escape(const char *text, clp_quoting quoting, const clp_buf *word)
{
    static const char *const escaped[] = {[CLP_QUOTES_USUAL] = "\" ",
                                          [CLP_QUOTES_FULL_ESCAPES] = "\" \\",
                                          [CLP_QUOTES_NO_ESCAPES] = ""};
    if (*text != '\\' || !text[1] || !strchr(escaped[quoting], text[1]))
        return false;
    bool is_in_windows_path = clp_os_is_separator('\\') && clp_starts_with(clp_buf_str(word), "-I");
    return !is_in_windows_path;
}

/* Appends one word, without its quotes and escapes. Returns what follows the word, or NULL when a
 * quote is left open. */
static const char *read_word(const char *text, clp_quoting quoting, clp_buf *word)
{
    bool in_quotes = false;
    for (; *text && (in_quotes || !strchr(SPACES, *text)); text++) {
        if (*text == '"') {
            in_quotes = !in_quotes;
            continue;
        }
        if (is_escape(text, quoting, word))
            text++;
        clp_buf_putc(word, *text);
    }
    if (in_quotes && quoting != CLP_QUOTES_FULL_ESCAPES)
        return NULL;
    return text;
}

/* Whether the word is a bare -D, -U or -I, whose macro or folder is then the next word. */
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
    const char *rest = text ? text : "";
    while (rest) {
        rest += strspn(rest, SPACES);
        if (!*rest)
            break;
        rest = read_word(rest, quoting, &word);
        if (word.size && !lacks_value(word.data)) {
            add_word(options, word.data);
            clp_buf_truncate(&word, 0);
        }
    }
    bool ok = true;
    if (word.failed || options->failed)
        ok = clp_fail(error, "out of memory");
    else if (!rest)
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
    CLP_ASSERT(clp_starts_with(option, "-D") || clp_starts_with(option, "-U"));
    const char *name = option + strlen("-D");
    return (clp_span){name, strcspn(name, "=(")};
}

bool clp_options_have_macro(const clp_list *options)
{
    for (size_t i = 0; i < options->count; i++)
        if (clp_option_is_macro(options->items[i]))
            return true;
    return false;
}

const char *clp_options_find_macro(const clp_list *options, clp_span name)
{
    for (size_t i = 0; i < options->count; i++)
        if (clp_option_is_macro(options->items[i]) &&
            clp_span_equal(clp_option_macro(options->items[i]), name))
            return options->items[i];
    return NULL;
}

bool clp_options_set_macro(const clp_list *options, clp_span name)
{
    return clp_options_find_macro(options, name) != NULL;
}

/* Whether a word of the text ends in `end`. */
static bool has_word_ending(const char *text, const char *end)
{
    for (const char *at = strstr(text, end); at; at = strstr(at + 1, end))
        if (strchr(SPACES, at[strlen(end)]))
            return true;
    return false;
}

/* However -DN=4 is spaced, a word ends in N=4, unless quotes or escapes hide that. For -DN=1 a word
 * may end in N alone. */
bool clp_options_may_define(const char *text, const char *option)
{
    enum { LONGEST_NAME = 127 };
    const char *definition = option + strlen("-D");
    size_t length = strcspn(definition, "=");
    if (!length || length > LONGEST_NAME || has_word_ending(text, definition))
        return true;
    if (strchr(text, '"') || strchr(text, '\\'))
        return true;
    if (!clp_equal(definition + length, "=1"))
        return false;
    char name[LONGEST_NAME + 1] = "";
    memcpy(name, definition, length);
    return has_word_ending(text, name);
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
    if (!row->implied_below)
        return false;
    const char *digits = clp_list_value(options, "-cl-std=CL");
    if (!digits || *digits < '1' || *digits > '9')
        return false; /* no language is named, or C++ is */
    unsigned version = clp_number_after(digits, "") * 100 + clp_number_after(digits, ".") * 10;
    return version < row->implied_below;
}

bool clp_options_include(const clp_list *options, const clp_build_option *row)
{
    for (size_t i = 0; row->implied_by && i < options->count; i++)
        if (clp_has_word(row->implied_by, options->items[i]))
            return true;
    return clp_list_has(options, row->name);
}

void clp_options_set_language(clp_list *options, const char *option)
{
    for (size_t left = options->count; left > 0; left--)
        if (clp_starts_with(options->items[left - 1], "-cl-std="))
            clp_list_remove(options, left - 1);
    clp_list_add(options, option);
}

/* How much of the option stays outside any quotes: -DNAME= of a macro without parameters, and else
 * the first two characters, such as -I. */
static size_t unquoted_length(const char *option)
{
    size_t length = 1;
    if (clp_option_is_macro(option) && !strchr(option, '('))
        length = strcspn(option, "= \t");
    return option[length] ? length + 1 : length;
}

/* An option with spaces is quoted as -DNAME="a b" or as -I "a b". */
static void format_option(const char *option, clp_buf *out)
{
    bool is_quoted = strpbrk(option, SPACES) != NULL;
    size_t head = unquoted_length(option);
    clp_buf_printf(out, "%.*s", (int)head, option);
    if (is_quoted)
        clp_buf_puts(out, head == strlen("-I") ? " \"" : "\"");
    for (const char *at = option + head; *at; at++) {
        if (*at == '"' || (*at == ' ' && at[-1] == '\\'))
            clp_buf_putc(out, '\\');
        clp_buf_putc(out, *at);
    }
    if (is_quoted)
        clp_buf_putc(out, '"');
}

void clp_options_format(const clp_list *options, clp_buf *out)
{
    out->failed |= options->failed;
    for (size_t i = 0; i < options->count; i++) {
        if (out->size)
            clp_buf_putc(out, ' ');
        format_option(options->items[i], out);
    }
}
