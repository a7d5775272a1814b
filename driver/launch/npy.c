/* A .npy file is a signature, a Python dictionary as text, and the elements. */
#include "launch/values.h"

#include <stdlib.h>
#include <string.h>

static const char SIGNATURE[] = "\x93NUMPY";

bool npy_is(clp_span file)
{
    return clp_span_starts(file, SIGNATURE);
}

/* What follows the key and its colon, or "". */
static const char *value_of(const char *header, const char *key)
{
    const char *at = strstr(header, key);
    return at ? at + strlen(key) + strspn(at + strlen(key), "'\": ") : "";
}

/* Elements in a shape such as "(3, 4)", and in `axes` how many of its sizes are over 1. */
static uint64_t element_count(const char *shape, unsigned *axes)
{
    uint64_t count = 1;
    for (char *end; *(shape += strspn(shape, "(, L")) >= '0' && *shape <= '9'; shape = end) {
        uint64_t size = strtoull(shape, &end, 10);
        *axes += size > 1;
        if (__builtin_mul_overflow(count, size, &count))
            return UINT64_MAX;
    }
    return count;
}

static bool check_header(const char *header, const scalar_type *type, size_t bytes, clp_buf *error)
{
    const char *descr = value_of(header, "descr");
    unsigned axes = 0;
    uint64_t count = element_count(value_of(header, "shape"), &axes);
    if (!*descr || !strchr("<|=", *descr) || descr[1] != type->kind ||
        strtoul(descr + 2, NULL, 10) != type->size)
        return clp_fail(error, "it holds '%.*s', and %s is '<%c%zu'", (int)strcspn(descr, "'\""),
                        descr, type->name, type->kind, type->size);
    if (axes > 1 && clp_starts_with(value_of(header, "fortran_order"), "True"))
        return clp_fail(error, "it is in Fortran order; save it after numpy.ascontiguousarray");
    if (bytes % type->size || count != bytes / type->size)
        return clp_fail(error, "its size does not match its shape");
    return true;
}

bool npy_read(clp_span file, const scalar_type *type, clp_span *data, clp_buf *error)
{
    size_t length_size = file.size > 6 && file.data[6] == 1 ? 2 : 4, start = 8 + length_size;
    uint64_t length = file.size >= start ? clp_get_le(file.data + 8, length_size) : 0;
    if (file.size < start || length > file.size - start)
        return clp_fail(error, "its header is cut short");
    clp_buf header = {0};
    clp_buf_add(&header, file.data + start, (size_t)length);
    *data = (clp_span){file.data + start + length, file.size - start - (size_t)length};
    bool ok = check_header(clp_buf_str(&header), type, data->size, error);
    clp_buf_free(&header);
    return ok;
}

void npy_write(value_type type, clp_span data, clp_buf *out)
{
    size_t size = type.scalar->size, slots = value_type_slots(type);
    clp_buf header = {0};
    clp_buf_printf(&header, "{'descr': '%c%c%zu', 'fortran_order': False, 'shape': (%zu,",
                   size == 1 ? '|' : '<', type.scalar->kind, size, data.size / size / slots);
    if (slots > 1)
        clp_buf_printf(&header, " %zu", slots);
    clp_buf_puts(&header, "), }");
    while ((10 + header.size + 1) % 64) /* the elements start at a multiple of 64 */
        clp_buf_putc(&header, ' ');
    clp_buf_putc(&header, '\n');
    clp_buf_puts(out, SIGNATURE);
    clp_put_le(out, 1, 2);
    clp_put_le(out, header.size, 2);
    clp_buf_add(out, header.data, header.size);
    clp_buf_add(out, data.data, data.size);
    clp_buf_free(&header);
}
