#include "launch/contents.h"

#include "common/whole_files.h"
#include "launch/npy.h"
#include "os/os.h"
#include "os/paths.h"

#include <ctype.h>
#include <string.h>

/* The generator SplitMix64, whose constants these are. */
static uint64_t next_random(uint64_t *state)
{
    *state += 0x9e3779b97f4a7c15;
    uint64_t z = *state;
    z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9;
    z = (z ^ (z >> 27)) * 0x94d049bb133111eb;
    return z ^ (z >> 31);
}

/* `text` is one number for all the lanes of an element, or a number for each, with commas between.
 * Every element of `data` gets that value. */
static exit_status fill_with_value(const clp_launch_argument *a, const char *text, char *data)
{
    const clp_scalar_type *scalar = a->type.scalar;
    clp_list numbers = {0};
    clp_list_split(&numbers, text, ",");
    exit_status status = STATUS_DONE;
    if (numbers.count != 1 && numbers.count != a->type.lanes)
        status = fail(STATUS_BAD_USAGE,
                      "the argument '%s' needs one value, or one for each element of the vector",
                      a->label.data);
    for (size_t lane = 0; !status && lane < a->type.lanes; lane++) {
        const char *number = numbers.items[numbers.count == 1 ? 0 : lane];
        if (!clp_scalar_parse(scalar, number, data + lane * scalar->size))
            status = fail(STATUS_BAD_USAGE, "the argument '%s': '%s' is not a %s%s", a->label.data,
                          number, scalar->name,
                          a->shape.passing == CLP_VALUE ? "" : ", zero, iota, random or @FILE");
    }
    size_t value_size = clp_value_type_size(a->type);
    for (size_t at = value_size; at < a->shape.size; at += value_size)
        memcpy(data + at, data, value_size);
    clp_list_free(&numbers);
    return status;
}

exit_status contents_fill(const clp_launch_argument *a, const char *how, uint64_t seed,
                          clp_buf *out)
{
    CLP_ASSERT(a->shape.size % clp_value_type_size(a->type) == 0);
    const clp_scalar_type *scalar = a->type.scalar;
    size_t count = a->shape.size / scalar->size;
    char *data = clp_buf_grow(out, a->shape.size);
    memset(data, 0, a->shape.size);
    if (clp_equal(how, "iota")) {
        for (size_t i = 0; i < count; i++)
            clp_scalar_from_integer(scalar, i, data + i * scalar->size);
    } else if (clp_equal(how, "random")) {
        for (size_t i = 0; i < count; i++)
            clp_scalar_from_random(scalar, next_random(&seed), data + i * scalar->size);
    } else if (!clp_equal(how, "zero")) {
        return fill_with_value(a, how, data);
    }
    return STATUS_DONE;
}

/* Whether the content is all printable, with something between its numbers. */
static bool looks_like_text(clp_span content)
{
    for (size_t i = 0; i < content.size; i++) {
        unsigned char c = (unsigned char)content.data[i];
        if (!isprint(c) && !isspace(c))
            return false;
    }
    return content.size && strpbrk(content.data, "\n, ");
}

/* What the file's name or content shows it to be, or NULL if it may be raw values. */
static const char *other_format(const clp_launch_argument *a, const char *path, clp_span content)
{
    static const char ZIP_SIGNATURE[] = "PK\3\4";
    const char *ending = clp_path_ending(path);
    if (clp_os_equal_ignoring_case(ending, ".npz"))
        return "an archive";
    if (clp_has_word(".raw .bin", ending))
        return NULL;
    if (clp_os_equal_ignoring_case(ending, ".csv") || clp_os_equal_ignoring_case(ending, ".tsv"))
        return "text";
    if (a->type.scalar->size == 1) /* a kernel may well want the bytes of any other file */
        return NULL;
    if (clp_os_equal_ignoring_case(ending, ".txt") || clp_os_equal_ignoring_case(ending, ".json"))
        return "text";
    if (clp_span_starts(content, ZIP_SIGNATURE))
        return "an archive";
    return looks_like_text(content) ? "text" : NULL;
}

exit_status contents_check_raw(const clp_launch_argument *a, const char *path, clp_span content)
{
    const char *format = other_format(a, path, content);
    if (format)
        return fail(STATUS_BAD_INPUT,
                    "%s: that is %s, and a buffer is a .npy file, as from numpy.save, or raw "
                    "values, as in a file named .raw",
                    path, format);
    return STATUS_DONE;
}

static exit_status take_raw(const clp_launch_argument *a, const char *path, clp_span file,
                            clp_buf *out)
{
    if (clp_equal(clp_path_ending(path), ".npy"))
        return fail(STATUS_BAD_INPUT, "%s: it is not a NumPy file", path);
    clp_buf_add(out, file.data, file.size);
    return contents_check_raw(a, path, file);
}

static exit_status take_array(clp_launch_argument *a, const char *path, clp_span file, clp_buf *out)
{
    clp_buf error = {0};
    exit_status status = STATUS_DONE;
    if (!npy_read(file, a->type, out, &a->row, &error))
        status = fail(STATUS_BAD_INPUT, "%s: %s", path, error.data);
    else if (a->type.lanes == 3 && !a->row && !a->shape.size)
        status = fail(
            STATUS_BAD_INPUT,
            "%s: it is flat, so a vector could be 3 or 4 elements; give it the shape (N, 3)", path);
    clp_buf_free(&error);
    return status;
}

static exit_status check_size(const clp_launch_argument *a, const char *path, size_t size)
{
    size_t value_size = clp_value_type_size(a->type);
    if (a->shape.size && size != a->shape.size)
        return fail(STATUS_BAD_INPUT, "%s has %zu bytes of data, and '%s' needs %zu", path, size,
                    a->label.data, (size_t)a->shape.size);
    if (size == 0 || size % value_size != 0)
        return fail(STATUS_BAD_INPUT, "%s has %zu bytes of data, and '%s' needs a multiple of %zu",
                    path, size, a->label.data, value_size);
    return STATUS_DONE;
}

exit_status contents_load(clp_launch_argument *a, const char *path, clp_buf *out)
{
    clp_buf file = {0};
    exit_status status = read_input(path, &file);
    if (!status && npy_is(clp_buf_span(&file)))
        status = take_array(a, path, clp_buf_span(&file), out);
    else if (!status)
        status = take_raw(a, path, clp_buf_span(&file), out);
    if (!status)
        status = check_size(a, path, out->size);
    a->shape.size = out->size;
    clp_buf_free(&file);
    return status;
}
