#include "launch/objects.h"

#include "launch/sizes.h"
#include "opencl/opencl.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_STRUCT_BYTES = 1 << 16 };

static const struct {
    const char *name;
    cl_mem_object_type type;
    unsigned dimensions; /* with the layers of an array */
    bool is_array;
} IMAGES[] = {{"image1d", CL_MEM_OBJECT_IMAGE1D, 1, false},
              {"image1d_buffer", CL_MEM_OBJECT_IMAGE1D_BUFFER, 1, false},
              {"image1d_array", CL_MEM_OBJECT_IMAGE1D_ARRAY, 2, true},
              {"image2d", CL_MEM_OBJECT_IMAGE2D, 2, false},
              {"image2d_array", CL_MEM_OBJECT_IMAGE2D_ARRAY, 3, true},
              {"image3d", CL_MEM_OBJECT_IMAGE3D, 3, false}};

static const struct {
    const char *scalar;
    cl_channel_type plain, normalised;
} CHANNELS[] = {{"char", CL_SIGNED_INT8, CL_SNORM_INT8},
                {"uchar", CL_UNSIGNED_INT8, CL_UNORM_INT8},
                {"short", CL_SIGNED_INT16, CL_SNORM_INT16},
                {"ushort", CL_UNSIGNED_INT16, CL_UNORM_INT16},
                {"int", CL_SIGNED_INT32, 0},
                {"uint", CL_UNSIGNED_INT32, 0},
                {"half", CL_HALF_FLOAT, 0},
                {"float", CL_FLOAT, 0}};

static const cl_channel_order ORDERS[CLP_MOST_LANES + 1] = {[1] = CL_R, [2] = CL_RG, [4] = CL_RGBA};

static const struct {
    const char *name;
    size_t field;
    uint64_t value;
} SAMPLER_WORDS[] = {
    {"normalized", offsetof(clp_shape, sampler.is_normalised), CL_TRUE},
    {"none", offsetof(clp_shape, sampler.addressing), CL_ADDRESS_NONE},
    {"clamp_to_edge", offsetof(clp_shape, sampler.addressing), CL_ADDRESS_CLAMP_TO_EDGE},
    {"clamp", offsetof(clp_shape, sampler.addressing), CL_ADDRESS_CLAMP},
    {"repeat", offsetof(clp_shape, sampler.addressing), CL_ADDRESS_REPEAT},
    {"mirrored_repeat", offsetof(clp_shape, sampler.addressing), CL_ADDRESS_MIRRORED_REPEAT},
    {"nearest", offsetof(clp_shape, sampler.filter), CL_FILTER_NEAREST},
    {"linear", offsetof(clp_shape, sampler.filter), CL_FILTER_LINEAR}};

exit_status argument_refuse(const clp_launch_argument *a, const char *why)
{
    return fail(STATUS_BAD_USAGE, "the argument '%s' %s", a->label.data, why);
}

static bool is_named(const char *type, const char *name)
{
    const char *rest = clp_after(type, name);
    return rest && (!*rest || clp_equal(rest, "_t"));
}

static exit_status parse_pixel(clp_launch_argument *a, const char *type, bool is_normalised)
{
    bool is_number = clp_value_type_parse(clp_span_of(type), &a->type);
    for (size_t i = 0; is_number && i < CLP_COUNT(CHANNELS); i++)
        if (clp_equal(CHANNELS[i].scalar, a->type.scalar->name)) {
            a->shape.image.order = ORDERS[a->type.lanes];
            a->shape.image.channel_type =
                is_normalised ? CHANNELS[i].normalised : CHANNELS[i].plain;
        }
    return a->shape.image.order && a->shape.image.channel_type
               ? STATUS_DONE
               : argument_refuse(a, "needs a pixel of 1, 2 or 4 of char to uint, half or float; "
                                    "'norm' goes with char to ushort");
}

exit_status image_parse(clp_launch_argument *a, char *const *fields, size_t count,
                        const clp_list *flags)
{
    size_t kind = 0, sizes[3] = {0};
    while (kind < CLP_COUNT(IMAGES) && !is_named(fields[0], IMAGES[kind].name))
        kind++;
    if (kind == CLP_COUNT(IMAGES) || count < 3 || count > 4 ||
        (count == 4 && !clp_equal(fields[3], "norm")))
        return argument_refuse(
            a, "is no image such as in:image2d:float4:64x64; see 'clpipe run --help'");
    clp_buf why = {0};
    unsigned found = sizes_parse(fields[2], flags, sizes, &why);
    if (found &&
        (found != IMAGES[kind].dimensions || !sizes[0] || !sizes[found / 2] || !sizes[found - 1]))
        clp_buf_printf(&why, "that kind has %u sizes of 1 or more", IMAGES[kind].dimensions);
    exit_status status =
        why.size ? fail(STATUS_BAD_USAGE, "the argument '%s': %s", a->label.data, why.data)
                 : parse_pixel(a, fields[1], count == 4);
    clp_buf_free(&why);
    clp_shape *s = &a->shape;
    if (!status && IMAGES[kind].is_array) {
        s->image.layers = sizes[found - 1];
        sizes[found - 1] = 0;
    }
    s->passing = CLP_IMAGE;
    s->image.type = IMAGES[kind].type;
    s->image.is_view = s->image.type == CL_MEM_OBJECT_IMAGE1D_BUFFER;
    s->image.width = sizes[0];
    s->image.height = sizes[1];
    s->image.depth = sizes[2];
    return status;
}

