#include "commands/manual.h"

#include "commands/help.h"
#include "common/whole_files.h"

/* Appends text that roff must take literally. Each line starts with \&, which prints nothing, so
 * that a dot or a quote at its start is no request. */
static void put_roff(const char *text, clp_buf *out)
{
    clp_buf_puts(out, "\\&");
    for (const char *c = text; *c; c++) {
        if (*c == '-' || *c == '\\')
            clp_buf_putc(out, '\\');
        clp_buf_putc(out, *c);
        if (*c == '\n')
            clp_buf_puts(out, "\\&");
    }
    clp_buf_putc(out, '\n');
}

/* The general options, and those that shape the code, are listed only once, under compiling. */
static unsigned listed_groups(const command *c)
{
    if (c->name)
        return c->groups & ~(unsigned)CODE_GROUPS;
    return c->groups | GROUP_GENERAL;
}

static void put_command(const command *c, clp_buf *out)
{
    clp_buf text = {0};
    put_usage(c, "; ", &text);
    clp_buf_puts(out, ".SS\n");
    put_roff(text.data, out);
    put_roff(c->summary, out);
    for (const option_spec *spec = option_table(); spec->name; spec++) {
        if (!spec->help || !(spec->group & listed_groups(c)))
            continue;
        clp_buf_truncate(&text, 0);
        put_option_spelling(spec, &text);
        clp_buf_puts(out, ".TP\n.B\n");
        put_roff(text.data, out);
        put_roff(spec->help, out);
    }
    clp_buf_puts(out, ".PP\n.nf\n");
    put_roff(c->details, out);
    clp_buf_puts(out, ".fi\n");
    clp_buf_free(&text);
}

static void put_page(const command *commands, clp_buf *out)
{
    clp_buf_puts(out, ".TH CLPIPE 1 \"\" \"clpipe " CLPIPE_VERSION "\"\n"
                      ".SH NAME\n"
                      "clpipe \\- an offline OpenCL compiler and loader\n"
                      ".SH COMMANDS\n");
    for (const command *c = commands; c->run; c++)
        put_command(c, out);
}

/* The branch of the shell's `case` that sets a command's options. */
static void put_case(const command *c, clp_buf *out)
{
    clp_buf_printf(out, "    %s) options='", c->name ? c->name : "*");
    for (const option_spec *spec = option_table(); spec->name; spec++)
        if (spec->help && (spec->group & (c->groups | GROUP_GENERAL)))
            clp_buf_printf(out, " %s", spec->name);
    clp_buf_puts(out, "' ;;\n");
}

static void put_completion(const command *commands, clp_buf *out)
{
    size_t count = 0;
    while (commands[count].run)
        count++;
    clp_buf_puts(out, "_clpipe() {\n"
                      "    local word=${COMP_WORDS[COMP_CWORD]} options commands=\n"
                      "    ((COMP_CWORD > 1)) || commands='");
    for (size_t i = 1; i < count; i++)
        clp_buf_printf(out, " %s", commands[i].name);
    clp_buf_puts(out, "'\n    case ${COMP_WORDS[1]} in\n");
    /* Backwards, so that compiling, whose branch matches every word, comes last. */
    for (size_t i = count; i > 0; i--)
        put_case(&commands[i - 1], out);
    clp_buf_puts(out, "    esac\n"
                      "    [[ $word == -* ]] || options=\n"
                      "    COMPREPLY=($(compgen -W \"$options $commands\" -- \"$word\"))\n"
                      "    [[ ${COMPREPLY-} != *= ]] || compopt -o nospace 2>/dev/null || true\n"
                      "}\n"
                      "complete -o default -F _clpipe clpipe\n");
}

exit_status print_manual(const char *kind, const command *commands)
{
    clp_buf out = {0};
    if (clp_equal(kind, "bash"))
        put_completion(commands, &out);
    else
        put_page(commands, &out);
    return print_and_free(&out);
}
