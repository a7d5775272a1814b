/* The list of headers is also the queue of the search: each is scanned in turn, and what it
 * includes is added at the end. An #include is tried in every folder, and not only until the first
 * match, so that no compiler's order of folders can lead to a file that was missed. */
#include "source/headers.h"

#include "base/hash.h"
#include "os/paths.h"
#include "source/header_names.h"
#include "source/text.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_BYTES = 64 << 20 };

/* How the search came to a file. These letters go into the identity. */
enum { BESIDE_INCLUDER = '"', IN_OPTION_FOLDER = 'I', IN_CURRENT_FOLDER = '.', RESOLVED = '=' };

/* An #include that uses macros, and the name that it was last taken for. */
typedef struct {
    clp_header *includer;
    size_t index; /* of the directive */
    clp_buf name;
} computed;

typedef struct {
    clp_headers *all;
    clp_buf *reason;
    clp_list folders; /* of the -I options */
    clp_macros macros;
    computed *computed;
    size_t computed_count, computed_capacity;
} finder;

typedef struct {
    char text[96];
} file_id;

/* Names a file, or with `folder` a file in that folder, whatever paths led to them. */
static file_id id_of(const clp_file_info *file, const clp_file_info *folder)
{
    file_id id;
    (void)snprintf(id.text, sizeof id.text, "%" PRIx64 " %" PRIx64 " %" PRIx64 " %" PRIx64,
                   file->device, file->inode, folder ? folder->device : 0,
                   folder ? folder->inode : 0);
    return id;
}

static file_id place_of(finder *f, const char *path, const clp_file_info *info)
{
    clp_buf folder = {0};
    clp_file_info folder_info = {0};
    clp_buf_add(&folder, clp_path_folder(path).data, clp_path_folder(path).size);
    f->all->identity.failed |= folder.failed;
    clp_os_info(clp_buf_str(&folder), &folder_info);
    clp_buf_free(&folder);
    return id_of(info, &folder_info);
}

/* NULL when memory runs out. */
static clp_header *new_header(clp_headers *all, const char *path, const clp_file_info *info)
{
    if (!clp_reserve(&all->items, &all->capacity, all->count + 1, sizeof(clp_header *)))
        return NULL;
    clp_header *header = clp_zalloc(1, sizeof *header);
    if (!header)
        return NULL;
    header->path = path;
    header->number = all->count;
    header->file_number = clp_index_add(&all->files, id_of(info, NULL).text);
    all->items[all->count++] = header;
    return header;
}

/* False when memory runs out. */
static bool find_directives(clp_header *header)
{
    if (header->text.failed ||
        !clp_find_directives(clp_buf_span(&header->text), &header->directives))
        return false;
    header->inclusions = clp_zalloc(header->directives.count + 1, sizeof *header->inclusions);
    return header->inclusions != NULL;
}

static bool add_file(finder *f, const char *path, const clp_file_info *info, clp_span raw)
{
    clp_headers *all = f->all;
    const char *title = path ? path : "the source";
    clp_header *header = new_header(all, path, info);
    if (!header)
        return clp_fail(f->reason, "out of memory");
    if (!clp_clean_text(raw, &header->text))
        return clp_fail(f->reason, "%s " CLP_NOT_TEXT, title);
    if (header->file_number == CLP_NOT_FOUND || !find_directives(header))
        return clp_fail(f->reason, "out of memory");
    bool is_source = header->number == 0;
    if (!is_source && !clp_span_is(raw, clp_buf_str(&header->text)))
        all->needed_cleaning = true;
    clp_buf_printf(&all->identity, "file %s\n", clp_digest_of(raw).hex);
    if (header->directives.is_uncertain)
        return clp_fail(f->reason, "%s has a trigraph, a raw string or an open comment", title);
    return true;
}

static bool read_header(finder *f, const char *path, clp_file_info *info)
{
    clp_buf raw = {0};
    int error = clp_os_read_regular(path, MOST_BYTES, &raw, info);
    bool ok;
    if (error)
        ok = clp_fail(f->reason, "cannot read %s: %s", path, strerror(error));
    else
        ok = add_file(f, path, info, clp_buf_span(&raw));
    clp_buf_free(&raw);
    return ok;
}

