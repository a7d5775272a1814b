/* A .npy file is a signature, two bytes of version, the length of the header, the header, and the
 * elements. The header is a Python dictionary as text:
 *
 *     {'descr': '<f4', 'fortran_order': False, 'shape': (3, 4), }
 *
 * where 'descr' is the elements' byte order, their kind and their size. */
#include "launch/npy.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static const char SIGNATURE[] = "\x93NUMPY";

enum {
    VERSION_OFFSET = 6, /* of the major version, which the minor one follows */
    LENGTH_OFFSET = 8,
    SHORT_LENGTH_SIZE = 2, /* in version 1 */
    LONG_LENGTH_SIZE = 4,  /* in the later versions */
    ELEMENTS_ALIGNMENT = 64,
};

bool npy_is(clp_span file)
{
    return clp_span_starts(file, SIGNATURE);
}

/* The rest of the header from the key's value on, after any opening quote, or "". */
static const char *value_of(const char *header, const char *key)
{
    const char *found = strstr(header, key);
    if (!found)
        return "";
    const char *after_key = found + strlen(key);
    return after_key + strspn(after_key, "'\": ");
}

typedef struct {
    uint64_t count;     /* of all elements; UINT64_MAX if that overflows */
    uint64_t row;       /* the last size, or 0 if there are fewer than two */
    unsigned long_axes; /* how many of the sizes are over 1 */
} array_shape;

/* From text such as "(3, 4)", or "(3L, 4L)" as Python 2 wrote it. */
static array_shape shape_of(const char *text)
{
    array_shape shape = {.count = 1};
    for (unsigned axis = 0;; axis++) {
        text += strspn(text, "(, L");
        if (!isdigit((unsigned char)*text))
            return shape;
        char *end;
        uint64_t size = strtoull(text, &end, 10);
        text = end;
        if (size > 1)
            shape.long_axes++;
        if (axis > 0)
            shape.row = size;
        if (__builtin_mul_overflow(shape.count, size, &shape.count))
            return (array_shape){.count = UINT64_MAX};
    }
}

/* Whether a 'descr' such as "<f4" is the scalar type, in any byte order. */
static bool describes(const char *descr, const clp_scalar_type *type)
{
    bool has_byte_order = descr[0] && strchr("<>|=", descr[0]);
    return has_byte_order && descr[1] == type->kind && strtoul(descr + 2, NULL, 10) == type->size;
}

/* A row must be whole vectors, or a vector whole rows. Vectors of 3 come with or without their
 * padding. */
static bool rows_make_vectors(uint64_t row, unsigned lanes)
{
    if (row == 0)
        return true;
    if (lanes == 3)
        return row == 3 || row == 4;
    return row % lanes == 0 || lanes % row == 0;
}

static bool check_header(const char *header, array_shape shape, clp_value_type wanted, size_t bytes,
                         clp_buf *error)
{
    const clp_scalar_type *type = wanted.scalar;
    const char *descr = value_of(header, "descr");
    if (!describes(descr, type))
        return clp_fail(error, "it holds '%.*s', and %s is '<%c%zu'", (int)strcspn(descr, "'\""),
                        descr, type->name, type->kind, type->size);
    /* With only one long axis, both orders are the same. */
    if (shape.long_axes > 1 && clp_starts_with(value_of(header, "fortran_order"), "True"))
        return clp_fail(error, "it is in Fortran order; save it after numpy.ascontiguousarray");
    if (bytes % type->size != 0 || shape.count != bytes / type->size)
        return clp_fail(error, "its size does not match its shape");
    if (!rows_make_vectors(shape.row, wanted.lanes))
        return clp_fail(error, "its rows have %" PRIu64 " elements, which do not make a %s%u",
                        shape.row, type->name, wanted.lanes);
    return true;
}

/* Appends elements of `size` bytes each. With `needs_padding`, a zero follows every third. */
static void add_elements(clp_span elements, size_t size, bool is_big_endian, bool needs_padding,
                         clp_buf *out)
{
    size_t count = elements.size / size;
    size_t padded_count = needs_padding ? count / 3 * 4 : count;
    char *added = clp_buf_grow(out, padded_count * size);
    memset(added, 0, padded_count * size);
    for (size_t i = 0; i < count; i++) {
        size_t place = needs_padding ? i + i / 3 : i;
        const char *from = elements.data + i * size;
        char *to = added + place * size;
        for (size_t byte = 0; byte < size; byte++)
            to[byte] = from[is_big_endian ? size - 1 - byte : byte];
    }
}

/* False if the file ends before its header does. */
static bool split_file(clp_span file, clp_span *header, clp_span *elements)
{
    if (file.size < LENGTH_OFFSET)
        return false;
    size_t length_size = file.data[VERSION_OFFSET] == 1 ? SHORT_LENGTH_SIZE : LONG_LENGTH_SIZE;
    size_t start = LENGTH_OFFSET + length_size;
    if (file.size < start)
        return false;
    size_t length = (size_t)clp_get_le(file.data + LENGTH_OFFSET, length_size);
    if (length > file.size - start)
        return false;
    *header = (clp_span){file.data + start, length};
    *elements = (clp_span){file.data + start + length, file.size - start - length};
    return true;
}

bool npy_read(clp_span file, clp_value_type type, clp_buf *data, uint64_t *row, clp_buf *error)
{
    clp_span header_bytes, elements;
    if (!split_file(file, &header_bytes, &elements))
        return clp_fail(error, "its header is cut short");
    clp_buf copy = {0}; /* which has a NUL after it */
    clp_buf_add(&copy, header_bytes.data, header_bytes.size);
    const char *header = clp_buf_str(&copy);
    array_shape shape = shape_of(value_of(header, "shape"));
    bool ok = check_header(header, shape, type, elements.size, error);
    if (ok && elements.size) {
        bool is_big_endian = *value_of(header, "descr") == '>';
        bool needs_padding = type.lanes == 3 && shape.row == 3;
        add_elements(elements, type.scalar->size, is_big_endian, needs_padding, data);
    }
    *row = shape.row;
    clp_buf_free(&copy);
    return ok;
}

void npy_write(clp_value_type type, clp_span data, clp_buf *out)
{
    size_t size = type.scalar->size, slots = clp_value_type_slots(type);
    char byte_order = size == 1 ? '|' : '<'; /* NumPy's signs for none, and for little-endian */
    clp_buf header = {0};
    clp_buf_printf(&header, "{'descr': '%c%c%zu', 'fortran_order': False, 'shape': (%zu,",
                   byte_order, type.scalar->kind, size, data.size / size / slots);
    if (slots > 1)
        clp_buf_printf(&header, " %zu", slots);
    clp_buf_puts(&header, "), }");
    size_t header_offset = LENGTH_OFFSET + SHORT_LENGTH_SIZE;
    while ((header_offset + header.size + strlen("\n")) % ELEMENTS_ALIGNMENT != 0)
        clp_buf_putc(&header, ' ');
    clp_buf_putc(&header, '\n');
    clp_buf_puts(out, SIGNATURE);
    clp_buf_add(out, "\1\0", 2); /* version 1.0 */
    clp_put_le(out, header.size, SHORT_LENGTH_SIZE);
    clp_buf_add(out, header.data, header.size);
    clp_buf_add(out, data.data, data.size);
    clp_buf_free(&header);
}
