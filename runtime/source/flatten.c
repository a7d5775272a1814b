/* Captures are named for the bytes that this writes, so those must not change. */
#include "source/flatten.h"

#include "os/paths.h"
#include "source/headers.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_DEPTH = 64, MOST_STEPS = 4000000, MOST_BYTES = 64 << 20 };

/* What is known of a file at the current place in the output. */
typedef struct {
    const clp_header *first; /* NULL until it is met */
    clp_buf guard;           /* made up for a file with #pragma once */
    bool is_made_up;
    bool sets_guard;      /* whatever the conditions in it are */
    bool guards_own_body; /* it only keeps the file from including itself */
    size_t set_at;        /* if not 0, the step since which its guard is surely defined */
} file;

typedef struct {
    size_t undefined_at;
    bool was_defined, is_popped;
} macro;

typedef struct {
    clp_flattening *how;
    clp_buf *out, *reason;
    file *files;
    size_t file_count, steps;
    unsigned depth;
    bool shows_places; /* the program can see lines and file names */
    clp_index names;
    macro *macros, spare;
    size_t macro_capacity;
} flattener;

/* What a file's lines are called, which its own #line directives may change. */
typedef struct {
    const char *path;
    const char *quoted_name; /* NULL until a #line gives one */
    unsigned shift;          /* added to a line's true number; it may wrap around */
    bool is_unknown;
} numbering;

static bool expand(flattener *f, const clp_header *h, const char *path, bool is_certain);

static macro *macro_at(flattener *f, const char *text)
{
    clp_span name = {text, 0};
    while (clp_is_identifier_char(text[name.size]))
        name.size++;
    f->names.keys.failed |=
        !clp_reserve(&f->macros, &f->macro_capacity, f->names.keys.count + 1, sizeof(macro));
    size_t number = clp_index_add_span(&f->names, name);
    return number == CLP_NOT_FOUND ? &f->spare : &f->macros[number];
}

static bool is_once(const clp_directive *d)
{
    return clp_equal(d->name, "pragma") && clp_equal(d->rest, "once");
}

static bool find_guard(flattener *f, const clp_header *h, file *state)
{
    size_t conditions = 0;
    const char *guard = clp_include_guard(&h->directives);
    bool is_ifndef = guard && clp_equal(h->directives.items[0].name, "ifndef");
    bool is_conditional = false;
    state->first = h;
    f->file_count++;
    for (size_t i = 0; i < h->directives.count; i++) {
        const clp_directive *d = &h->directives.items[i];
        conditions += clp_starts_with(d->name, "if");
        conditions -= clp_equal(d->name, "endif");
        state->is_made_up |= is_once(d);
        is_conditional |= is_once(d) && conditions > is_ifndef;
    }
    if (state->is_made_up)
        clp_buf_printf(&state->guard, "CLPIPE_ONCE_%zu", f->file_count);
    else if (guard)
        clp_buf_add(&state->guard, guard, strcspn(guard, " \t\v\f"));
    state->sets_guard = state->guard.size && !is_conditional;
    state->guards_own_body = guard && !is_ifndef && !state->is_made_up;
    f->out->failed |= state->guard.failed;
    return !conditions || clp_fail(f->reason, "an #if does not end in its own file");
}

/* Compilers differ on which folder is beside a file that is linked into two. */
static bool includes_alike(const clp_header *a, const clp_header *b)
{
    for (size_t i = 0; a != b && i < a->directives.count && i < b->directives.count; i++) {
        const clp_header *one = a->inclusions[i].header, *other = b->inclusions[i].header;
        if (one != other && (!one || !other || one->file_number != other->file_number))
            return false;
    }
    return a->directives.count == b->directives.count;
}

static void put_line(flattener *f, unsigned line, const numbering *n)
{
    if (f->out->size && f->out->data[f->out->size - 1] != '\n')
        clp_buf_puts(f->out, "\n\n"); /* twice, in case the text ended in a backslash */
    clp_buf_printf(f->out, "#line %u ", line + n->shift);
    const char *path = n->path ? n->path : "source";
    if (n->quoted_name)
        clp_buf_puts(f->out, n->quoted_name);
    else
        clp_quote_c(f->how->hide_folders ? clp_path_base(path) : path, f->out);
    clp_buf_putc(f->out, '\n');
}

