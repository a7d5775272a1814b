#include "cc/job/depfile.h"

#include "common/guard.h"
#include "os/os.h"
#include "os/paths.h"

#include <string.h>

/* Make gives the first a meaning that no escape undoes. Ninja ends a name at the second, finds no
 * such file, and so builds every time, which is slow but right. */
static const char UNWRITABLE[] = ";|=\t\r\n", NOT_FOR_NINJA[] = "*?&'\"<>^`";

static exit_status check_name(const char *path, bool is_target)
{
    const char *bad = strpbrk(path, UNWRITABLE), *last = path + strlen(path) - 1;
    if (!bad && is_target)
        bad = strchr(path, '%');
    for (const char *c = path; !bad && (c = strchr(c, '\\')); c++)
        bad = strchr("#:$", c[1]) ? c : NULL; /* also at the end */
    if (!bad && (*last == ':' || (*last == ')' && strchr(path, '('))))
        bad = last;
    const char *odd = strpbrk(path, NOT_FOR_NINJA);
    if (!bad && odd)
        warn("Ninja cannot read the '%c' of %s in a depfile, and will compile every time", *odd,
             path);
    if (!bad)
        return STATUS_DONE;
    if (*bad == '\r' || *bad == '\n')
        return fail(STATUS_BAD_INPUT, "a depfile cannot name a file with a line break in its name");
    return fail(STATUS_BAD_INPUT,
                "a depfile cannot name %s: Make or Ninja would misread its '%c'; rename it", path,
                *bad);
}

static void put_name(const char *path, clp_buf *out)
{
    for (const char *c = path; *c; c++) {
        /* Backslashes are doubled only where they would escape what follows. */
        bool escapes = *c == '\\' && c[strspn(c, "\\")] == ' ';
        if (escapes || strchr(" #:*?", *c))
            clp_buf_putc(out, '\\');
        if (*c == '$')
            clp_buf_putc(out, '$');
        clp_buf_putc(out, *c);
    }
}

static const char *output_of(const job *j)
{
    return j->options->internal.depfile_output ? j->options->internal.depfile_output : j->output;
}

static exit_status format_rules(const job *j, const clp_list *files, clp_buf *text)
{
    exit_status status = STATUS_DONE;
    clp_list_join(&j->options->depfile.targets, " ", text); /* as written, like a compiler's -MT */
    if (!text->size && !(status = check_name(output_of(j), true)))
        put_name(output_of(j), text);
    clp_buf_putc(text, ':');
    for (size_t i = 0; !status && i < files->count; i++) {
        status = check_name(files->items[i], i && j->options->depfile.has_phony_rules);
        clp_buf_puts(text, " \\\n  ");
        put_name(files->items[i], text);
    }
    clp_buf_putc(text, '\n');
    for (size_t i = 1; j->options->depfile.has_phony_rules && i < files->count; i++) {
        put_name(files->items[i], text);
        clp_buf_puts(text, ":\n");
    }
    return status;
}

/* Empty when none is asked for. */
static clp_buf path_of(const job *j)
{
    const char *output = output_of(j);
    clp_buf path = {0};
    if (j->options->depfile.path)
        clp_buf_puts(&path, j->options->depfile.path);
    else if (j->options->depfile.is_wanted)
        clp_buf_printf(&path, "%.*s.d", (int)(clp_path_ending(output) - output), output);
    return path;
}

static bool is_our_depfile(clp_span content)
{
    clp_span first_line = {content.data, strcspn(content.data, "\n")};
    return clp_span_find(first_line, ": \\") ||
           (first_line.size && first_line.data[first_line.size - 1] == ':');
}

void depfile_plan(const job *j)
{
    clp_buf path = path_of(j);
    if (j->options->depfile.path)
        guard_plan(path.data);
    else if (path.size)
        guard_plan_beside(path.data, is_our_depfile);
    clp_buf_free(&path);
}

exit_status depfile_hold(const job *j, const clp_list *files)
{
    clp_buf path = path_of(j), text = {0}, folder = {0};
    if (!path.size)
        return STATUS_DONE;
    clp_list names = {0};
    if (j->options->depfile.has_absolute_paths && !clp_os_real_path(".", &folder))
        clp_buf_putc(&folder, '/');
    for (size_t i = 0; i < files->count; i++)
        clp_list_addf(&names, "%s%s",
                      clp_os_is_absolute(files->items[i]) ? "" : clp_buf_str(&folder),
                      files->items[i]);
    exit_status status = format_rules(j, &names, &text);
    if (!status)
        hold_output(path.data, clp_buf_span(&text));
    clp_list_free(&names);
    clp_buf_free(&folder);
    clp_buf_free(&text);
    clp_buf_free(&path);
    return status;
}
