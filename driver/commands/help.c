/* --help, from the tables of commands and options. */
#include "commands/commands.h"

#include <string.h>

enum { HELP_COLUMN = 32, WIDTH = 100 };

static void put_wrapped(const char *text, size_t column, clp_buf *out)
{
    for (bool is_first = true; *text; is_first = false) {
        size_t length = strcspn(text, " ");
        if (is_first ? column >= HELP_COLUMN - 1 : column + 1 + length > WIDTH) {
            clp_buf_putc(out, '\n');
            column = 0;
        }
        int gap = column < HELP_COLUMN ? (int)(HELP_COLUMN - column) : 1;
        clp_buf_printf(out, "%*s%.*s", gap, "", (int)length, text);
        column += (size_t)gap + length;
        text += length + strspn(text + length, " ");
    }
    clp_buf_putc(out, '\n');
}

void put_option_spelling(const option_spec *spec, clp_buf *out)
{
    bool is_apart = spec->value && !strchr(spec->name, '=') && !clp_equal(spec->name, "-W");
    clp_buf_printf(out, "%s%s%s", spec->name, is_apart ? " " : "", spec->value ? spec->value : "");
}

static void put_options(unsigned groups, clp_buf *out)
{
    const char *title = "";
    for (const option_spec *spec = option_table(); spec->name; spec++) {
        if (!spec->help || !(spec->group & groups))
            continue;
        if (!clp_equal(title, option_group_title(spec->group)))
            clp_buf_printf(out, "\n%s:\n", title = option_group_title(spec->group));
        size_t start = out->size;
        clp_buf_puts(out, "  ");
        put_option_spelling(spec, out);
        put_wrapped(spec->help, out->size - start, out);
    }
}

void put_usage(const command *c, const char *separator, clp_buf *out)
{
    for (const char *form = c->usage;; form++) {
        int length = (int)strcspn(form, "\n");
        clp_buf_printf(out, "clpipe %s%s%.*s", c->name ? c->name : "", c->name ? " " : "", length,
                       form);
        if (!*(form += length))
            break;
        clp_buf_puts(out, separator);
    }
}

exit_status print_help(const command *chosen, const command *commands)
{
    clp_buf out = {0};
    clp_buf_puts(&out, "Usage: ");
    put_usage(chosen, "\n       ", &out);
    clp_buf_printf(&out, "\n\n%s.\n", chosen->summary);
    if (!chosen->name)
        clp_buf_puts(&out, "\nOther commands, each with its own --help:\n");
    for (const command *c = commands + 1; !chosen->name && c->run; c++) {
        clp_buf_printf(&out, "  clpipe %s", c->name);
        put_wrapped(c->summary, strlen("  clpipe ") + strlen(c->name), &out);
    }
    /* The options that shape the code are listed once, under compiling. */
    unsigned borrowed = chosen->name ? chosen->groups & CODE_GROUPS : 0;
    put_options((chosen->groups | GROUP_GENERAL) & ~borrowed, &out);
    if (borrowed == GROUP_SOURCE)
        clp_buf_puts(&out, "\nIt also takes the build options of 'clpipe --help'.\n");
    else if (borrowed)
        clp_buf_puts(
            &out,
            "\nIt also takes the source, pipeline, target and job options of 'clpipe --help'.\n");
    clp_buf_printf(&out, "%s%s", *chosen->details ? "\n" : "", chosen->details);
    return print_and_free(&out);
}
