#include "commands/help.h"

#include "common/whole_files.h"

#include <string.h>

enum { HELP_COLUMN = 32, WIDTH = 100 };

/* Ends a line that has reached `column` with the text, which is wrapped between HELP_COLUMN and
 * WIDTH. If the line leaves no gap before HELP_COLUMN, the text starts on the next line. */
static void put_wrapped(const char *text, size_t column, clp_buf *out)
{
    clp_list words = {0};
    clp_list_split(&words, text, " ");
    for (size_t i = 0; i < words.count; i++) {
        size_t length = strlen(words.items[i]);
        bool fits = i == 0 ? column + 1 < HELP_COLUMN : column + 1 + length <= WIDTH;
        if (!fits) {
            clp_buf_putc(out, '\n');
            column = 0;
        }
        size_t gap = column < HELP_COLUMN ? HELP_COLUMN - column : 1;
        clp_buf_printf(out, "%*s%s", (int)gap, "", words.items[i]);
        column += gap + length;
    }
    clp_buf_putc(out, '\n');
    clp_list_free(&words);
}

void put_option_spelling(const option_spec *spec, clp_buf *out)
{
    clp_buf_puts(out, spec->name);
    if (!spec->value)
        return;
    bool is_joined = strchr(spec->name, '=') || clp_equal(spec->name, "-W");
    if (!is_joined)
        clp_buf_putc(out, ' ');
    clp_buf_puts(out, spec->value);
}

/* Lists the options of `groups` under the titles of their groups. Those with no help are hidden. */
static void put_options(unsigned groups, clp_buf *out)
{
    const char *last_title = "";
    for (const option_spec *spec = option_table(); spec->name; spec++) {
        if (!spec->help || !(spec->group & groups))
            continue;
        const char *title = option_group_title(spec->group);
        if (!clp_equal(title, last_title))
            clp_buf_printf(out, "\n%s:\n", title);
        last_title = title;
        size_t line_start = out->size;
        clp_buf_puts(out, "  ");
        put_option_spelling(spec, out);
        put_wrapped(spec->help, out->size - line_start, out);
    }
}

void put_usage(const command *c, const char *separator, clp_buf *out)
{
    const char *line = c->usage;
    for (;;) {
        size_t length = strcspn(line, "\n");
        clp_buf_puts(out, "clpipe ");
        if (c->name)
            clp_buf_printf(out, "%s ", c->name);
        clp_buf_add(out, line, length);
        if (!line[length])
            return;
        clp_buf_puts(out, separator);
        line += length + 1;
    }
}

static void put_other_commands(const command *commands, clp_buf *out)
{
    clp_buf_puts(out, "\nOther commands, each with its own --help:\n");
    for (const command *c = commands + 1; c->run; c++) {
        size_t line_start = out->size;
        clp_buf_printf(out, "  clpipe %s", c->name);
        put_wrapped(c->summary, out->size - line_start, out);
    }
}

exit_status print_help(const command *chosen, const command *commands)
{
    clp_buf out = {0};
    clp_buf_puts(&out, "Usage: ");
    put_usage(chosen, "\n       ", &out);
    clp_buf_printf(&out, "\n\n%s.\n", chosen->summary);
    if (!chosen->name)
        put_other_commands(commands, &out);
    /* The options that shape the code are listed only in the help for compiling. */
    unsigned borrowed = chosen->name ? chosen->groups & CODE_GROUPS : 0;
    put_options((chosen->groups | GROUP_GENERAL) & ~borrowed, &out);
    if (borrowed == GROUP_SOURCE)
        clp_buf_puts(&out, "\nIt also takes the build options of 'clpipe --help'.\n");
    else if (borrowed)
        clp_buf_puts(
            &out,
            "\nIt also takes the source, pipeline, target and job options of 'clpipe --help'.\n");
    if (*chosen->details)
        clp_buf_printf(&out, "\n%s", chosen->details);
    return print_and_free(&out);
}
