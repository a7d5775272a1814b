#include "source/build_options.h"

#include <string.h>

/* They allow the compiler something, and code compiled without them is still right. */
static const char PERMISSIONS[] =
    "-cl-mad-enable -cl-no-signed-zeros -cl-unsafe-math-optimizations -cl-finite-math-only "
    "-cl-fast-relaxed-math -cl-denorms-are-zero -cl-strict-aliasing -cl-uniform-work-group-size "
    "-cl-no-subgroup-ifp";

/* They ask the driver for something that it can do with any image. */
static const char REQUESTS[] = "-cl-fp32-correctly-rounded-divide-sqrt -cl-kernel-arg-info";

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

bool clp_options_parse(const char *text, clp_list *options, clp_buf *error)
{
    clp_buf word = {0};
    for (text = text ? text : ""; text && *(text += strspn(text, " \t\r\n"));) {
        text = read_option(text, &word);
        if (word.size && !clp_has_word("-D -U -I", word.data)) {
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
    return clp_starts_with(option, "-D") || clp_starts_with(option, "-U");
}

/* Whether both options set the same thing, so that the later one wins. */
static bool same_subject(const char *a, const char *b)
{
    if (is_macro(a) && is_macro(b)) {
        size_t length = strcspn(a + 2, "=(");
        return length == strcspn(b + 2, "=(") && memcmp(a + 2, b + 2, length) == 0;
    }
    return clp_equal(a, b) || (clp_starts_with(a, "-cl-std=") && clp_starts_with(b, "-cl-std="));
}

static const char *last_on_subject(const clp_list *options, const char *option)
{
    for (size_t i = options->count; i-- > 0;)
        if (same_subject(options->items[i], option))
            return options->items[i];
    return NULL;
}

bool clp_option_is_final(const clp_list *options, size_t index)
{
    return last_on_subject(options, options->items[index]) == options->items[index];
}

bool clp_option_shapes_code(const char *option)
{
    return !clp_starts_with(option, "-I") && !clp_starts_with(option, "-W") &&
           !clp_equal(option, "-w");
}

static bool is_honoured(const char *option, const clp_list *built)
{
    if (!clp_option_shapes_code(option) || clp_has_word(PERMISSIONS, option) ||
        clp_has_word(REQUESTS, option))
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

bool clp_option_reaches_back_end(const char *option)
{
    return clp_has_word(PERMISSIONS, option) || clp_has_word(REQUESTS, option) ||
           clp_equal(option, "-cl-opt-disable");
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