static bool include(flattener *f, const clp_header *h, const char *path, bool is_certain)
{
    file *state = &f->files[h->file_number];
    if (!state->first && !find_guard(f, h, state))
        return false;
    if (!includes_alike(state->first, h))
        return clp_fail(f->reason, "%s is linked into two folders that have different headers",
                        path);
    const macro *guard = macro_at(f, clp_buf_str(&state->guard));
    if (state->set_at <= guard->undefined_at || guard->is_popped)
        return expand(f, h, path, is_certain);
    clp_buf_printf(f->out,
                   "#ifndef %s\n#error clpipe took this header to be included already\n#endif\n",
                   state->guard.data);
    return true;
}

static void note_macro(flattener *f, const clp_directive *d)
{
    if (clp_equal(d->name, "define"))
        macro_at(f, d->rest)->was_defined = true;
    if (clp_equal(d->name, "undef"))
        macro_at(f, d->rest)->undefined_at = ++f->steps;
}

static bool sets_line(const clp_directive *d)
{
    return clp_equal(d->name, "line") || (*d->name >= '0' && *d->name <= '9');
}

static bool is_one_string(const char *text)
{
    const char *end = *text == '"' ? strchr(text + 1, '"') : NULL;
    return end && !end[1];
}

/* Only the compiler knows what a #line does that has a macro in it, or stands inside an #if. */
static void follow_line(const clp_directive *d, bool is_conditional, numbering *n)
{
    size_t digits = strspn(d->rest, "0123456789");
    const char *name = d->rest + digits + strspn(d->rest + digits, " \t");
    if (is_conditional || !clp_equal(d->name, "line") || !digits ||
        (*name && !is_one_string(name))) {
        n->is_unknown = true;
        return;
    }
    n->shift = clp_number_after(d->rest, "") - d->next_line;
    if (*name)
        n->quoted_name = name;
}

/* Writes the file's text with its includes replaced. A skipped group skips its #line too, so one
 * follows each later #else and #endif. */
static bool expand_body(flattener *f, const clp_header *h, const char *path, bool is_certain)
{
    const char *text = clp_buf_str(&h->text), *guard = clp_include_guard(&h->directives);
    /* The body of a guard that nothing has defined surely counts. */
    size_t copied = 0, conditions = 0, own = guard && !macro_at(f, guard)->was_defined;
    numbering lines = {.path = path};
    bool ok = true;
    for (size_t i = 0; ok && i < h->directives.count; i++) {
        const clp_directive *d = &h->directives.items[i];
        const clp_inclusion *found = &h->inclusions[i];
        bool ends_group = clp_equal(d->name, "endif") || clp_starts_with(d->name, "el");
        conditions += clp_starts_with(d->name, "if");
        conditions -= clp_equal(d->name, "endif");
        if (f->shows_places && sets_line(d))
            follow_line(d, conditions > (guard != NULL), &lines);
        note_macro(f, d);
        /* A header that is not found may be one for the host, in a group that is skipped. */
        bool is_left = clp_equal(d->name, "include") && !found->header;
        f->how->has_include |= is_left;
        f->how->is_open |= is_left && is_certain && conditions <= own;
        if (!found->header && !is_once(d) && !(ends_group && copied))
            continue;
        if (lines.is_unknown)
            return clp_fail(f->reason, "it uses __LINE__ or __FILE__, and before a header a #line "
                                       "that depends on a macro or an #if");
        clp_buf_add(f->out, text + copied, (ends_group ? d->end : d->start) - copied);
        copied = d->end;
        if (is_once(d))
            clp_buf_printf(f->out, "#define %s\n", clp_buf_str(&f->files[h->file_number].guard));
        if (found->header)
            ok = include(f, found->header, found->path, is_certain && conditions <= own);
        put_line(f, d->next_line, &lines);
    }
    clp_buf_add(f->out, text + copied, h->text.size - copied);
    return ok;
}

