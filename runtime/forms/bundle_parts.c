#include "forms/bundle_parts.h"

#include "forms/bundle_layout.h"

#include <stdlib.h>
#include <string.h>

/* Appends the bytes at that offset, which must lie within the origin's size. */
static bool copy_bytes(clp_origin origin, uint64_t offset, uint64_t size, clp_buf *out,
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

/* Puts a part in the empty `out`, which stays empty after a failure. */
static bool read_part(clp_origin origin, clp_span places, size_t position, clp_buf *out,
                      clp_buf *error)
{
    clp_place place;
    if (!clp_bundle_find_part(places, position, origin.size, &place, error) ||
        !copy_bytes(origin, place.offset, place.size + 1, out, error) ||
        !clp_bundle_check_part(out->data, place, error)) {
        clp_buf_free(out);
        return false;
    }
    clp_buf_truncate(out, (size_t)place.size);
    return true;
}

bool clp_bundle_open(clp_origin origin, clp_bundle *bundle, clp_buf *error)
{
    *bundle = (clp_bundle){0};
    if (origin.size < CLP_HEAD_SIZE)
        return true;
    /* If this fails, the caller reads the whole, and says what is wrong. Some files of the system
     * are shorter than their size says. */
    clp_buf head = {0}, ignored = {0};
    bool has_index = copy_bytes(origin, 0, CLP_HEAD_SIZE, &head, &ignored) &&
                     clp_bundle_has_index(clp_buf_span(&head));
    clp_buf_free(&ignored);
    if (has_index)
        bundle->parts = clp_zalloc(1, sizeof *bundle->parts);
    if (!bundle->parts) {
        clp_buf_free(&head);
        return true;
    }
    *bundle->parts = (clp_parts){.origin = origin, .head = head};
    clp_span start = clp_buf_span(&head);
    return clp_records_check_header(start, origin.size, &CLP_BUNDLE, error) &&
           read_part(origin, clp_bundle_index(start), CLP_PLACE_OF_LATE, &bundle->parts->late,
                     error);
}

bool clp_bundle_read_table(clp_bundle *bundle, clp_buf *error)
{
    clp_parts *parts = bundle->parts;
    if (!parts || parts->fetched)
        return true;
    clp_span index = clp_bundle_index(clp_buf_span(&parts->head));
    CLP_ASSERT(!parts->table.data); /* a failure ends the load */
    if (!read_part(parts->origin, index, CLP_PLACE_OF_TABLE, &parts->table, error) ||
        !clp_bundle_parse_table(clp_buf_span(&parts->table), bundle, &parts->codes, error))
        return false;
    parts->fetched = clp_zalloc(parts->codes.size / CLP_PLACE_SIZE, sizeof *parts->fetched);
    return parts->fetched || clp_fail(error, "out of memory");
}

/* The head has the checksums of the whole file and of the table, which has those of the codes. */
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
    if (!code->data && !read_part(parts->origin, parts->codes, image->code, code, error))
        return false;
    bundle->images[image - bundle->images].data = clp_buf_span(code);
    return true;
}

/* With the same head, any other change shows as damage when the copy is read. */
void clp_bundle_copy(const clp_bundle *bundle, size_t limit, clp_buf *out)
{
    clp_span head = clp_bundle_identity(bundle);
    clp_origin origin = bundle->parts->origin;
    clp_buf ignored = {0};
    if (origin.size > limit || !copy_bytes(origin, 0, origin.size, out, &ignored) ||
        memcmp(out->data, head.data, head.size) != 0)
        clp_buf_free(out);
    clp_buf_free(&ignored);
}
