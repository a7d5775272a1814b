#include "launch/contents.h"

#include "launch/npy.h"
#include "os/os.h"
#include "os/paths.h"

#include <ctype.h>
#include <string.h>

/* SplitMix64. Each argument has its own seed, so the values never depend on the others. */
static uint64_t next_random(uint64_t *state)
{
    uint64_t z = *state += 0x9e3779b97f4a7c15;
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
    z = (z ^ z >> 27) * 0x94d049bb133111eb;
    return z ^ z >> 31;
}

/* One number for every lane, or one for each, repeated over the whole buffer. */
static exit_status fill_with_value(const clp_launch_argument *a, const char *text, char *data)
{
    const clp_scalar_type *scalar = a->type.scalar;
    size_t value_size = clp_value_type_size(a->type);
    clp_list numbers = {0};
    clp_list_split(&numbers, text, ",");
    exit_status status = STATUS_DONE;
    if (numbers.count != 1 && numbers.count != a->type.lanes)
        status = fail(STATUS_BAD_USAGE,
                      "the argument '%s' needs one value, or one for each element of the vector",
                      a->label.data);
    for (size_t i = 0; !status && i < a->type.lanes; i++)
        if (!clp_scalar_parse(scalar, numbers.items[i % numbers.count], data + i * scalar->size))
            status = fail(STATUS_BAD_USAGE, "the argument '%s': '%s' is not a %s%s", a->label.data,
                          numbers.items[i % numbers.count], scalar->name,
                          a->shape.passing == CLP_VALUE ? "" : ", zero, iota, random or @FILE");
    for (size_t at = value_size; at < a->shape.size; at += value_size)
        memcpy(data + at, data, value_size);
    clp_list_free(&numbers);
    return status;
}

exit_status contents_fill(const clp_launch_argument *a, const char *how, uint64_t seed,
                          clp_buf *out)
{
    const clp_scalar_type *scalar = a->type.scalar;
    char *data = clp_buf_grow(out, a->shape.size);
    memset(data, 0, a->shape.size);
    bool is_iota = clp_equal(how, "iota"), is_random = clp_equal(how, "random");
    for (size_t i = 0; (is_iota || is_random) && i < a->shape.size / scalar->size; i++)
        if (is_iota)
            clp_scalar_from_integer(scalar, i, data + i * scalar->size);
        else
            clp_scalar_from_random(scalar, next_random(&seed), data + i * scalar->size);
    return is_iota || is_random || clp_equal(how, "zero") ? STATUS_DONE
                                                          : fill_with_value(a, how, data);
}

/* What the file's name or content shows it to be, or NULL if it may be raw values. Any file may
 * be bytes. */
static const char *other_format(const clp_launch_argument *a, const char *path, clp_span content)
{
    static const char *const texts[] = {".csv", ".tsv", ".txt", ".json"};
    const char *ending = clp_path_ending(path);
    bool is_bytes = a->type.scalar->size == 1;
    if (clp_os_equal_ignoring_case(ending, ".npz"))
        return "an archive";
    if (clp_has_word(".raw .bin", ending))
        return NULL;
    for (size_t i = 0; i < (is_bytes ? 2 : CLP_COUNT(texts)); i++)
        if (clp_os_equal_ignoring_case(ending, texts[i]))
            return "text";
    if (is_bytes)
        return NULL;
    if (clp_span_starts(content, "PK\3\4"))
        return "an archive";
    for (size_t i = 0; i < content.size; i++)
        if (!isprint((unsigned char)content.data[i]) && !isspace((unsigned char)content.data[i]))
            return NULL;
    return content.size && strpbrk(content.data, "\n, ") ? "text" : NULL;
}

exit_status contents_check_raw(const clp_launch_argument *a, const char *path, clp_span content)
{
    const char *format = other_format(a, path, content);
    return format ? fail(STATUS_BAD_INPUT,
                         "%s: that is %s, and a buffer is a .npy file, as from numpy.save, or raw "
                         "values, as in a file named .raw",
                         path, format)
                  : STATUS_DONE;
}

static exit_status decode(clp_launch_argument *a, const char *path, clp_span file, clp_buf *out)
{
    if (!npy_is(file)) {
        clp_buf_add(out, file.data, file.size);
        return clp_equal(clp_path_ending(path), ".npy")
                   ? fail(STATUS_BAD_INPUT, "%s: it is not a NumPy file", path)
                   : contents_check_raw(a, path, file);
    }
    clp_buf error = {0};
    if (npy_read(file, a->type, out, &a->row, &error) && a->type.lanes == 3 && !a->row &&
        !a->shape.size)
        clp_fail(&error,
                 "it is flat, so a vector could be 3 or 4 elements; give it the shape (N, 3)");
    exit_status status =
        error.size ? fail(STATUS_BAD_INPUT, "%s: %s", path, error.data) : STATUS_DONE;
    clp_buf_free(&error);
    return status;
}

exit_status contents_load(clp_launch_argument *a, const char *path, clp_buf *out)
{
    size_t value_size = clp_value_type_size(a->type);
    clp_buf file = {0};
    exit_status status = read_input(path, &file);
    if (!status)
        status = decode(a, path, clp_buf_span(&file), out);
    size_t size = out->size;
    if (!status && (!size || size % value_size || (a->shape.size && a->shape.size != size)))
        status = fail(STATUS_BAD_INPUT, "%s has %zu bytes of data, and '%s' needs %s%zu", path,
                      size, a->label.data, a->shape.size ? "" : "a multiple of ",
                      a->shape.size ? (size_t)a->shape.size : value_size);
    a->shape.size = size;
    clp_buf_free(&file);
    return status;
}
