/* The source stage makes a bundle's source image, which a driver compiles where no other image
 * suits the device. The image must need no file, so source/flatten.h puts each header in the place
 * of its #include. The inputs follow each other in the image, with a NUL between them.
 *
 * Flattening does not run the preprocessor, so it takes Clang's word for which file an #include
 * meant. The image is made only if it has every header that Clang read. */
#include "base/index.h"
#include "cc/stages/stages.h"
#include "os/os.h"
#include "source/flatten.h"
#include "source/text.h"

#include <inttypes.h>
#include <stdlib.h>

/* The header that Clang read for each #include that it followed. */
typedef struct {
    clp_index places;     /* of the directives, as place_of spells them */
    const char **headers; /* by the number of the place */
    bool is_ambiguous;    /* one directive was followed twice, to different files */
} resolver;

/* A key for a line of a file, which is the same whatever path leads to the file. It is empty if the
 * file is not on the disk. `path` may be NULL. */
static clp_buf place_of(const char *path, unsigned line)
{
    clp_buf place = {0};
    clp_file_info info;
    if (path && clp_os_info(path, &info) == 0)
        clp_buf_printf(&place, "%" PRIu64 " %" PRIu64 " %u", info.device, info.inode, line);
    return place;
}

static clp_buf identity_of(const char *path)
{
    return place_of(path, 0);
}

static resolver make_resolver(const unit *u)
{
    resolver r = {.headers = clp_zalloc(u->inclusion_count + 1, sizeof *r.headers)};
    for (size_t i = 0; i < u->inclusion_count; i++) {
        const inclusion *followed = &u->inclusions[i];
        const char *header = clp_buf_str(&followed->header);
        clp_buf place = place_of(clp_buf_str(&followed->includer), followed->line);
        if (place.size && !files_is_own_header(header)) {
            size_t number = clp_index_add(&r.places, place.data);
            if (r.headers[number] && !files_are_same(r.headers[number], header))
                r.is_ambiguous = true;
            r.headers[number] = header;
        }
        clp_buf_free(&place);
    }
    return r;
}

/* The header that Clang read for the #include on that line, or NULL. */
static const char *resolve(void *user, const char *includer, unsigned line)
{
    const resolver *r = user;
    clp_buf place = place_of(includer, line);
    size_t number = clp_index_find_span(&r->places, clp_buf_span(&place));
    clp_buf_free(&place);
    return number == CLP_NOT_FOUND ? NULL : r->headers[number];
}

/* A header of the program's that Clang read, and that is not among `flattened`, or NULL. */
static const char *find_missing_header(const unit *u, const clp_list *flattened)
{
    clp_index present = {0};
    for (size_t i = 0; i < flattened->count; i++) {
        clp_buf identity = identity_of(flattened->items[i]);
        clp_index_add_span(&present, clp_buf_span(&identity));
        clp_buf_free(&identity);
    }
    const char *missing = NULL;
    for (size_t i = 0; !missing && i < u->inclusion_count; i++) {
        const char *header = clp_buf_str(&u->inclusions[i].header);
        clp_buf identity = identity_of(header);
        bool is_programs = identity.size && !files_is_own_header(header);
        if (is_programs && clp_index_find(&present, identity.data) == CLP_NOT_FOUND)
            missing = header;
        clp_buf_free(&identity);
    }
    clp_index_free(&present);
    return missing;
}

/* Appends the files of -include, and then the input. */
static bool flatten_input(unit *u, const char *path, clp_flattening *how, clp_buf *out,
                          clp_buf *reason)
{
    clp_span data;
    exit_status status = files_read_input(&u->files, path, &data);
    if (status || !files_is_source(u->options->language, path, data))
        return clp_fail(reason, "%s is not source", path);
    clp_buf forced = {0}, text = {0};
    options_write_includes(&u->options->code, &forced);
    clp_clean_text(data, &text);
    bool ok = true;
    if (forced.size)
        ok = clp_flatten(how, NULL, clp_buf_span(&forced), out, reason);
    if (ok)
        ok = clp_flatten(how, clp_equal(path, "-") ? NULL : path, clp_buf_span(&text), out, reason);
    clp_buf_free(&forced);
    clp_buf_free(&text);
    return ok;
}

static bool flatten_inputs(unit *u, clp_flattening *how, clp_buf *text, clp_buf *reason)
{
    const job *j = u->request.job;
    for (size_t i = 0; i < j->input_count; i++) {
        if (i > 0)
            clp_buf_putc(text, '\0');
        if (!flatten_input(u, j->inputs[i], how, text, reason))
            return false;
    }
    return true;
}

/* The names of folders would tie the image's bytes to the machine that made it, so they stay only
 * for a program that can see them. */
static bool flatten_program(unit *u, clp_flattening *how, clp_buf *text, clp_buf *reason)
{
    how->hide_folders = true;
    if (!flatten_inputs(u, how, text, reason))
        return false;
    if (!clp_span_find(clp_buf_span(text), "__FILE__"))
        return true;
    how->hide_folders = false;
    clp_buf_truncate(text, 0);
    return flatten_inputs(u, how, text, reason);
}

static bool check_headers(const unit *u, const resolver *r, const clp_list *flattened,
                          clp_buf *reason)
{
    if (r->is_ambiguous)
        return clp_fail(reason, "one #include names several files");
    const char *missing = find_missing_header(u, flattened);
    if (missing)
        return clp_fail(reason, "it is not certain which #include means %s", missing);
    return true;
}

static bool add_source_image(unit *u, clp_buf *reason)
{
    resolver r = make_resolver(u);
    clp_list headers = {0}, needs = {0};
    clp_buf text = {0};
    clp_flattening how = {.options = &u->build, .resolve = resolve, .user = &r, .files = &headers};
    bool ok = flatten_program(u, &how, &text, reason);
    /* The image also has the headers of branches that Clang skipped, and so depends on them. */
    for (size_t i = 0; i < headers.count; i++)
        files_depend_on(&u->files, headers.items[i]);
    if (ok)
        ok = check_headers(u, &r, &headers, reason);
    /* Where a macro names a header, another -D could name one that the image does not have. And a
     * variant's own headers are not for the loads that fit no variant. */
    if (how.used_macro || u->request.variant->has_own_headers)
        clp_list_add(&needs, "same-options");
    if (ok)
        add_image(u, CLP_SOURCE, clp_buf_span(&text), &needs);
    clp_index_free(&r.places);
    free(r.headers);
    clp_list_free(&headers);
    clp_list_free(&needs);
    clp_buf_free(&text);
    return ok;
}

exit_status stage_source_image(unit *u)
{
    clp_buf reason = {0};
    exit_status status = STATUS_DONE;
    bool was_added = add_source_image(u, &reason);
    if (!was_added && u->plan->is_default)
        unit_warn_of_lack(u, "source image", reason.data);
    else if (!was_added)
        status = fail(STATUS_BAD_INPUT, "%s: the source cannot go in a bundle: %s", u->name,
                      reason.data);
    clp_buf_free(&reason);
    return status;
}
