#include "launch/arguments.h"

#include "launch/contents.h"
#include "launch/objects.h"
#include "launch/sizes.h"

#include <inttypes.h>
#include <string.h>

/* Each argument's random numbers start from its place in the launch, shifted this far. So they
 * differ from the other arguments', and do not depend on those. */
enum { SEED_SHIFT = 40 };

/* Sets the size in bytes of so many elements of the argument's type. */
static exit_status set_size(clp_launch_argument *a, const size_t counts[3], uint64_t largest)
{
    a->shape.size = clp_value_type_size(a->type);
    for (size_t d = 0; d < 3; d++) {
        if (counts[d] > largest / a->shape.size)
            return fail(STATUS_BAD_USAGE,
                        "the argument '%s' is larger than the device's limit of %" PRIu64 " bytes",
                        a->label.data, largest);
        a->shape.size *= counts[d];
    }
    return STATUS_DONE;
}

static exit_status parse_count(clp_launch_argument *a, const char *text, const clp_list *flags,
                               uint64_t largest)
{
    size_t counts[3] = {1, 1, 1};
    clp_buf why = {0};
    unsigned found = sizes_parse(text, flags, counts, &why);
    exit_status status;
    if (found == 1 && counts[0] > 0)
        status = set_size(a, counts, largest);
    else
        status = fail(STATUS_BAD_USAGE, "the argument '%s' needs a count of 1 or more%s%s",
                      a->label.data, why.size ? ", but " : "", clp_buf_str(&why));
    clp_buf_free(&why);
    return status;
}

static exit_status refuse_shape(const clp_launch_argument *a)
{
    return argument_refuse(
        a, "is not in|out|inout|local:TYPE:COUNT or TYPE=VALUE; see 'clpipe run --help'");
}

static exit_status parse_type(clp_launch_argument *a, const char *text)
{
    if (!clp_value_type_parse(clp_span_of(text), &a->type))
        return argument_refuse(a, "has an unknown type; the types are char to ulong, half, float, "
                                  "double and their vectors");
    return STATUS_DONE;
}

/* The places of the fields of KIND:TYPE:COUNT, in which the count may be missing. */
enum { KIND_FIELD, TYPE_FIELD, COUNT_FIELD, MOST_FIELDS };

static bool has_count(const clp_list *fields)
{
    return fields->count > COUNT_FIELD;
}

static exit_status parse_element_type(clp_launch_argument *a, const clp_list *fields)
{
    if (fields->count <= TYPE_FIELD || fields->count > MOST_FIELDS)
        return refuse_shape(a);
    return parse_type(a, fields->items[TYPE_FIELD]);
}

static exit_status parse_image(clp_launch_argument *a, const clp_list *fields,
                               const clp_list *flags, uint64_t largest)
{
    exit_status status = image_parse(a, fields->items + 1, fields->count - 1, flags);
    if (status)
        return status;
    size_t pixels[3];
    clp_image_region(&a->shape, pixels);
    return set_size(a, pixels, largest);
}

/* A buffer with no count keeps the size 0, and must get its size from a file. */
static exit_status parse_memory(clp_launch_argument *a, const clp_list *fields,
                                const clp_list *flags, uint64_t largest)
{
    a->shape.passing = CLP_BUFFER;
    a->shape.is_written = true; /* even for "in", which only keeps it out of the results */
    a->is_output = !clp_equal(fields->items[KIND_FIELD], "in");
    if (fields->count > TYPE_FIELD && clp_starts_with(fields->items[TYPE_FIELD], "image"))
        return parse_image(a, fields, flags, largest);
    exit_status status = parse_element_type(a, fields);
    if (!status && has_count(fields))
        status = parse_count(a, fields->items[COUNT_FIELD], flags, largest);
    return status;
}

/* The count is left to arguments_size_local. */
static exit_status parse_local(clp_launch_argument *a, const clp_list *fields)
{
    a->shape.passing = CLP_LOCAL;
    exit_status status = parse_element_type(a, fields);
    if (!status && !has_count(fields))
        status = argument_refuse(a, "needs a count");
    return status;
}

