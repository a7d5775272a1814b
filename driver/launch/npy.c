/* A .npy file is a signature, a Python dictionary as text, and the elements. */
#include "launch/npy.h"

#include <inttypes.h>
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

typedef struct {
    uint64_t count, row;
    unsigned long_axes; /* how many of the sizes are over 1 */
} array_shape;

/* From text such as "(3, 4)". */
static array_shape shape_of(const char *text)
{
    array_shape shape = {.count = 1};
    bool is_first = true;
    for (char *end; *(text += strspn(text, "(, L")) >= '0' && *text <= '9'; text = end) {
        uint64_t size = strtoull(text, &end, 10);
        shape.long_axes += size > 1;
        shape.row = is_first ? 0 : size;
        is_first = false;
        if (__builtin_mul_overflow(shape.count, size, &shape.count))
            return (array_shape){.count = UINT64_MAX};
    }
    return shape;
}

static bool check_header(const char *header, array_shape shape, clp_value_type wanted, size_t bytes,
                         clp_buf *error)
{
    const clp_scalar_type *type = wanted.scalar;
    const char *descr = value_of(header, "descr");
    if (!*descr || !strchr("<>|=", *descr) || descr[1] != type->kind ||
        strtoul(descr + 2, NULL, 10) != type->size)
        return clp_fail(error, "it holds '%.*s', and %s is '<%c%zu'", (int)strcspn(descr, "'\""),
                        descr, type->name, type->kind, type->size);
    if (shape.long_axes > 1 && clp_starts_with(value_of(header, "fortran_order"), "True"))
        return clp_fail(error, "it is in Fortran order; save it after numpy.ascontiguousarray");
    if (bytes % type->size || shape.count != bytes / type->size)
        return clp_fail(error, "its size does not match its shape");
    if (wanted.lanes == 3 ? shape.row && shape.row != 3 && shape.row != 4
                          : shape.row > 1 && shape.row % wanted.lanes && wanted.lanes % shape.row)
        return clp_fail(error, "its rows have %" PRIu64 " elements, which do not make a %s%u",
                        shape.row, type->name, wanted.lanes);
    return true;
}

static void add_elements(clp_span elements, size_t size, bool is_big_endian, bool needs_padding,
                         clp_buf *out)
{
    size_t count = elements.size / size, padded = needs_padding ? count / 3 * 4 : count;
    char *to = memset(clp_buf_grow(out, padded * size), 0, padded * size);
    for (size_t i = 0; i < count; i++)
        for (size_t k = 0; k < size; k++)
            to[(needs_padding ? i + i / 3 : i) * size + k] =
                elements.data[i * size + (is_big_endian ? size - 1 - k : k)];
}

bool npy_read(clp_span file, clp_value_type type, clp_buf *data, uint64_t *row, clp_buf *error)
{
    size_t length_size = file.size > 6 && file.data[6] == 1 ? 2 : 4, start = 8 + length_size;
    uint64_t length = file.size >= start ? clp_get_le(file.data + 8, length_size) : 0;
    if (file.size < start || length > file.size - start)
        return clp_fail(error, "its header is cut short");
    clp_buf copy = {0};
    clp_buf_add(&copy, file.data + start, (size_t)length);
    const char *header = clp_buf_str(&copy);
    clp_span elements = {file.data + start + length, file.size - start - (size_t)length};
    array_shape shape = shape_of(value_of(header, "shape"));
    bool ok = check_header(header, shape, type, elements.size, error);
    if (ok && elements.size)
        add_elements(elements, type.scalar->size, *value_of(header, "descr") == '>',
                     type.lanes == 3 && shape.row == 3, data);
    *row = shape.row;
    clp_buf_free(&copy);
    return ok;
}

void npy_write(clp_value_type type, clp_span data, clp_buf *out)
{
    size_t size = type.scalar->size, slots = clp_value_type_slots(type);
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
