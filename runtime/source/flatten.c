#include "source/flatten.h"

#include "base/text.h"
#include "os/os.h"
#include "source/directives.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_DEPTH = 64, MOST_STEPS = 4000000, MOST_BYTES = 64 << 20 };

typedef struct file {
    struct file *next;
    clp_file_info info;
    clp_span text;
    clp_buf storage; /* of a header's text */
    clp_buf guard;   /* made up for a file with #pragma once */
    clp_directives directives;
    bool has_once;
    bool is_guard_set; /* whatever the conditions so far were, its guard is defined by now */
} file;

typedef struct {
    clp_flattening *how;
    clp_buf *out, *reason;
    file *files;
    size_t file_count, steps;
    unsigned depth;
    clp_list macros; /* NAME=VALUE for each definition seen, whatever its condition */
} flattener;

static bool expand(flattener *f, file *source, const char *path, bool is_certain);

static bool is_once(const clp_directive *d)
{
    return clp_equal(d->name, "pragma") && clp_equal(d->rest, "once");
}

static bool scan(flattener *f, file *source, clp_span text)
{
    source->text = text;
    if (source->storage.failed || !clp_find_directives(text, &source->directives))
        return clp_fail(f->reason, "out of memory");
    if (source->directives.is_uncertain)
        return clp_fail(f->reason, "it has a trigraph, a raw string or an open comment");
    size_t conditions = 0;
    const char *guard = clp_include_guard(&source->directives);
    for (size_t i = 0; i < source->directives.count; i++) {
        const clp_directive *d = &source->directives.items[i];
        conditions += clp_starts_with(d->name, "if");
        conditions -= clp_equal(d->name, "endif");
        source->has_once |= is_once(d);
        if (is_once(d) && conditions > (guard != NULL))
            guard = "";
        if (clp_equal(d->name, "include_next") || clp_equal(d->name, "import") ||
            clp_equal(d->name, "embed") || strstr(d->rest, "__has_include"))
            return clp_fail(f->reason, "it looks for files with #%s %.40s", d->name, d->rest);
    }
    if (conditions)
        return clp_fail(f->reason, "an #if does not end in its own file");
    if (source->has_once)
        clp_buf_printf(&source->guard, "CLPIPE_ONCE_%zu", f->file_count);
    else if (guard)
        clp_buf_puts(&source->guard, guard);
    source->has_once &= !guard || *guard; /* a conditional one defines its guard where it stands */
    return !source->guard.failed || clp_fail(f->reason, "out of memory");
}

static file *add_file(flattener *f, const clp_file_info *info)
{
    file *source = clp_zalloc(1, sizeof *source);
    if (!source) {
        clp_fail(f->reason, "out of memory");
        return NULL;
    }
    *source = (file){.next = f->files, .info = *info};
    f->file_count++;
    return f->files = source;
}

static bool is_same_file(const clp_file_info *a, const clp_file_info *b)
{
    return a->device == b->device && a->inode == b->inode;
}

static file *open_file(flattener *f, const char *path)
{
    clp_file_info info;
    int error = clp_os_info(path, &info);
    for (file *known = f->files; !error && known; known = known->next)
        if (is_same_file(&known->info, &info))
            return known;
    clp_buf raw = {0};
    file *source = NULL;
    if (f->how->files)
        clp_list_add_once(f->how->files, path);
    error = clp_os_read_regular(path, MOST_BYTES, &raw, &info);
    bool ok = (!error || clp_fail(f->reason, "cannot read %s: %s", path, strerror(error))) &&
              (source = add_file(f, &info)) &&
              (clp_clean_text(clp_buf_span(&raw), &source->storage) ||
               clp_fail(f->reason, "%s is not text", path));
    clp_buf_free(&raw);
    return ok && scan(f, source, clp_buf_span(&source->storage)) ? source : NULL;
}

