/* headers.c finds the files, and this copies them out in the order of their #include lines, with a
 * #line after each so that messages keep their places.
 *
 * No condition is evaluated, so a header is written again at each #include of it, and its guard
 * keeps the driver from reading it twice. A header with #pragma once gets a guard that is made up.
 * That alone would never end for headers that include each other, so a header is left out where its
 * guard is sure to be defined. To know that, the flattener counts steps, and compares the step at
 * which a header set its guard with the last step at which an #undef named it.
 *
 * Captures are named for the bytes that this writes, so those must not change. */
#include "source/flatten.h"

#include "os/paths.h"
#include "source/headers.h"

#include <stdlib.h>
#include <string.h>

/* Steps also bound the work: a file costs one for each directive, and STEPS_FOR_A_FILE. */
enum { MOST_DEPTH = 64, MOST_STEPS = 4000000, STEPS_FOR_A_FILE = 100, MOST_BYTES = 64 << 20 };

/* What is known of a file at the current place in the output. */
typedef struct {
    const clp_header *first; /* the header as which the file was first met, or NULL */
    clp_buf guard;           /* the name of its guard, or empty */
    bool is_made_up;         /* the guard is ours, and stands for #pragma once */
    bool sets_guard;         /* reading the file defines the guard, whatever its conditions are */
    bool guards_own_body;    /* the guard is trusted only to keep the file from including itself */
    size_t set_at;           /* if not 0, the step since which its guard is surely defined */
} file;

typedef struct {
    size_t undefined_at; /* the step of its last #undef, or 0 */
    bool was_defined;    /* by an option or by any #define so far */
    bool is_popped;      /* some pop_macro names it, which may undefine it anywhere */
} macro;

typedef struct {
    clp_flattening *how;
    clp_buf *out, *reason;
    file *files; /* by a header's file_number */
    size_t files_met, steps;
    unsigned depth;    /* of #include */
    bool shows_places; /* the program can see lines and file names */
    clp_index names;   /* of macros */
    macro *macros;     /* by the number of the name */
    macro spare;       /* stands for any macro once memory has run out */
    size_t macro_capacity;
} flattener;

/* What a file's lines are called, which its own #line directives may change. */
typedef struct {
    const char *path;
    const char *quoted_name; /* NULL until a #line gives one */
    unsigned shift;          /* added to a line's true number; it may wrap around */
    bool is_unknown;
} numbering;

/* Here and below, `is_certain` says that the #include is outside every condition. */
static bool expand(flattener *f, const clp_header *header, const char *path, bool is_certain);

/* What is known of the macro whose name `text` starts with. The next call may move it. */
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

/* Fills in the state of a file that is met for the first time. */
static bool find_guard(flattener *f, const clp_header *header, file *state)
{
    const clp_directives *directives = &header->directives;
    const char *guard = clp_include_guard(directives);
    bool is_ifndef = guard && clp_equal(directives->items[0].name, "ifndef");
    size_t conditions = 0, conditions_of_guard = is_ifndef ? 1 : 0;
    bool is_conditional = false; /* a #pragma once stands in a condition other than the guard's */
    state->first = header;
    f->files_met++;
    for (size_t i = 0; i < directives->count; i++) {
        conditions = clp_depth_after(&directives->items[i], conditions);
        if (is_once(&directives->items[i])) {
            state->is_made_up = true;
            is_conditional |= conditions > conditions_of_guard;
        }
    }
    if (state->is_made_up)
        clp_buf_printf(&state->guard, "CLPIPE_ONCE_%zu", f->files_met);
    else if (guard)
        clp_buf_add(&state->guard, guard, strcspn(guard, " \t\v\f"));
    state->sets_guard = state->guard.size && !is_conditional;
    state->guards_own_body = guard && !is_ifndef && !state->is_made_up;
    f->out->failed |= state->guard.failed;
    if (conditions)
        return clp_fail(f->reason, "an #if does not end in its own file");
    return true;
}

/* Whether a file that is linked into two folders includes the same files from both. If not, the
 * program has no one meaning, since compilers differ on which folder they look in. */
