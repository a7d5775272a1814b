/* A bundle's source image: each input with its headers in place, so that it needs no file. */
#include "base/index.h"
#include "cc/stages/stages.h"
#include "os/os.h"
#include "source/flatten.h"
#include "source/text.h"

#include <inttypes.h>
#include <stdlib.h>

/* What Clang read for each #include that it followed. */
typedef struct {
    clp_index places;
    const char **headers; /* by the number of the place */
    bool is_ambiguous;
} resolver;

static bool is_same_file(const char *a, const char *b)
{
    clp_file_info first, second;
    return clp_os_info(a, &first) == 0 && clp_os_info(b, &second) == 0 &&
           first.device == second.device && first.inode == second.inode;
}

static clp_buf place_of(const char *includer, unsigned long line)
{
    clp_buf place = {0};
    clp_file_info info;
    if (includer && !clp_os_info(includer, &info))
        clp_buf_printf(&place, "%" PRIu64 " %" PRIu64 " %lu", info.device, info.inode, line);
    return place;
}

static resolver make_resolver(const clp_list *inclusions)
{
    resolver r = {.headers = clp_zalloc(inclusions->count + 1, sizeof *r.headers)};
    for (size_t i = 0; i + 1 < inclusions->count; i += 2) {
        char *includer;
        unsigned long line = strtoul(inclusions->items[i], &includer, 10);
        clp_buf place = place_of(includer + 1, line);
        const char *header = inclusions->items[i + 1];
        if (place.size && !clp_starts_with(header, files_header_folder())) {
            const char **known = &r.headers[clp_index_add_span(&r.places, clp_buf_span(&place))];
            r.is_ambiguous |= *known && !is_same_file(*known, header);
            *known = header;
        }
        clp_buf_free(&place);
    }
    return r;
}

static const char *resolve(void *user, const char *includer, unsigned line)
{
    const resolver *r = user;
    clp_buf place = place_of(includer, line);
    size_t number = clp_index_find_span(&r->places, clp_buf_span(&place));
    clp_buf_free(&place);
    return number == CLP_NOT_FOUND ? NULL : r->headers[number];
}

/* Clang has the last word on which headers the program needs. */
static bool has_all_read(const clp_list *inclusions, const clp_list *headers, clp_buf *reason)
{
    clp_index present = {0};
    bool ok = true;
    for (size_t i = 0; i < headers->count; i++) {
        clp_buf place = place_of(headers->items[i], 0);
        clp_index_add_span(&present, clp_buf_span(&place));
        clp_buf_free(&place);
    }
    for (size_t i = 1; ok && i < inclusions->count; i += 2) {
        const char *header = inclusions->items[i];
        clp_buf place = place_of(header, 0);
        ok = !place.size || clp_starts_with(header, files_header_folder()) ||
             clp_index_find_span(&present, clp_buf_span(&place)) != CLP_NOT_FOUND ||
             clp_fail(reason, "it is not certain which #include means %s", header);
        clp_buf_free(&place);
    }
    clp_index_free(&present);
    return ok;
}

static bool add_unit(unit *u, const char *path, clp_flattening *how, clp_buf *out, clp_buf *reason)
{
    clp_span data;
    if (files_read_input(&u->files, path, &data) || !files_is_source(u->options, path, data))
        return clp_fail(reason, "%s is not source", path);
    clp_buf forced = {0}, text = {0};
    options_write_includes(&u->options->code, &forced);
    clp_clean_text(data, &text);
    bool ok =
        (!forced.size || clp_flatten(how, NULL, clp_buf_span(&forced), out, reason)) &&
        clp_flatten(how, clp_equal(path, "-") ? NULL : path, clp_buf_span(&text), out, reason);
    clp_buf_free(&forced);
    clp_buf_free(&text);
    return ok;
}

static bool add_units(unit *u, clp_flattening *how, clp_buf *units, clp_buf *reason)
{
    bool ok = true;
    clp_buf_truncate(units, 0);
    for (size_t i = 0; ok && i < u->request.job->input_count; i++) {
        clp_buf_add(units, "", i > 0);
        ok = add_unit(u, u->request.job->inputs[i], how, units, reason);
    }
    return ok;
}

exit_status stage_source_image(unit *u)
{
    resolver r = make_resolver(&u->inclusions);
    clp_list headers = {0};
    clp_flattening how = {.options = &u->build,
                          .resolve = resolve,
                          .user = &r,
                          .hide_folders = true,
                          .files = &headers};
    clp_buf units = {0}, reason = {0};
    clp_list needs = {0};
    bool ok = add_units(u, &how, &units, &reason);
    /* Folders would tie the bytes to this machine, so they stay only for a program that sees them.
     */
    if (ok && clp_span_find(clp_buf_span(&units), "__FILE__")) {
        how.hide_folders = false;
        ok = add_units(u, &how, &units, &reason);
    }
    for (size_t i = 0; i < headers.count; i++) /* those that Clang skipped count too */
        files_depend_on(&u->files, headers.items[i]);
    if (ok && r.is_ambiguous)
        ok = clp_fail(&reason, "one #include names several files");
    ok = ok && has_all_read(&u->inclusions, &headers, &reason);
    /* Another -D could name another header, which the image does not have. */
    if (how.used_macro)
        clp_list_add(&needs, "same-options");
    if (ok)
        add_image(u, CLP_SOURCE, clp_buf_span(&units), &needs);
    else if (u->request.job->plan->is_default)
        warn("%s: the bundle has no source image: %s", u->name, reason.data);
    else
        fail(STATUS_BAD_INPUT, "%s: the source cannot go in a bundle: %s", u->name, reason.data);
    clp_list_free(&u->inclusions);
    clp_index_free(&r.places);
    free(r.headers);
    clp_list_free(&headers);
    clp_list_free(&needs);
    clp_buf_free(&units);
    clp_buf_free(&reason);
    return ok || u->request.job->plan->is_default ? STATUS_DONE : STATUS_BAD_INPUT;
}
