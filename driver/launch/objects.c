#include "launch/objects.h"

#include "common/whole_files.h"
#include "launch/sizes.h"
#include "opencl/opencl.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_STRUCT_BYTES = 1 << 16 };

typedef struct {
    const char *name;
    cl_mem_object_type type;
    unsigned dimensions; /* the layers of an array count as its last */
    bool is_array;
} image_kind;

static const image_kind IMAGES[] = {{"image1d", CL_MEM_OBJECT_IMAGE1D, 1, false},
                                    {"image1d_buffer", CL_MEM_OBJECT_IMAGE1D_BUFFER, 1, false},
                                    {"image1d_array", CL_MEM_OBJECT_IMAGE1D_ARRAY, 2, true},
                                    {"image2d", CL_MEM_OBJECT_IMAGE2D, 2, false},
                                    {"image2d_array", CL_MEM_OBJECT_IMAGE2D_ARRAY, 3, true},
                                    {"image3d", CL_MEM_OBJECT_IMAGE3D, 3, false}};

static const struct {
    const char *scalar;
    cl_channel_type plain, normalised; /* 0 where OpenCL has no such type */
} CHANNELS[] = {{"char", CL_SIGNED_INT8, CL_SNORM_INT8},
                {"uchar", CL_UNSIGNED_INT8, CL_UNORM_INT8},
                {"short", CL_SIGNED_INT16, CL_SNORM_INT16},
                {"ushort", CL_UNSIGNED_INT16, CL_UNORM_INT16},
                {"int", CL_SIGNED_INT32, 0},
                {"uint", CL_UNSIGNED_INT32, 0},
                {"half", CL_HALF_FLOAT, 0},
                {"float", CL_FLOAT, 0}};

/* By the number of channels in a pixel. */
static const cl_channel_order ORDERS[CLP_MOST_LANES + 1] = {[1] = CL_R, [2] = CL_RG, [4] = CL_RGBA};

static const struct {
    const char *name;
    cl_addressing_mode mode;
} ADDRESSING[] = {{"none", CL_ADDRESS_NONE},
                  {"clamp_to_edge", CL_ADDRESS_CLAMP_TO_EDGE},
                  {"clamp", CL_ADDRESS_CLAMP},
                  {"repeat", CL_ADDRESS_REPEAT},
                  {"mirrored_repeat", CL_ADDRESS_MIRRORED_REPEAT}};

exit_status argument_refuse(const clp_launch_argument *a, const char *why)
{
    return fail(STATUS_BAD_USAGE, "the argument '%s' %s", a->label.data, why);
}

/* The kind that is spelt as "image2d" or as "image2d_t", or NULL. */
static const image_kind *image_kind_named(const char *text)
{
    for (size_t i = 0; i < CLP_COUNT(IMAGES); i++) {
        const char *rest = clp_after(text, IMAGES[i].name);
        if (rest && (!*rest || clp_equal(rest, "_t")))
            return &IMAGES[i];
    }
    return NULL;
}

/* OpenCL's type for a channel of that scalar, or 0 if it has none. */
static cl_channel_type channel_type_of(const clp_scalar_type *scalar, bool is_normalised)
{
    for (size_t i = 0; i < CLP_COUNT(CHANNELS); i++)
        if (clp_equal(CHANNELS[i].scalar, scalar->name))
            return is_normalised ? CHANNELS[i].normalised : CHANNELS[i].plain;
    return 0;
}

static exit_status parse_pixel(clp_launch_argument *a, const char *type, bool is_normalised)
{
    if (clp_value_type_parse(clp_span_of(type), &a->type)) {
        a->shape.image.order = ORDERS[a->type.lanes];
        a->shape.image.channel_type = channel_type_of(a->type.scalar, is_normalised);
    }
    if (!a->shape.image.order || !a->shape.image.channel_type)
        return argument_refuse(a, "needs a pixel of 1, 2 or 4 of char to uint, half or float; "
                                  "'norm' goes with char to ushort");
    return STATUS_DONE;
}

static bool has_zero(const size_t *sizes, unsigned count)
{
    for (unsigned i = 0; i < count; i++)
        if (sizes[i] == 0)
            return true;
    return false;
}

/* The sizes that the kind lacks stay 0, as clCreateImage takes them. */
static exit_status parse_image_sizes(clp_launch_argument *a, const image_kind *kind,
                                     const char *text, const clp_list *flags)
{
    size_t sizes[3] = {0};
    clp_buf why = {0};
    unsigned found = sizes_parse(text, flags, sizes, &why);
    if (found && (found != kind->dimensions || has_zero(sizes, found)))
        clp_buf_printf(&why, "that kind has %u sizes of 1 or more", kind->dimensions);
    if (why.size) {
        fail(STATUS_BAD_USAGE, "the argument '%s': %s", a->label.data, why.data);
        clp_buf_free(&why);
        return STATUS_BAD_USAGE;
    }
    if (kind->is_array) {
        a->shape.image.layers = sizes[kind->dimensions - 1];
        sizes[kind->dimensions - 1] = 0;
    }
    a->shape.image.width = sizes[0];
    a->shape.image.height = sizes[1];
    a->shape.image.depth = sizes[2];
    return STATUS_DONE;
}