clp_value_type image_element(const clp_shape *s)
{
    clp_value_type type = {0};
    for (size_t i = 0; s->image.channel_type && i < CLP_COUNT(CHANNELS); i++)
        if (s->image.channel_type == CHANNELS[i].plain ||
            s->image.channel_type == CHANNELS[i].normalised)
            clp_value_type_parse(clp_span_of(CHANNELS[i].scalar), &type);
    return type;
}

bool image_is_kind(const clp_shape *s, const char *type)
{
    for (size_t i = 0; i < CLP_COUNT(IMAGES); i++)
        if (is_named(type, IMAGES[i].name))
            return IMAGES[i].type == s->image.type;
    return s->image.order == CL_DEPTH; /* which only a recording has */
}

exit_status sampler_parse(clp_launch_argument *a, const char *text)
{
    clp_list words = {0};
    clp_list_split(&words, text, "=,");
    a->shape = (clp_shape){.passing = CLP_SAMPLER,
                           .sampler = {CL_FALSE, CL_ADDRESS_CLAMP_TO_EDGE, CL_FILTER_NEAREST}};
    size_t known = 0;
    for (size_t i = 0; i < words.count; i++)
        for (size_t k = 0; k < CLP_COUNT(SAMPLER_WORDS); k++)
            if (clp_equal(words.items[i], SAMPLER_WORDS[k].name)) {
                memcpy((char *)&a->shape + SAMPLER_WORDS[k].field, &SAMPLER_WORDS[k].value,
                       sizeof(uint64_t));
                known++;
            }
    bool is_sound = known == words.count;
    clp_list_free(&words);
    return is_sound ? STATUS_DONE
                    : argument_refuse(a, "may have only the words normalized; none, clamp_to_edge, "
                                         "clamp, repeat or mirrored_repeat; and nearest or linear");
}

static void pad(clp_buf *value, size_t alignment)
{
    while (value->size % alignment)
        clp_buf_putc(value, 0);
}

/* Cuts the text at the comma after each whole value. */
static void split_values(const char *text, size_t lanes, clp_list *values)
{
    for (size_t at = 0, start = 0, numbers = 0; !at || text[at - 1]; at++)
        if (!text[at] || (text[at] == ',' && ++numbers % lanes == 0)) {
            clp_list_addf(values, "%.*s", (int)(at - start), text + start);
            start = at + 1;
        }
}

/* TYPE=VALUE, or TYPE[N]= and one value or N. Returns its alignment, or 0. */
static size_t add_member(const char *text, clp_buf *value)
{
    clp_value_type type;
    size_t length = strcspn(text, "[=");
    const char *equals = strchr(text, '=');
    char *end = NULL;
    size_t count = text[length] == '[' ? strtoull(text + length + 1, &end, 10) : 1;
    if (!equals || !clp_value_type_parse((clp_span){text, length}, &type) || !count ||
        count > MOST_STRUCT_BYTES || (end && !clp_starts_with(end, "]=")))
        return 0;
    clp_list each = {0};
    split_values(equals + 1, type.lanes, &each);
    size_t size = clp_value_type_size(type);
    bool ok = each.count == 1 || each.count == count;
    pad(value, size);
    for (size_t i = 0; ok && i < count; i++)
        ok = clp_value_parse(type, each.items[i % each.count], clp_buf_grow(value, size));
    clp_list_free(&each);
    return ok ? size : 0;
}

exit_status struct_parse(clp_launch_argument *a, const char *text)
{
    const char *path = clp_after(text, "=@");
    exit_status status = path ? read_input(path, &a->value) : STATUS_DONE;
    clp_list members = {0};
    clp_list_split(&members, path ? "" : text, ":");
    size_t widest = 1;
    for (size_t i = 0; !status && i < members.count; i++) {
        size_t alignment = add_member(members.items[i], &a->value);
        if (!alignment)
            status = fail(STATUS_BAD_USAGE,
                          "the argument '%s': the member '%s' is not TYPE=VALUE or TYPE[N]=VALUES",
                          a->label.data, members.items[i]);
        widest = alignment > widest ? alignment : widest;
    }
    clp_list_free(&members);
    pad(&a->value, widest);
    a->shape.size = a->value.size;
    return status || (a->value.size && a->value.size <= MOST_STRUCT_BYTES)
               ? status
               : argument_refuse(a, "needs from 1 byte to 64 KiB, as in struct:int=1:float=2");
}