/* Notes the file at `path`, if there is one, and makes it the inclusion's unless that has one.
 * Like the other steps of the search, it gives false only for a fault, and not for a missing file.
 */
static bool try_path(finder *f, const char *path, char kind, clp_inclusion *inclusion)
{
    clp_headers *all = f->all;
    clp_file_info info;
    if (clp_os_info(path, &info) || info.is_folder)
        return true;
    size_t number = clp_index_add(&all->places, place_of(f, path, &info).text);
    if (inclusion->header && inclusion->header->number == number)
        return true;
    size_t spelling = clp_index_add(&all->paths, path);
    if (number == CLP_NOT_FOUND || spelling == CLP_NOT_FOUND)
        return clp_fail(f->reason, "out of memory");
    path = all->paths.keys.items[spelling];
    bool is_new = number == all->count;
    if (is_new && !read_header(f, path, &info))
        return false;
    clp_header *header = all->items[number];
    clp_buf_printf(&all->identity, "%c %zu %zu\n", kind, number, header->file_number);
    all->is_respelled |= !clp_equal(header->path, path);
    all->is_ambiguous |= inclusion->header && inclusion->header->file_number != header->file_number;
    if (!inclusion->header)
        *inclusion = (clp_inclusion){header, path};
    return true;
}

static bool try_folder(finder *f, clp_span folder, clp_span name, char kind, clp_inclusion *found)
{
    clp_buf path = {0};
    if (!clp_os_is_absolute(name.data) && !clp_span_is(folder, "."))
        clp_buf_printf(&path, "%.*s/", (int)folder.size, folder.data);
    clp_buf_add(&path, name.data, name.size);
    bool ok;
    if (path.failed)
        ok = clp_fail(f->reason, "out of memory");
    else
        ok = try_path(f, path.data, kind, found);
    clp_buf_free(&path);
    return ok;
}

static bool try_all_folders(finder *f, const clp_header *includer, clp_span name, bool is_quoted,
                            clp_inclusion *found)
{
    if (is_quoted && includer->path &&
        !try_folder(f, clp_path_folder(includer->path), name, BESIDE_INCLUDER, found))
        return false;
    for (size_t i = 0; i < f->folders.count; i++)
        if (!try_folder(f, clp_span_of(f->folders.items[i]), name, IN_OPTION_FOLDER, found))
            return false;
    return try_folder(f, clp_span_of("."), name, IN_CURRENT_FOLDER, found);
}

/* Looks for the "name" or <name> in `spelled`, for the includer's directive at `index`. */
static bool search(finder *f, clp_header *includer, size_t index, const char *spelled)
{
    CLP_ASSERT(index < includer->directives.count);
    clp_inclusion *found = &includer->inclusions[index];
    bool is_quoted = *spelled == '"';
    const char *end = strchr(spelled + 1, is_quoted ? '"' : '>');
    clp_span name = {spelled + 1, end ? (size_t)(end - spelled - 1) : 0};
    clp_buf_printf(&f->all->identity, "include %zu %zu\n", includer->number, index);
    bool ok = true;
    if (name.size)
        ok = try_all_folders(f, includer, name, is_quoted, found);
    f->all->has_missing |= !found->header;
    return ok;
}

/* Follows an #include now, or if a macro gives its name, leaves it for follow_computed. */
static bool follow(finder *f, clp_header *header, size_t index)
{
    const clp_directive *d = &header->directives.items[index];
    bool is_literal = *d->rest == '"' || *d->rest == '<';
    const char *seen = NULL; /* the file that a compiler has read for it */
    if (f->all->resolve)
        seen = f->all->resolve(f->all->user, header->path, d->line);
    f->all->used_macro |= !is_literal;
    if (seen)
        return try_path(f, seen, RESOLVED, &header->inclusions[index]);
    if (is_literal)
        return search(f, header, index, d->rest);
    if (!clp_reserve(&f->computed, &f->computed_capacity, f->computed_count + 1, sizeof(computed)))
        return clp_fail(f->reason, "out of memory");
    f->computed[f->computed_count++] = (computed){.includer = header, .index = index};
    return true;
}