/* Sets `path` to the first match, and notes a later one that is another file. */
static void try_folder(flattener *f, clp_span folder, clp_span name, clp_buf *path,
                       clp_file_info *first)
{
    clp_buf candidate = {0};
    clp_file_info info;
    if (name.data[0] != '/' && !clp_span_is(folder, "."))
        clp_buf_printf(&candidate, "%.*s/", (int)folder.size, folder.data);
    clp_buf_add(&candidate, name.data, name.size);
    path->failed |= candidate.failed;
    if (clp_os_info(clp_buf_str(&candidate), &info) == 0 && !info.is_folder) {
        f->how->is_ambiguous |= path->size && !is_same_file(first, &info);
        if (!path->size) {
            clp_buf_add(path, candidate.data, candidate.size);
            *first = info;
        }
    }
    clp_buf_free(&candidate);
}

static void search(flattener *f, const char *includer, const char *spelled, clp_buf *path)
{
    const char *end = strchr(spelled + 1, *spelled == '"' ? '"' : '>');
    if (!end || end == spelled + 1)
        return;
    clp_span name = {spelled + 1, (size_t)(end - spelled - 1)};
    clp_file_info first = {0};
    if (*spelled == '"' && includer)
        try_folder(f, clp_path_folder(includer), name, path, &first);
    for (size_t i = 0; i < f->how->options->count; i++) {
        const char *folder = clp_after(f->how->options->items[i], "-I");
        if (folder)
            try_folder(f, clp_span_of(folder), name, path, &first);
    }
    try_folder(f, clp_span_of("."), name, path, &first);
}

static bool is_literal(const char *spelled)
{
    return *spelled == '"' || *spelled == '<';
}

/* The file name that every definition of the macro agrees on, or NULL. */
static const char *macro_value(flattener *f, const char *name)
{
    const char *agreed = NULL;
    f->steps += f->macros.count;
    for (size_t i = 0; i < f->macros.count; i++) {
        const char *value = clp_after(f->macros.items[i], name);
        if (!value || clp_is_identifier_char(*value))
            continue;
        value += strspn(value, "= \t");
        if (!is_literal(value) || (agreed && !clp_equal(agreed, value)))
            return NULL;
        agreed = value;
    }
    return agreed;
}

/* Leaves `path` empty when no file is known. */
static void resolve(flattener *f, const char *includer, const clp_directive *d, clp_buf *path)
{
    if (is_literal(d->rest)) {
        search(f, includer, d->rest, path);
        return;
    }
    const char *seen = f->how->resolve ? f->how->resolve(f->how->user, includer, d->line) : NULL;
    const char *spelled = seen ? NULL : macro_value(f, d->rest);
    if (seen)
        clp_buf_puts(path, seen);
    else if (spelled)
        search(f, includer, spelled, path);
    f->how->used_macro |= path->size != 0;
    f->how->is_open |= !path->size;
}

static void put_line(flattener *f, unsigned line, const char *path)
{
    if (f->out->size && f->out->data[f->out->size - 1] != '\n')
        clp_buf_puts(f->out, "\n\n"); /* twice, in case the text ended in a backslash */
    clp_buf_printf(f->out, "#line %u ", line);
    path = path ? path : "source";
    clp_quote_c(f->how->hide_folders ? clp_path_base(path) : path, f->out);
    clp_buf_putc(f->out, '\n');
}

static bool include(flattener *f, const char *path, bool is_certain)
{
    file *header = open_file(f, path);
    if (!header)
        return false;
    if (!header->is_guard_set)
        return expand(f, header, path, is_certain);
    clp_buf_printf(f->out,
                   "#ifndef %s\n#error clpipe took this header to be included already\n#endif\n",
                   header->guard.data);
    return true;
}

static void note_macro(flattener *f, const clp_directive *d)
{
    if (clp_equal(d->name, "define"))
        clp_list_add(&f->macros, d->rest);
    for (file *each = f->files; clp_equal(d->name, "undef") && each; each = each->next, f->steps++)
        if (clp_equal(clp_buf_str(&each->guard), d->rest))
            each->is_guard_set = false;
}

/* Whether the file has an include guard that nothing has defined, so that its body surely counts.
 */