static bool expand(flattener *f, const clp_header *h, const char *path, bool is_certain)
{
    file *state = &f->files[h->file_number];
    f->steps += h->directives.count + 100;
    if (f->depth >= MOST_DEPTH)
        return clp_fail(f->reason, "its includes nest more than %d deep", MOST_DEPTH);
    if (f->depth && (f->steps > MOST_STEPS || f->out->size > MOST_BYTES))
        return clp_fail(f->reason, "its includes are too many or too large");
    if (state->is_made_up)
        clp_buf_printf(f->out, "#ifndef %s\n", clp_buf_str(&state->guard));
    if (path || state->is_made_up)
        put_line(f, 1, &(numbering){.path = path});
    state->set_at = state->sets_guard ? f->steps : 0;
    f->depth++;
    bool ok = expand_body(f, h, path, is_certain);
    f->depth--;
    if (!is_certain || state->guards_own_body)
        state->set_at = 0;
    if (state->is_made_up)
        clp_buf_puts(f->out, "\n\n#endif\n");
    return ok;
}

/* Whether the word stands alone in quotes or brackets, as it would on its way to _Pragma. */
static bool has_operand(const char *text, const char *word)
{
    for (const char *at = text; (at = strstr(at, word)); at++) {
        const char *before = at, *after = at + strlen(word);
        while (before > text && before[-1] == ' ')
            before--;
        after += strspn(after, " ");
        if (before > text && strchr("\"(", before[-1]) && *after && strchr("\")", *after))
            return true;
    }
    return false;
}

/* Refuses what can tell that a header is no longer a file of its own. */
static bool check_meaning(flattener *f, const clp_headers *all)
{
    if (all->count == 1)
        return true;
    bool has_pragma = clp_headers_mention(all, "_Pragma");
    f->how->shows_paths = clp_headers_mention(all, "__FILE__");
    f->shows_places = f->how->shows_paths || clp_headers_mention(all, "__LINE__") ||
                      clp_headers_mention(all, "__FILE_NAME__");
    for (size_t i = 0; i < all->count; i++) {
        const char *text = clp_buf_str(&all->items[i]->text);
        if (has_pragma && has_operand(text, "once"))
            return clp_fail(f->reason, "it uses _Pragma(\"once\")");
        for (const char *at = text; (at = strstr(at, "pop_macro"));) {
            at += strlen("pop_macro");
            macro_at(f, at + strspn(at, " \t(\\\""))->is_popped = true;
        }
    }
    if (f->how->shows_paths && all->is_respelled && !f->how->hide_folders)
        return clp_fail(f->reason, "it uses __FILE__, and two paths lead to one header");
    return !clp_headers_mention(all, "__INCLUDE_LEVEL__") ||
           clp_fail(f->reason, "it uses __INCLUDE_LEVEL__");
}

static bool write_all(flattener *f, const clp_headers *all)
{
    for (size_t i = 0; i < all->options->count; i++)
        if (clp_starts_with(all->options->items[i], "-D"))
            macro_at(f, all->options->items[i] + 2)->was_defined = true;
    f->files = clp_zalloc(all->count, sizeof *f->files);
    if (!f->files)
        return clp_fail(f->reason, "out of memory");
    bool ok = check_meaning(f, all) && include(f, all->items[0], all->items[0]->path, true);
    if (ok && (f->out->failed || f->names.keys.failed))
        ok = clp_fail(f->reason, "out of memory");
    for (size_t i = 0; i < all->count; i++)
        clp_buf_free(&f->files[i].guard);
    free(f->files);
    free(f->macros);
    clp_index_free(&f->names);
    return ok;
}

bool clp_flatten(clp_flattening *how, const char *path, clp_span text, clp_buf *out,
                 clp_buf *reason)
{
    clp_headers all = {.options = how->options, .resolve = how->resolve, .user = how->user};
    bool ok = clp_headers_find(&all, path, text, reason) &&
              write_all(&(flattener){.how = how, .out = out, .reason = reason}, &all);
    how->used_macro |= all.used_macro;
    how->is_open |= all.has_unknown_name;
    how->is_ambiguous |= all.is_ambiguous;
    if (how->files)
        clp_list_extend(how->files, &all.paths.keys);
    clp_headers_free(&all);
    return ok;
}
