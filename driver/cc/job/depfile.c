#include "cc/job/depfile.h"

#include "common/clashes.h"
#include "common/whole_files.h"
#include "os/os.h"
#include "os/paths.h"

#include <string.h>

/* Make gives these characters a meaning that no escape undoes. */
static const char UNWRITABLE[] = ";|=\t\r\n";
/* Ninja ends a name at these, finds no such file, and so builds every time: slow, but right. */
static const char NOT_FOR_NINJA[] = "*?&'\"<>^`";

/* The character of `path` that cannot be written in a depfile, or NULL. A target of a rule has one
 * more such character than a prerequisite has: a % would make the rule a pattern. */
static const char *find_unwritable(const char *path, bool is_target)
{
    const char *found = strpbrk(path, UNWRITABLE);
    if (!found && is_target)
        found = strchr(path, '%');
    if (found)
        return found;
    /* A backslash would join the escape of the next character, or the end of the name. */
    for (const char *c = path; *c; c++)
        if (*c == '\\' && (!c[1] || strchr("#:$", c[1])))
            return c;
    const char *last = path + strlen(path) - 1;
    bool looks_like_archive_member = *last == ')' && strchr(path, '(');
    if (*last == ':' || looks_like_archive_member)
        return last;
    return NULL;
}

static exit_status check_name(const char *path, bool is_target)
{
    const char *bad = find_unwritable(path, is_target);
    if (bad && (*bad == '\r' || *bad == '\n'))
        return fail(STATUS_BAD_INPUT, "a depfile cannot name a file with a line break in its name");
    if (bad)
        return fail(STATUS_BAD_INPUT,
                    "a depfile cannot name %s: Make or Ninja would misread its '%c'; rename it",
                    path, *bad);
    const char *odd = strpbrk(path, NOT_FOR_NINJA);
    if (odd)
        warn("Ninja cannot read the '%c' of %s in a depfile, and will compile every time", *odd,
             path);
    return STATUS_DONE;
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

/* The file that the depfile is about. With --emit=native, the command writes that file itself. */
static const char *output_of(const job *j)
{
    const char *callers = j->options->internal.depfile_output;
    return callers ? callers : j->output;
}

static exit_status put_targets(const job *j, clp_buf *text)
{
    /* The targets of -MT go in as they were written, as with other compilers. */
    clp_list_join(&j->options->depfile.targets, " ", text);
    if (text->size)
        return STATUS_DONE;
    put_name(output_of(j), text);
    return check_name(output_of(j), true);
}

/* With -MP, each file but the first, which is the input, also gets an empty rule of its own, so
 * that Make does not stop when a header has been deleted. */
static exit_status format_rules(const job *j, const clp_list *files, clp_buf *text)
{
    bool has_phony_rules = j->options->depfile.has_phony_rules;
    exit_status status = put_targets(j, text);
    clp_buf_putc(text, ':');
    for (size_t i = 0; !status && i < files->count; i++) {
        bool is_also_target = has_phony_rules && i > 0;
        status = check_name(files->items[i], is_also_target);
        clp_buf_puts(text, " \\\n  ");
        put_name(files->items[i], text);
    }
    clp_buf_putc(text, '\n');
    for (size_t i = 1; has_phony_rules && i < files->count; i++) {
        put_name(files->items[i], text);
        clp_buf_puts(text, ":\n");
    }
    return status;
}

/* The depfile's path, or nothing when no depfile is asked for. */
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

/* Whether the content starts as format_rules would start it. */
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
        clashes_plan(path.data);
    else if (path.size)
        clashes_plan_beside(path.data, is_our_depfile);
    clp_buf_free(&path);
}

/* The names of `files` as the depfile has them: as they were read, or from the root on request. */
static clp_list names_of(const job *j, const clp_list *files)
{
    clp_buf current_folder = {0};
    if (j->options->depfile.has_absolute_paths && clp_os_real_path(".", &current_folder) == 0)
        clp_buf_putc(&current_folder, '/');
    clp_list names = {0};
    for (size_t i = 0; i < files->count; i++)
        if (clp_os_is_absolute(files->items[i]))
            clp_list_add(&names, files->items[i]);
        else
            clp_list_addf(&names, "%s%s", clp_buf_str(&current_folder), files->items[i]);
    clp_buf_free(&current_folder);
    return names;
}

exit_status depfile_hold(const job *j, const clp_list *files)
{
    clp_buf path = path_of(j);
    if (!path.size)
        return STATUS_DONE;
    clp_list names = names_of(j, files);
    clp_buf text = {0};
    exit_status status = format_rules(j, &names, &text);
    if (!status)
        hold_output(path.data, clp_buf_span(&text));
    clp_list_free(&names);
    clp_buf_free(&text);
    clp_buf_free(&path);
    return status;
}