static bool has_fresh_guard(flattener *f, const file *source)
{
    const char *guard = clp_include_guard(&source->directives);
    f->steps += guard ? f->macros.count / 16 : 0;
    for (size_t i = 0; guard && i < f->macros.count; i++) {
        const char *rest = clp_after(f->macros.items[i], guard);
        if (rest && !clp_is_identifier_char(*rest))
            return false;
    }
    return guard != NULL;
}

/* Writes the file's text with its includes replaced. A skipped group skips its #line too, so one
 * follows each later #else and #endif. */
static bool expand_body(flattener *f, file *source, const char *path, bool is_certain)
{
    const char *text = source->text.data;
    size_t copied = 0, conditions = 0, own = has_fresh_guard(f, source);
    bool ok = true;
    for (size_t i = 0; ok && i < source->directives.count; i++) {
        const clp_directive *d = &source->directives.items[i];
        clp_buf header = {0};
        bool ends_group = clp_equal(d->name, "endif") || clp_starts_with(d->name, "el");
        conditions += clp_starts_with(d->name, "if");
        conditions -= clp_equal(d->name, "endif");
        note_macro(f, d);
        if (clp_equal(d->name, "include"))
            resolve(f, path, d, &header);
        /* A header that is not found may be one for the host, in a group that is skipped. */
        bool is_left = clp_equal(d->name, "include") && !header.size;
        f->how->has_include |= is_left;
        f->how->is_open |= is_left && is_certain && conditions <= own;
        if (header.size || is_once(d) || (ends_group && copied)) {
            clp_buf_add(f->out, text + copied, (ends_group ? d->end : d->start) - copied);
            copied = d->end;
            if (is_once(d))
                clp_buf_printf(f->out, "#define %s\n", source->guard.data);
            ok = !header.size || include(f, header.data, is_certain && conditions <= own);
            put_line(f, d->next_line, path);
        }
        f->out->failed |= header.failed;
        clp_buf_free(&header);
    }
    clp_buf_add(f->out, text + copied, source->text.size - copied);
    return ok;
}

static bool expand(flattener *f, file *source, const char *path, bool is_certain)
{
    f->steps += source->directives.count + 100;
    if (f->depth >= MOST_DEPTH)
        return clp_fail(f->reason, "its includes nest more than %d deep", MOST_DEPTH);
    if (f->depth && (f->steps > MOST_STEPS || f->out->size > MOST_BYTES))
        return clp_fail(f->reason, "its includes are too many or too large");
    bool is_made_up = clp_starts_with(clp_buf_str(&source->guard), "CLPIPE_ONCE_");
    if (is_made_up)
        clp_buf_printf(f->out, "#ifndef %s\n", source->guard.data);
    if (path || is_made_up)
        put_line(f, 1, path);
    source->is_guard_set = source->guard.size && (!is_made_up || source->has_once);
    f->depth++;
    bool ok = expand_body(f, source, path, is_certain);
    f->depth--;
    source->is_guard_set &= is_certain;
    if (is_made_up)
        clp_buf_puts(f->out, "\n\n#endif\n");
    return ok;
}

bool clp_flatten(clp_flattening *how, const char *path, clp_span text, clp_buf *out,
                 clp_buf *reason)
{
    flattener f = {.how = how, .out = out, .reason = reason};
    for (size_t i = 0; i < how->options->count; i++)
        if (clp_starts_with(how->options->items[i], "-D"))
            clp_list_add(&f.macros, how->options->items[i] + 2);
    clp_file_info info = {0};
    if (path)
        clp_os_info(path, &info);
    file *root = add_file(&f, &info);
    bool ok = root && scan(&f, root, text) && expand(&f, root, path, true);
    if (ok && (out->failed || f.macros.failed))
        ok = clp_fail(reason, "out of memory");
    for (file *each = f.files, *next; each; each = next) {
        next = each->next;
        clp_buf_free(&each->storage);
        clp_buf_free(&each->guard);
        clp_directives_free(&each->directives);
        free(each);
    }
    clp_list_free(&f.macros);
    return ok;
}
