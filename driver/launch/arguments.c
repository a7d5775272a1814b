#include "launch/arguments.h"

#include "launch/contents.h"
#include "launch/objects.h"
#include "launch/sizes.h"

#include <inttypes.h>
#include <string.h>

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
    bool ok = sizes_parse(text, flags, counts, &why) == 1 && counts[0];
    exit_status status =
        ok ? set_size(a, counts, largest)
           : fail(STATUS_BAD_USAGE, "the argument '%s' needs a count of 1 or more%s%s",
                  a->label.data, why.size ? ", but " : "", clp_buf_str(&why));
    clp_buf_free(&why);
    return status;
}

static exit_status parse_shape(clp_launch_argument *a, const clp_list *fields,
                               const clp_list *flags, uint64_t largest)
{
    const char *kind = fields->count ? fields->items[0] : "";
    bool is_memory = clp_has_word("in out inout", kind);
    bool is_value = !is_memory && !clp_equal(kind, "local");
    size_t counts[3] = {1, 1, 1};
    a->shape.passing = is_memory ? CLP_BUFFER : is_value ? CLP_VALUE : CLP_LOCAL;
    a->shape.is_written = is_memory;
    a->is_output = is_memory && !clp_equal(kind, "in");
    if (is_memory && fields->count > 1 && clp_starts_with(fields->items[1], "image")) {
        exit_status status = image_parse(a, fields->items + 1, fields->count - 1, flags);
        clp_image_region(&a->shape, counts);
        return status ? status : set_size(a, counts, largest);
    }
    if (is_value ? fields->count != 1 || !strchr(a->label.data, '=')
                 : fields->count < 2 || fields->count > 3)
        return argument_refuse(
            a, "is not in|out|inout|local:TYPE:COUNT or TYPE=VALUE; see 'clpipe run --help'");
    if (!clp_value_type_parse(clp_span_of(fields->items[!is_value]), &a->type))
        return argument_refuse(a, "has an unknown type; the types are char to ulong, half, float, "
                                  "double and their vectors");
    if (a->shape.passing == CLP_LOCAL)
        return fields->count == 3 ? STATUS_DONE : argument_refuse(a, "needs a count");
    return is_value             ? set_size(a, counts, largest)
           : fields->count == 3 ? parse_count(a, fields->items[2], flags, largest)
                                : STATUS_DONE;
}

static exit_status parse_contents(clp_launch_argument *a, uint64_t seed, clp_buf *out)
{
    const char *how = strchr(a->label.data, '='), *save_to = argument_save_path(a);
    const char *path = how && !save_to ? clp_after(how, "=@") : NULL;
    if (a->shape.passing == CLP_LOCAL)
        return how ? argument_refuse(a, "is local memory, which takes no value") : STATUS_DONE;
    if (path && a->shape.passing != CLP_VALUE)
        return contents_load(a, path, out);
    if (!a->shape.size)
        return argument_refuse(a, "needs a count");
    exit_status status = save_to ? contents_check_raw(a, save_to, clp_span_of("")) : STATUS_DONE;
    return status ? status : contents_fill(a, how && !save_to ? how + 1 : "zero", seed, out);
}

exit_status argument_parse(const char *text, const clp_list *flags, uint64_t largest,
                           clp_launch *launch, clp_buf *contents)
{
    uint64_t seed = (uint64_t)launch->count << 40;
    clp_launch_argument *a = clp_launch_add(launch, (clp_shape){0}, (clp_span){0});
    clp_span keyword = {text, strcspn(text, ":=")};
    clp_buf_puts(&a->label, text);
    if (clp_span_is(keyword, "sampler"))
        return sampler_parse(a, text + keyword.size);
    if (clp_span_is(keyword, "struct"))
        return struct_parse(a, text + keyword.size);
    clp_buf shape = {0};
    clp_list fields = {0};
    clp_buf_add(&shape, text, strcspn(text, "="));
    clp_list_split(&fields, shape.data, ":");
    exit_status status = parse_shape(a, &fields, flags, largest);
    clp_list_free(&fields);
    clp_buf_free(&shape);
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
    for (clp_launch_argument *a = launch->arguments;
         !status && a < launch->arguments + launch->count; a++)
        if (a->shape.passing == CLP_LOCAL)
            status = parse_count(a, strrchr(a->label.data, ':') + 1, flags, UINT32_MAX);
    return status;
}

const char *argument_save_path(const clp_launch_argument *a)
{
    const char *label = clp_buf_str(&a->label), *how = strchr(label, '=');
    return how && clp_starts_with(label, "out:") ? clp_after(how, "=@") : NULL;
}