static bool includes_alike(const clp_header *a, const clp_header *b)
{
    if (a == b)
        return true;
    if (a->directives.count != b->directives.count)
        return false;
    for (size_t i = 0; i < a->directives.count; i++) {
        const clp_header *one = a->inclusions[i].header, *other = b->inclusions[i].header;
        if (one != other && (!one || !other || one->file_number != other->file_number))
            return false;
    }
    return true;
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

/* Writes a header, or where its guard is sure to be defined, only a check that this is so. */
static bool include(flattener *f, const clp_header *header, const char *path, bool is_certain)
{
    file *state = &f->files[header->file_number];
    if (!state->first && !find_guard(f, header, state))
        return false;
    if (!includes_alike(state->first, header))
        return clp_fail(f->reason, "%s is linked into two folders that have different headers",
                        path);
    const macro *guard = macro_at(f, clp_buf_str(&state->guard));
    bool is_surely_defined = state->set_at > guard->undefined_at && !guard->is_popped;
    if (!is_surely_defined)
        return expand(f, header, path, is_certain);
    clp_buf_printf(f->out,
                   "#ifndef %s\n#error clpipe took this header to be included already\n#endif\n",
                   state->guard.data);
    return true;
}

static void note_macro(flattener *f, const clp_directive *d)
{
    if (clp_equal(d->name, "define"))
        macro_at(f, d->rest)->was_defined = true;
    if (clp_equal(d->name, "undef")) {
        f->steps++;
        macro_at(f, d->rest)->undefined_at = f->steps;
    }
}

static bool sets_line(const clp_directive *d)
{
    return clp_equal(d->name, "line") || (*d->name >= '0' && *d->name <= '9');
}

static bool is_one_string(const char *text)
{
    if (*text != '"')
        return false;
    const char *end = strchr(text + 1, '"');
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

/* How far the writing of one file has come. */
typedef struct {
    const clp_header *header;
    size_t copied; /* bytes of its text that are written or replaced */
    numbering lines;
} body;

static bool ends_group(const clp_directive *d)
{
    return clp_equal(d->name, "endif") || clp_starts_with(d->name, "el");
}

/* Writes the text up to a directive, then what stands for the directive, and then a #line. */
static bool replace_directive(flattener *f, body *b, size_t index, bool is_certain)
{
    const clp_directive *d = &b->header->directives.items[index];
    const clp_inclusion *found = &b->header->inclusions[index];
    if (b->lines.is_unknown)
        return clp_fail(f->reason, "it uses __LINE__ or __FILE__, and before a header a #line "
                                   "that depends on a macro or an #if");
    size_t kept_until = ends_group(d) ? d->end : d->start;
    CLP_ASSERT(b->copied <= kept_until);
    clp_buf_add(f->out, clp_buf_str(&b->header->text) + b->copied, kept_until - b->copied);
    b->copied = d->end;
    if (is_once(d))
        clp_buf_printf(f->out, "#define %s\n",
                       clp_buf_str(&f->files[b->header->file_number].guard));
    bool ok = true;
    if (found->header)
        ok = include(f, found->header, found->path, is_certain);
    put_line(f, d->next_line, &b->lines);
    return ok;
}

/* Writes the file's text with its includes replaced. */
static bool expand_body(flattener *f, const clp_header *header, const char *path, bool is_certain)
{
    const char *guard = clp_include_guard(&header->directives);
    size_t conditions = 0, conditions_of_guard = guard ? 1 : 0;
    /* The condition of a guard that nothing has defined surely holds. */
    size_t sure_conditions = guard && !macro_at(f, guard)->was_defined ? 1 : 0;
    body b = {.header = header, .lines = {.path = path}};
    for (size_t i = 0; i < header->directives.count; i++) {
        const clp_directive *d = &header->directives.items[i];
        bool has_header = header->inclusions[i].header != NULL;
        conditions = clp_depth_after(d, conditions);
        bool is_certain_here = is_certain && conditions <= sure_conditions;
        if (f->shows_places && sets_line(d))
            follow_line(d, conditions > conditions_of_guard, &b.lines);
        note_macro(f, d);
        /* A header that is not found may be one for the host, in a group that is skipped. */
        if (clp_equal(d->name, "include") && !has_header) {
            f->how->has_include = true;
            f->how->is_open |= is_certain_here;
        }
        /* A skipped group skips the #line in it too, so one follows each later #else and #endif. */
        bool needs_line = ends_group(d) && b.copied;
        if (!has_header && !is_once(d) && !needs_line)
            continue;
        if (!replace_directive(f, &b, i, is_certain_here))
            return false;
    }
    clp_buf_add(f->out, clp_buf_str(&header->text) + b.copied, header->text.size - b.copied);
    return true;
}

static bool expand(flattener *f, const clp_header *header, const char *path, bool is_certain)
{
    file *state = &f->files[header->file_number];
    f->steps += header->directives.count + STEPS_FOR_A_FILE;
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
    bool ok = expand_body(f, header, path, is_certain);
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
    for (const char *at = strstr(text, word); at; at = strstr(at + 1, word)) {
        const char *before = at, *after = at + strlen(word);
        while (before > text && before[-1] == ' ')
            before--;
        after += strspn(after, " ");
        if (before > text && strchr("\"(", before[-1]) && *after && strchr("\")", *after))
            return true;
    }
    return false;
}

static void note_popped_macros(flattener *f, const char *text)
{
    static const char pragma[] = "pop_macro";
    for (const char *at = strstr(text, pragma); at; at = strstr(at + 1, pragma)) {
        const char *operand = at + strlen(pragma);
        macro_at(f, operand + strspn(operand, " \t(\\\""))->is_popped = true;
    }
}

/* Refuses a program that can tell that a header is no longer a file of its own. */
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
        note_popped_macros(f, text);
    }
    if (f->how->shows_paths && all->is_respelled && !f->how->hide_folders)
        return clp_fail(f->reason, "it uses __FILE__, and two paths lead to one header");
    if (clp_headers_mention(all, "__INCLUDE_LEVEL__"))
        return clp_fail(f->reason, "it uses __INCLUDE_LEVEL__");
    return true;
}

static bool write_all(flattener *f, const clp_headers *all)
{
    for (size_t i = 0; i < all->options->count; i++)
        if (clp_starts_with(all->options->items[i], "-D"))
            macro_at(f, all->options->items[i] + 2)->was_defined = true;
    f->files = clp_zalloc(all->count, sizeof *f->files);
    if (!f->files)
        return clp_fail(f->reason, "out of memory");
    bool ok = check_meaning(f, all);
    if (ok)
        ok = include(f, all->items[0], all->items[0]->path, true);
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
    flattener f = {.how = how, .out = out, .reason = reason};
    bool ok = clp_headers_find(&all, path, text, reason);
    if (ok)
        ok = write_all(&f, &all);
    how->used_macro |= all.used_macro;
    how->is_open |= all.has_unknown_name;
    how->is_ambiguous |= all.is_ambiguous;
    if (how->files)
        clp_list_extend(how->files, &all.paths.keys);
    clp_headers_free(&all);
    return ok;
}