exit_status image_parse(clp_launch_argument *a, char *const *fields, size_t count,
                        const clp_list *flags)
{
    enum { KIND, PIXEL, SIZES, NORM }; /* the places of the fields; the last may be missing */
    const image_kind *kind = image_kind_named(fields[KIND]);
    bool is_plain = count == SIZES + 1;
    bool is_normalised = count == NORM + 1 && clp_equal(fields[NORM], "norm");
    if (!kind || (!is_plain && !is_normalised))
        return argument_refuse(
            a, "is no image such as in:image2d:float4:64x64; see 'clpipe run --help'");
    a->shape.passing = CLP_IMAGE;
    a->shape.image.type = kind->type;
    a->shape.image.is_view = kind->type == CL_MEM_OBJECT_IMAGE1D_BUFFER;
    exit_status status = parse_image_sizes(a, kind, fields[SIZES], flags);
    if (status)
        return status;
    return parse_pixel(a, fields[PIXEL], is_normalised);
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
    const image_kind *kind = image_kind_named(type);
    if (kind)
        return kind->type == s->image.type;
    /* Any other type is taken for an image of depths, which only a recording can have. */
    return s->image.order == CL_DEPTH;
}

static bool set_addressing(clp_shape *s, const char *word)
{
    for (size_t i = 0; i < CLP_COUNT(ADDRESSING); i++)
        if (clp_equal(word, ADDRESSING[i].name)) {
            s->sampler.addressing = ADDRESSING[i].mode;
            return true;
        }
    return false;
}

/* False for a word that a sampler cannot have. */
static bool set_sampler_word(clp_shape *s, const char *word)
{
    if (clp_equal(word, "normalized"))
        s->sampler.is_normalised = CL_TRUE;
    else if (clp_equal(word, "nearest"))
        s->sampler.filter = CL_FILTER_NEAREST;
    else if (clp_equal(word, "linear"))
        s->sampler.filter = CL_FILTER_LINEAR;
    else
        return set_addressing(s, word);
    return true;
}

exit_status sampler_parse(clp_launch_argument *a, const char *text)
{
    clp_list words = {0};
    clp_list_split(&words, text, "=,");
    a->shape = (clp_shape){
        .passing = CLP_SAMPLER,
        .sampler = {.addressing = CL_ADDRESS_CLAMP_TO_EDGE, .filter = CL_FILTER_NEAREST}};
    bool ok = true;
    for (size_t i = 0; ok && i < words.count; i++)
        ok = set_sampler_word(&a->shape, words.items[i]);
    clp_list_free(&words);
    if (!ok)
        return argument_refuse(a, "may have only the words normalized; none, clamp_to_edge, "
                                  "clamp, repeat or mirrored_repeat; and nearest or linear");
    return STATUS_DONE;
}

static void pad(clp_buf *value, size_t alignment)
{
    while (value->size % alignment)
        clp_buf_putc(value, 0);
}

/* Cuts the text into values of `lanes` numbers each: "1,2,3,4" into "1,2" and "3,4" for 2 lanes. */
static void split_values(const char *text, size_t lanes, clp_list *values)
{
    const char *start = text;
    size_t numbers = 0;
    for (const char *c = text; *c; c++) {
        if (*c != ',')
            continue;
        numbers++;
        if (numbers % lanes == 0) {
            clp_list_addf(values, "%.*s", (int)(c - start), start);
            start = c + 1;
        }
    }
    clp_list_add(values, start);
}

typedef struct {
    clp_value_type type;
    size_t count;       /* 1 unless it is an array */
    const char *values; /* the text after the = */
} member;

/* Takes TYPE=VALUE or TYPE[N]=VALUES apart. */
static bool parse_member(const char *text, member *m)
{
    clp_span type = {text, strcspn(text, "[=")};
    if (!clp_value_type_parse(type, &m->type))
        return false;
    const char *rest = text + type.size;
    if (*rest == '[') {
        char *end;
        m->count = strtoull(rest + 1, &end, 10);
        m->values = clp_after(end, "]=");
    } else {
        m->count = 1;
        m->values = clp_after(rest, "=");
    }
    return m->values && m->count >= 1 && m->count <= MOST_STRUCT_BYTES;
}

/* Appends the member to the struct's bytes, at a multiple of its type's size, as OpenCL C aligns
 * it. An array has one value for all its elements, or a value for each. */
static bool add_member(const member *m, clp_buf *bytes)
{
    clp_list values = {0};
    split_values(m->values, m->type.lanes, &values);
    size_t size = clp_value_type_size(m->type);
    bool ok = values.count == 1 || values.count == m->count;
    pad(bytes, size);
    for (size_t i = 0; ok && i < m->count; i++) {
        const char *value = values.items[values.count == 1 ? 0 : i];
        ok = clp_value_parse(m->type, value, clp_buf_grow(bytes, size));
    }
    clp_list_free(&values);
    return ok;
}

static exit_status parse_members(clp_launch_argument *a, const char *text)
{
    clp_list members = {0};
    clp_list_split(&members, text, ":");
    exit_status status = STATUS_DONE;
    size_t alignment = 1; /* of the struct: that of its widest member */
    for (size_t i = 0; !status && i < members.count; i++) {
        member m;
        bool ok = parse_member(members.items[i], &m);
        if (ok)
            ok = add_member(&m, &a->value);
        if (!ok)
            status = fail(STATUS_BAD_USAGE,
                          "the argument '%s': the member '%s' is not TYPE=VALUE or TYPE[N]=VALUES",
                          a->label.data, members.items[i]);
        else if (clp_value_type_size(m.type) > alignment)
            alignment = clp_value_type_size(m.type);
    }
    pad(&a->value, alignment);
    clp_list_free(&members);
    return status;
}

exit_status struct_parse(clp_launch_argument *a, const char *text)
{
    const char *path = clp_after(text, "=@");
    exit_status status;
    if (path)
        status = read_input(path, &a->value);
    else
        status = parse_members(a, text);
    if (status)
        return status;
    a->shape.size = a->value.size;
    if (a->value.size == 0 || a->value.size > MOST_STRUCT_BYTES)
        return argument_refuse(a, "needs from 1 byte to 64 KiB, as in struct:int=1:float=2");
    return STATUS_DONE;
}