static bool scan(finder *f, clp_header *header)
{
    for (size_t i = 0; i < header->directives.count; i++) {
        const clp_directive *d = &header->directives.items[i];
        if (clp_has_word("include_next import embed __include_macros", d->name) ||
            strstr(d->rest, "__has_include") || strstr(d->rest, "__has_embed"))
            return clp_fail(f->reason, "it looks for files with #%s %.40s", d->name, d->rest);
        if (clp_equal(d->name, "define"))
            clp_macros_define(&f->macros, d->rest, false);
        if (clp_equal(d->name, "undef"))
            clp_macros_undefine(&f->macros, d->rest);
        if (clp_equal(d->name, "include") && !follow(f, header, i))
            return false;
    }
    return true;
}

/* Follows each #include whose name a macro gives. This runs whenever all known files have been
 * scanned. A name counts only if the definitions in the files that it led to leave it as it was. */
static bool follow_computed(finder *f)
{
    bool ok = true;
    f->all->has_unknown_name = false;
    for (size_t i = 0; ok && i < f->computed_count; i++) {
        computed *each = &f->computed[i];
        clp_buf name = {0};
        const char *operand = each->includer->directives.items[each->index].rest;
        bool has_name = clp_header_name(&f->macros, operand, &name) && !name.failed;
        if (!has_name || (each->name.size && !clp_equal(each->name.data, name.data))) {
            f->all->has_unknown_name = true;
            each->includer->inclusions[each->index] = (clp_inclusion){0};
        } else if (!each->name.size) {
            clp_buf_puts(&each->name, name.data);
            ok = search(f, each->includer, each->index, name.data);
        }
        clp_buf_free(&name);
    }
    return ok;
}

static void read_options(finder *f)
{
    for (size_t i = 0; i < f->all->options->count; i++) {
        const char *option = f->all->options->items[i];
        if (clp_starts_with(option, "-I"))
            clp_list_add(&f->folders, option + 2);
        else if (clp_starts_with(option, "-D"))
            clp_macros_define(&f->macros, option + 2, true);
        else if (clp_starts_with(option, "-U"))
            clp_macros_undefine(&f->macros, option + 2);
    }
}

bool clp_headers_find(clp_headers *all, const char *path, clp_span source, clp_buf *reason)
{
    finder f = {.all = all, .reason = reason};
    clp_file_info info = {0};
    read_options(&f);
    file_id place = {"memory"};
    if (path) {
        clp_os_info(path, &info);
        place = place_of(&f, path, &info);
    }
    clp_index_add(&all->places, place.text);
    bool ok = add_file(&f, path, &info, source);
    for (size_t i = 0; ok && i < all->count; i++) {
        ok = scan(&f, all->items[i]);
        if (ok && i + 1 == all->count)
            ok = follow_computed(&f);
    }
    if (ok && (all->identity.failed || all->options->failed || all->places.keys.failed ||
               f.folders.failed || f.macros.names.keys.failed))
        ok = clp_fail(reason, "out of memory");
    for (size_t i = 0; i < f.computed_count; i++)
        clp_buf_free(&f.computed[i].name);
    free(f.computed);
    clp_list_free(&f.folders);
    clp_macros_free(&f.macros);
    return ok;
}

bool clp_headers_mention(const clp_headers *headers, const char *text)
{
    for (size_t i = 0; i < headers->count; i++)
        if (clp_span_find(clp_buf_span(&headers->items[i]->text), text))
            return true;
    for (size_t i = 0; i < headers->options->count; i++)
        if (strstr(headers->options->items[i], text))
            return true;
    return false;
}

bool clp_headers_have(const clp_headers *headers, const char *path)
{
    clp_file_info info;
    return !clp_os_info(path, &info) &&
           clp_index_find(&headers->files, id_of(&info, NULL).text) != CLP_NOT_FOUND;
}

void clp_headers_free(clp_headers *headers)
{
    for (size_t i = 0; i < headers->count; i++) {
        clp_buf_free(&headers->items[i]->text);
        clp_directives_free(&headers->items[i]->directives);
        free(headers->items[i]->inclusions);
        free(headers->items[i]);
    }
    free(headers->items);
    clp_index_free(&headers->places);
    clp_index_free(&headers->files);
    clp_index_free(&headers->paths);
    clp_buf_free(&headers->identity);
    *headers = (clp_headers){0};
}