static exit_status parse_value(clp_launch_argument *a, const clp_list *fields, uint64_t largest)
{
    a->shape.passing = CLP_VALUE;
    if (fields->count != 1 || !strchr(a->label.data, '='))
        return refuse_shape(a);
    exit_status status = parse_type(a, fields->items[0]);
    if (status)
        return status;
    return set_size(a, (size_t[]){1, 1, 1}, largest);
}

/* Parses what comes before the = of the label. */
static exit_status parse_shape(clp_launch_argument *a, const clp_list *flags, uint64_t largest)
{
    clp_buf text = {0};
    clp_list fields = {0};
    clp_buf_add(&text, a->label.data, strcspn(a->label.data, "="));
    clp_list_split(&fields, text.data, ":");
    const char *kind = fields.count ? fields.items[KIND_FIELD] : "";
    exit_status status;
    if (clp_has_word("in out inout", kind))
        status = parse_memory(a, &fields, flags, largest);
    else if (clp_equal(kind, "local"))
        status = parse_local(a, &fields);
    else
        status = parse_value(a, &fields, largest);
    clp_list_free(&fields);
    clp_buf_free(&text);
    return status;
}

/* Fills `out` as the label says after its =, and with zeros if it has none. */
static exit_status parse_contents(clp_launch_argument *a, uint64_t seed, clp_buf *out)
{
    const char *equals = strchr(a->label.data, '=');
    if (a->shape.passing == CLP_LOCAL) {
        if (equals)
            return argument_refuse(a, "is local memory, which takes no value");
        return STATUS_DONE;
    }
    /* The @FILE of an "out" argument is where its result goes, and not what fills it. */
    const char *save_to = argument_save_path(a);
    const char *how = equals && !save_to ? equals + 1 : "zero";
    if (*how == '@' && a->shape.passing != CLP_VALUE)
        return contents_load(a, how + 1, out);
    if (!a->shape.size)
        return argument_refuse(a, "needs a count");
    exit_status status = STATUS_DONE;
    if (save_to)
        status = contents_check_raw(a, save_to, clp_span_of(""));
    if (!status)
        status = contents_fill(a, how, seed, out);
    return status;
}

exit_status argument_parse(const char *text, const clp_list *flags, uint64_t largest,
                           clp_launch *launch, clp_buf *contents)
{
    uint64_t seed = (uint64_t)launch->count << SEED_SHIFT;
    clp_launch_argument *a = clp_launch_add(launch, (clp_shape){0}, (clp_span){0});
    clp_span keyword = {text, strcspn(text, ":=")};
    clp_buf_puts(&a->label, text);
    if (clp_span_is(keyword, "sampler"))
        return sampler_parse(a, text + keyword.size);
    if (clp_span_is(keyword, "struct"))
        return struct_parse(a, text + keyword.size);
    exit_status status = parse_shape(a, flags, largest);
    if (!status)
        status = parse_contents(a, seed, a->shape.passing == CLP_VALUE ? &a->value : contents);
    if (!status && clp_shape_is_memory(&a->shape)) {
        a->shape.block = launch->block_count;
        clp_launch_add_block(launch, clp_buf_span(contents));
    }
    return status;
}

exit_status arguments_size_local(clp_launch *launch, const clp_list *flags)
{
    exit_status status = STATUS_DONE;
    for (size_t i = 0; !status && i < launch->count; i++) {
        clp_launch_argument *a = &launch->arguments[i];
        if (a->shape.passing != CLP_LOCAL)
            continue;
        const char *last_colon = strrchr(a->label.data, ':');
        CLP_ASSERT(last_colon != NULL);
        status = parse_count(a, last_colon + 1, flags, UINT32_MAX);
    }
    return status;
}

const char *argument_save_path(const clp_launch_argument *a)
{
    const char *label = clp_buf_str(&a->label), *equals = strchr(label, '=');
    if (!equals || !clp_starts_with(label, "out:"))
        return NULL;
    return clp_after(equals, "=@");
}
