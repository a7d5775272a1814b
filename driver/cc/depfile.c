#include "cc/depfile.h"

#include "os/os.h"

#include <string.h>

static void put_name(const char *path, clp_buf *out)
{
    for (const char *c = path; *c; c++) {
        /* Backslashes are doubled only where they would escape what follows. */
        bool escapes = *c == '\\' && c[strspn(c, "\\")] == ' ';
        if (escapes || strchr(" \t#:", *c))
            clp_buf_putc(out, '\\');
        if (*c == '$')
            clp_buf_putc(out, '$');
        clp_buf_putc(out, *c);
    }
}

static void put_dependency(const job *j, const char *path, clp_buf *out)
{
    clp_buf folder = {0};
    if (j->options->absolute_deps && !clp_os_is_absolute(path) && !clp_os_real_path(".", &folder)) {
        put_name(folder.data, out);
        clp_buf_putc(out, '/');
    }
    put_name(path, out);
    clp_buf_free(&folder);
}

static void format_rules(const job *j, const clp_list *files, clp_buf *text)
{
    clp_list_join(&j->options->dep_targets, " ", text); /* as written, like a compiler's -MT */
    if (!text->size)
        put_name(j->options->depfile_output ? j->options->depfile_output : j->output, text);
    clp_buf_putc(text, ':');
    for (size_t i = 0; i < files->count; i++) {
        clp_buf_puts(text, " \\\n  ");
        put_dependency(j, files->items[i], text);
    }
    clp_buf_putc(text, '\n');
    for (size_t i = 1; j->options->phony_deps && i < files->count; i++) {
        put_dependency(j, files->items[i], text);
        clp_buf_puts(text, ":\n");
    }
}

exit_status write_depfile(const job *j, const clp_list *files)
{
    const options *o = j->options;
    if (!o->write_deps && !o->depfile)
        return STATUS_DONE;
    for (size_t i = 0; i <= files->count; i++)
        if (strpbrk(i ? files->items[i - 1] : j->output, "\r\n"))
            return fail(STATUS_BAD_INPUT,
                        "a depfile cannot name a file with a line break in its name");
    clp_buf text = {0}, path = {0};
    format_rules(j, files, &text);
    if (o->depfile)
        clp_buf_puts(&path, o->depfile);
    else
        clp_buf_printf(&path, "%.*s.d", (int)(clp_path_ending(j->output) - j->output), j->output);
    exit_status status = write_output(path.data, clp_buf_span(&text));
    clp_buf_free(&text);
    clp_buf_free(&path);
    return status;
}
