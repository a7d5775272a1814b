#include "forms/bundle_parts.h"

#include "forms/bundle_layout.h"

#include <stdlib.h>
#include <string.h>

/* Appends the bytes at that offset, which must lie within the origin's size. */
static bool copy_part(clp_origin origin, uint64_t offset, uint64_t size, clp_buf *out,
                      clp_buf *error)
{
    CLP_ASSERT(offset <= origin.size && size <= origin.size - offset);
    char *room = clp_buf_grow(out, (size_t)size);
    if (!room)
        return clp_fail(error, "out of memory");
    if (!origin.file) {
        memcpy(room, origin.memory + offset, (size_t)size);
        return true;
    }
    size_t got = 0;
    int status = clp_os_read_at(origin.file, offset, room, (size_t)size, &got);
    if (status)
        return clp_fail(error, "%s", strerror(status));
    if (got < size)
        return clp_fail(error, "the bundle was cut short while it was being read");
    return true;
}

static bool read_table(clp_bundle *bundle, clp_buf *error)
{
    clp_parts *parts = bundle->parts;
    clp_span head = clp_buf_span(&parts->head);
    clp_place place;
    if (!clp_records_check_header(head, parts->origin.size, &CLP_BUNDLE, error) ||
        !clp_bundle_find_table(head, parts->origin.size, &place, error) ||
        !copy_part(parts->origin, place.offset, place.size, &parts->table, error) ||
        !clp_bundle_read_table(clp_buf_span(&parts->table), place, bundle, &parts->codes, error))
        return false;
    parts->fetched = clp_zalloc(parts->codes.size / CLP_PLACE_SIZE, sizeof *parts->fetched);
    return parts->fetched || clp_fail(error, "out of memory");
}

bool clp_bundle_open(clp_origin origin, clp_bundle *bundle, clp_buf *error)
{
    *bundle = (clp_bundle){0};
    if (origin.size < CLP_HEAD_SIZE)
        return true;
    /* If this fails, the caller reads the whole, and says what is wrong. Some files of the system
     * are shorter than their size says. */
    clp_buf head = {0}, ignored = {0};
    bool has_index = copy_part(origin, 0, CLP_HEAD_SIZE, &head, &ignored) &&
                     clp_bundle_has_index(clp_buf_span(&head));
    clp_buf_free(&ignored);
    if (has_index)
        bundle->parts = clp_zalloc(1, sizeof *bundle->parts);
    if (!bundle->parts) {
        clp_buf_free(&head);
        return true;
    }
    *bundle->parts = (clp_parts){.origin = origin, .head = head};
    return read_table(bundle, error);
}

/* The head has the checksums of the whole file and of the table. */
clp_span clp_bundle_identity(const clp_bundle *bundle)
{
    CLP_ASSERT(bundle->parts);
    return clp_buf_span(&bundle->parts->head);
}

bool clp_bundle_fetch(const clp_bundle *bundle, const clp_image *image, clp_buf *error)
{
    if (image->data.data)
        return true;
    clp_parts *parts = bundle->parts;
    CLP_ASSERT(parts);
    clp_buf *code = &parts->fetched[image->code];
    if (!code->data) {
        if (clp_bundle_is_detached(bundle))
            return clp_fail(error, "its code was not kept");
        clp_place place;
        if (!clp_bundle_find_code(parts->codes, image->code, parts->origin.size, &place, error) ||
            !copy_part(parts->origin, place.offset, place.size + 1, code, error) ||
            !clp_bundle_check_code(code->data, place, error)) {
            clp_buf_free(code);
            return false;
        }
        clp_buf_truncate(code, (size_t)place.size);
    }
    bundle->images[image - bundle->images].data = clp_buf_span(code);
    return true;
}

void clp_bundle_detach(clp_bundle *bundle)
{
    CLP_ASSERT(bundle->parts);
    bundle->parts->origin = (clp_origin){0};
}

bool clp_bundle_is_detached(const clp_bundle *bundle)
{
    return bundle->parts && !bundle->parts->origin.size;
}
