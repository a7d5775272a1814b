#include "launch/arguments.h"

#include "os/os.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static exit_status refuse(const argument *a, const char *why)
{
    return fail(STATUS_BAD_USAGE, "the argument '%s' %s", a->text, why);
}

/* SplitMix64. Each argument has its own seed, so the values never depend on the others. */
static uint64_t next_random(uint64_t *state)
{
    uint64_t z = *state += 0x9e3779b97f4a7c15;
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
    z = (z ^ z >> 27) * 0x94d049bb133111eb;
    return z ^ z >> 31;
}

/* One number for every lane, or one for each, repeated over the whole buffer. */
static exit_status fill_with_value(argument *a, const char *text, char *data)
{
    const scalar_type *scalar = a->type.scalar;
    size_t value_size = scalar->size * value_type_slots(a->type);
    clp_list numbers = {0};
    clp_list_split(&numbers, text, ",");
    exit_status status = STATUS_DONE;
    if (numbers.count != 1 && numbers.count != a->type.lanes)
        status = refuse(a, "needs one value, or one for each element of the vector");
    for (size_t i = 0; !status && i < a->type.lanes; i++)
        if (!scalar_parse(scalar, numbers.items[i % numbers.count], data + i * scalar->size))
            status = fail(STATUS_BAD_USAGE, "the argument '%s': '%s' is not a %s%s", a->text,
                          numbers.items[i % numbers.count], scalar->name,
                          a->kind == ARG_VALUE ? "" : ", zero, iota, random or @FILE");
    for (size_t at = value_size; at < a->size; at += value_size)
        memcpy(data + at, data, value_size);
    clp_list_free(&numbers);
    return status;
}

static exit_status fill(argument *a, const char *how, uint64_t seed)
{
    const scalar_type *scalar = a->type.scalar;
    char *data = clp_buf_grow(&a->initial, a->size);
    memset(data, 0, a->size);
    bool is_iota = clp_equal(how, "iota"), is_random = clp_equal(how, "random");
    for (size_t i = 0; (is_iota || is_random) && i < a->size / scalar->size; i++)
        if (is_iota)
            scalar_from_integer(scalar, i, data + i * scalar->size);
        else
            scalar_from_random(scalar, next_random(&seed), data + i * scalar->size);
    return is_iota || is_random || clp_equal(how, "zero") ? STATUS_DONE
                                                          : fill_with_value(a, how, data);
}

/* What the file's name or content shows it to be, or NULL if it may be raw values. Any file may
 * be bytes. */
static const char *other_format(const argument *a, const char *path, clp_span content)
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

static exit_status check_raw(const argument *a, const char *path, clp_span content)
{
    const char *format = other_format(a, path, content);
    return format ? fail(STATUS_BAD_INPUT,
                         "%s: that is %s, and a buffer is a .npy file, as from numpy.save, or raw "
                         "values, as in a file named .raw",
                         path, format)
                  : STATUS_DONE;
}

static exit_status decode(argument *a, const char *path, clp_span file)
{
    if (!npy_is(file)) {
        clp_buf_add(&a->initial, file.data, file.size);
        return clp_equal(clp_path_ending(path), ".npy")
                   ? fail(STATUS_BAD_INPUT, "%s: it is not a NumPy file", path)
                   : check_raw(a, path, file);
    }
    clp_buf error = {0};
    if (npy_read(file, a->type, &a->initial, &a->row, &error) && a->type.lanes == 3 && !a->row &&
        !a->size)
        clp_fail(&error,
                 "it is flat, so a vector could be 3 or 4 elements; give it the shape (N, 3)");
    exit_status status =
        error.size ? fail(STATUS_BAD_INPUT, "%s: %s", path, error.data) : STATUS_DONE;
    clp_buf_free(&error);
    return status;
}

static exit_status load(argument *a, const char *path)
{
    size_t value_size = a->type.scalar->size * value_type_slots(a->type);
    clp_buf file = {0};
    exit_status status = read_input(path, &file);
    if (!status)
        status = decode(a, path, clp_buf_span(&file));
    size_t size = a->initial.size;
    if (!status && (!size || size % value_size || (a->size && a->size != size)))
        status =
            fail(STATUS_BAD_INPUT, "%s has %zu bytes of data, and '%s' needs %s%zu", path, size,
                 a->text, a->size ? "" : "a multiple of ", a->size ? a->size : value_size);
    a->size = size;
    clp_buf_free(&file);
    return status;
}

static exit_status parse_shape(argument *a, const clp_list *fields, uint64_t largest)
{
    static const char *const kinds[] = {"in", "out", "inout", "local"};
    a->kind = ARG_IN;
    while (a->kind < ARG_VALUE && (!fields->count || !clp_equal(fields->items[0], kinds[a->kind])))
        a->kind++;
    bool is_value = a->kind == ARG_VALUE;
    if (is_value ? fields->count != 1 || !strchr(a->text, '=')
                 : fields->count < 2 || fields->count > 3)
        return refuse(
            a, "is not in|out|inout|local:TYPE:COUNT or TYPE=VALUE; see 'clpipe run --help'");
    if (!value_type_parse(clp_span_of(fields->items[!is_value]), &a->type))
        return refuse(a, "has an unknown type; the types are char to ulong, half, float, double "
                         "and their vectors");
    uint64_t count = is_value, value_size = a->type.scalar->size * value_type_slots(a->type);
    if (fields->count == 3 && (!clp_parse_count(fields->items[2], &count) || !count))
        return refuse(a, "needs a count of 1 or more");
    if (count > largest / value_size)
        return fail(STATUS_BAD_USAGE,
                    "the argument '%s' is larger than the device's limit of %" PRIu64 " bytes",
                    a->text, largest);
    a->size = (size_t)(count * value_size);
    return STATUS_DONE;
}

static exit_status parse_one(argument *a, uint64_t largest, uint64_t seed)
{
    size_t length = strcspn(a->text, "=");
    const char *how = a->text[length] ? a->text + length + 1 : NULL;
    const char *path = how ? clp_after(how, "@") : NULL;
    clp_buf shape = {0};
    clp_list fields = {0};
    clp_buf_add(&shape, a->text, length);
    clp_list_split(&fields, shape.data, ":");
    exit_status status = parse_shape(a, &fields, largest);
    clp_list_free(&fields);
    clp_buf_free(&shape);
    if (status)
        return status;
    if (path && (a->kind == ARG_IN || a->kind == ARG_INOUT))
        return load(a, path);
    if (!a->size)
        return refuse(a, "needs a count");
    if (a->kind == ARG_LOCAL)
        return how ? refuse(a, "is local memory, which takes no value") : STATUS_DONE;
    if (a->kind == ARG_OUT)
        a->save_to = path;
    if (a->save_to && (status = check_raw(a, path, clp_span_of(""))))
        return status;
    return fill(a, how && !a->save_to ? how : "zero", seed);
}

exit_status arguments_parse(char *const *words, size_t count, uint64_t largest, argument_list *list)
{
    *list = (argument_list){clp_zalloc(count, sizeof(argument)), count};
    exit_status status = STATUS_DONE;
    for (size_t i = 0; !status && i < count; i++) {
        list->items[i].text = words[i];
        status = parse_one(&list->items[i], largest, (uint64_t)i << 40);
    }
    return status;
}

void arguments_free(argument_list *list)
{
    for (size_t i = 0; i < list->count; i++)
        clp_buf_free(&list->items[i].initial);
    free(list->items);
    *list = (argument_list){0};
}

bool argument_is_output(const argument *a)
{
    return a->kind == ARG_OUT || a->kind == ARG_INOUT;
}
