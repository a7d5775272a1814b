/* The manual page and bash's completion, from the tables of commands and options. */
#include "base/strings.h"
#include "commands/commands.h"

#include <string.h>

static void put_roff(const char *text, clp_buf *out)
{
    for (clp_buf_puts(out, "\\&"); *text; text++) {
        clp_buf_puts(out, *text == '-' || *text == '\\' ? "\\" : "");
        clp_buf_putc(out, *text);
        clp_buf_puts(out, *text == '\n' ? "\\&" : "");
    }
    clp_buf_putc(out, '\n');
}

/* The options that shape the code are listed once, under compiling. */
static void put_command(const command *c, clp_buf *out)
{
    clp_buf text = {0};
    unsigned groups = c->name ? c->groups & ~(unsigned)CODE_GROUPS : c->groups | GROUP_GENERAL;
    put_usage(c, "; ", &text);
    clp_buf_puts(out, ".SS\n");
    put_roff(text.data, out);
    put_roff(c->summary, out);
    for (const option_spec *spec = option_table(); spec->name; spec++) {
        if (!spec->help || !(spec->group & groups))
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

static void put_completion(const command *commands, clp_buf *out)
{
    clp_buf_puts(out, "_clpipe() {\n    local word=${COMP_WORDS[COMP_CWORD]} options commands=\n   "
                      " ((COMP_CWORD > 1)) || commands='");
    const command *c = commands + 1;
    for (; c->run; c++)
        clp_buf_printf(out, " %s", c->name);
    clp_buf_puts(out, "'\n    case ${COMP_WORDS[1]} in\n");
    while (c-- > commands) {
        clp_buf_printf(out, "    %s) options='", c->name ? c->name : "*");
        for (const option_spec *spec = option_table(); spec->name; spec++)
            if (spec->help && spec->group & (c->groups | GROUP_GENERAL))
                clp_buf_printf(out, " %s", spec->name);
        clp_buf_puts(out, "' ;;\n");
    }
    clp_buf_puts(out, "    esac\n    [[ $word == -* ]] || options=\n"
                      "    COMPREPLY=($(compgen -W \"$options $commands\" -- \"$word\"))\n"
                      "    [[ ${COMPREPLY-} != *= ]] || compopt -o nospace 2>/dev/null || true\n"
                      "}\ncomplete -o default -F _clpipe clpipe\n");
}

exit_status print_manual(const char *kind, const command *commands)
{
    clp_buf out = {0};
    if (clp_equal(kind, "bash")) {
        put_completion(commands, &out);
        return print_and_free(&out);
    }
    clp_buf_puts(&out,
                 ".TH CLPIPE 1 \"\" \"clpipe " CLPIPE_VERSION
                 "\"\n.SH NAME\nclpipe \\- an offline OpenCL compiler and loader\n.SH COMMANDS\n");
    for (const command *c = commands; c->run; c++)
        put_command(c, &out);
    return print_and_free(&out);
}
