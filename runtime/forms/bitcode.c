/* The form "spir". The runtime cannot ask LLVM, so this reads just enough of LLVM's bitstream to
 * learn who wrote a file, for which target, and that it is whole.
 *
 * A bitstream is nested blocks, each with its size, which lets a reader step over it. In a block,
 * each item starts with an id: that of an inner block, of a record, or of an abbreviation's
 * definition. An abbreviation is a layout of operands that later records use. A number has a fixed
 * width, or is a VBR: pieces of a given width, whose top bit says that another piece follows. */
#include "forms/sniff.h"
#include "opencl/device_info.h"

#include <stdlib.h>
#include <string.h>

/* The ids of items. */
enum { END_BLOCK, ENTER_BLOCK, DEFINE_ABBREVIATION, PLAIN_RECORD, FIRST_ABBREVIATION };
enum { MODULE_BLOCK = 8, IDENTIFICATION_BLOCK = 13, STRTAB_BLOCK = 23 };
enum { PRODUCER_RECORD = 1, TRIPLE_RECORD = 2 };
/* The kinds of an abbreviation's operands. */
enum { LITERAL, FIXED_WIDTH, VBR, ARRAY, CHAR6, BYTES };
/* The widths in bits that the format gives its own fields. */
enum {
    WORD_BITS = 32,
    OUTER_ID_BITS = 2,
    BLOCK_KIND_BITS = 8,
    ID_WIDTH_BITS = 4,
    OPERAND_COUNT_BITS = 5,
    OPERAND_KIND_BITS = 3,
    LITERAL_BITS = 8,
    OPERAND_WIDTH_BITS = 5,
    ARRAY_LENGTH_BITS = 6,
    CHAR6_BITS = 6,
};
/* Enough for the records that are wanted here. */
enum { MOST_OPERANDS = 16, MOST_ABBREVIATIONS = 8 };

typedef struct {
    clp_span data;
    uint64_t bit;
    bool overran; /* the data ended, or made no sense; every later read gives 0 */
} reader;

typedef struct {
    struct operand {
        unsigned kind;
        uint64_t value; /* of a literal, or else the operand's width */
    } operands[MOST_OPERANDS];
    size_t count;
} abbreviation;

/* A record's code, and its values as the characters of a string. */
typedef struct {
    char text[65];
    size_t count;
} record;

static uint64_t read_fixed(reader *r, uint64_t width)
{
    uint64_t value = 0;
    r->overran |= width > 32 || r->bit + width > (uint64_t)r->data.size * 8;
    if (r->overran)
        return 0;
    for (unsigned i = 0; i < width; i++) {
        uint64_t byte = (unsigned char)r->data.data[r->bit / 8];
        value |= ((byte >> (r->bit % 8)) & 1) << i;
        r->bit++;
    }
    return value;
}

static uint64_t read_vbr(reader *r, uint64_t width)
{
    r->overran |= width < 2 || width > 32;
    uint64_t value = 0;
    for (uint64_t shift = 0; !r->overran && shift < 64; shift += width - 1) {
        uint64_t piece = read_fixed(r, width), more = 1ULL << (width - 1);
        value |= (piece & ~more) << shift;
        if (!(piece & more))
            break;
    }
    return value;
}

/* Reads a block's header, after its id, and steps over it. Gives a reader of its contents. */
static reader enter_block(reader *r, uint64_t *kind, uint64_t *id_width)
{
    *kind = read_vbr(r, BLOCK_KIND_BITS);
    *id_width = read_vbr(r, ID_WIDTH_BITS);
    r->bit = (r->bit + WORD_BITS - 1) / WORD_BITS * WORD_BITS;
    uint64_t size = read_fixed(r, WORD_BITS) * (WORD_BITS / 8);
    uint64_t start = r->bit / 8;
    r->overran |= start + size > r->data.size || *id_width < OUTER_ID_BITS;
    if (r->overran)
        return *r;
    r->bit += size * 8;
    return (reader){.data = {r->data.data + start, (size_t)size}};
}

static struct operand read_operand(reader *r)
{
    struct operand operand = {LITERAL, 0};
    bool is_literal = read_fixed(r, 1);
    if (!is_literal)
        operand.kind = (unsigned)read_fixed(r, OPERAND_KIND_BITS);
    if (operand.kind == LITERAL)
        operand.value = read_vbr(r, LITERAL_BITS);
    else if (operand.kind == FIXED_WIDTH || operand.kind == VBR)
        operand.value = read_vbr(r, OPERAND_WIDTH_BITS);
    return operand;
}

static void read_abbreviation(reader *r, abbreviation *layout)
{
    uint64_t count = read_vbr(r, OPERAND_COUNT_BITS);
    r->overran |= count > MOST_OPERANDS;
    for (layout->count = 0; !r->overran && layout->count < count; layout->count++)
        layout->operands[layout->count] = read_operand(r);
}

static void read_values(reader *r, struct operand operand, uint64_t count, record *out)
{
    static const char char6[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._";
    r->overran |= count > r->data.size * 8 || operand.kind == ARRAY || operand.kind >= BYTES;
    for (uint64_t i = 0; !r->overran && i < count; i++) {
        uint64_t value = operand.value;
        if (operand.kind == CHAR6)
            value = (uint64_t)char6[read_fixed(r, CHAR6_BITS)];
        else if (operand.kind == VBR)
            value = read_vbr(r, operand.value);
        else if (operand.kind == FIXED_WIDTH)
            value = read_fixed(r, operand.value);
        if (out->count + 1 < sizeof out->text)
            out->text[out->count++] = (char)(value & 0x7f);
    }
}

/* A record with no abbreviation is its code, and then an array of values. */
static const abbreviation PLAIN_LAYOUT = {{{VBR, 6}, {ARRAY, 0}, {VBR, 6}}, 3};

static void read_record(reader *r, const abbreviation *layout, record *out)
{
    for (size_t i = 0; i < layout->count; i++) {
        uint64_t count = 1;
        if (layout->operands[i].kind == ARRAY && i + 1 < layout->count) {
            count = read_vbr(r, ARRAY_LENGTH_BITS);
            i++; /* the next operand is that of the array's elements */
        }
        read_values(r, layout->operands[i], count, out);
    }
}

/* Copies the first record of this code into `text`, which has room for 64 characters. */
static void find_string(reader *r, uint64_t id_width, char code, char *text)
{
    abbreviation known[MOST_ABBREVIATIONS];
    size_t count = 0;
    while (true) {
        uint64_t id = read_fixed(r, id_width), ignored;
        if (id == END_BLOCK || r->overran)
            return;
        record found = {0};
        if (id == ENTER_BLOCK)
            enter_block(r, &ignored, &ignored);
        else if (id == DEFINE_ABBREVIATION && count < MOST_ABBREVIATIONS)
            read_abbreviation(r, &known[count++]);
        else if (id == PLAIN_RECORD)
            read_record(r, &PLAIN_LAYOUT, &found);
        else if (id >= FIRST_ABBREVIATION && id - FIRST_ABBREVIATION < count)
            read_record(r, &known[id - FIRST_ABBREVIATION], &found);
        else
            return;
        if (found.count && found.text[0] == code) {
            memcpy(text, found.text + 1, sizeof found.text - 1);
            return;
        }
    }
}

/* SPIR 1.2 files may start with a header that says where the bitcode lies. */
static clp_span unwrap(clp_span data)
{
    enum { OFFSET_AT = 8, SIZE_AT = 12, HEADER_SIZE = 20 };
    if (data.size < HEADER_SIZE || !clp_span_starts(data, "\xde\xc0\x17\x0b"))
        return data;
    uint64_t offset = clp_get_le(data.data + OFFSET_AT, 4);
    uint64_t size = clp_get_le(data.data + SIZE_AT, 4);
    return offset + size <= data.size ? (clp_span){data.data + offset, (size_t)size} : data;
}

bool clp_bitcode_read(clp_span data, clp_bitcode *info, clp_buf *error)
{
    reader r = {.data = unwrap(data), .bit = WORD_BITS}; /* after the magic number */
    bool has_module = false;
    *info = (clp_bitcode){0};
    r.overran = !clp_span_starts(r.data, "BC\xc0\xde") || r.data.size % 4;
    while (!r.overran && r.bit / 8 < r.data.size) {
        if (read_fixed(&r, OUTER_ID_BITS) != ENTER_BLOCK)
            break;
        uint64_t kind, id_width;
        reader block = enter_block(&r, &kind, &id_width);
        if (kind == IDENTIFICATION_BLOCK)
            find_string(&block, id_width, PRODUCER_RECORD, info->producer);
        else if (kind == MODULE_BLOCK)
            find_string(&block, id_width, TRIPLE_RECORD, info->triple);
        else if (kind == STRTAB_BLOCK)
            info->strings = block.data;
        has_module |= kind == MODULE_BLOCK;
    }
    /* From LLVM 5 on, the table of strings follows the module, so a file without it is cut short.
     */
    bool lacks_strings = clp_bitcode_llvm(info) >= 5 && !info->strings.size;
    if (r.overran || !has_module || lacks_strings)
        return clp_fail(error, "the bitcode is damaged or cut short");
    return true;
}

unsigned clp_bitcode_llvm(const clp_bitcode *info)
{
    const char *version = clp_after(info->producer, "LLVM");
    return version ? (unsigned)strtoul(version, NULL, 10) : 0;
}

/* By the letter that starts a mangled type. 'D' starts that of half. */
static unsigned element_bits(char letter)
{
    if (strchr("lmd", letter))
        return 64;
    if (strchr("ijf", letter))
        return 32;
    return strchr("stD", letter) ? 16 : 8;
}

/* Whether the mangled type at `type` is what a pointer points to: it then follows the P, a
 * qualifier K or V, or an address space such as AS1. */
static bool is_pointed_to(clp_span names, const char *type)
{
    if (type - names.data < 3)
        return false;
    return strchr("PKV", type[-1]) || (type[-3] == 'A' && type[-2] == 'S');
}

/* The bits of the vector at `type`, such as Dv4_f for float4, if it is passed by value. Else 0. */
static unsigned vector_bits(clp_span names, const char *type)
{
    const char *at = type + strlen("Dv"), *end = names.data + names.size;
    unsigned lanes = 0;
    for (; at < end && *at >= '0' && *at <= '9' && lanes < 16; at++)
        lanes = lanes * 10 + (unsigned)(*at - '0');
    if (end - at < 2 || *at != '_' || is_pointed_to(names, type))
        return 0;
    return lanes * element_bits(at[1]);
}

static unsigned widest_vector(clp_span names)
{
    const char *type = clp_span_find(names, "Dv");
    unsigned widest = 0;
    while (type) {
        unsigned bits = vector_bits(names, type);
        if (bits > widest)
            widest = bits;
        const char *rest = type + strlen("Dv"), *end = names.data + names.size;
        type = clp_span_find((clp_span){rest, (size_t)(end - rest)}, "Dv");
    }
    return widest;
}

/* The builtins that PoCL cannot run from SPIR: see passes/targets/spir/builtins.c. */
static void add_builtin_needs(clp_span names, clp_list *needs)
{
    static const char *const missing[][2] = {
        {"_Z9mem_fence", "mem_fence"},
        {"_Z14read_mem_fence", "read_mem_fence"},
        {"_Z15write_mem_fence", "write_mem_fence"},
        {"_Z12write_imagei14ocl_image3d", "write_imagei"},
        {"_Z12write_imagei20ocl_image2d_array", "write_imagei"},
    };
    for (size_t i = 0; i < CLP_COUNT(missing); i++)
        if (clp_span_find(names, missing[i][0]))
            clp_list_addf(needs, "builtin:%s", missing[i][1]);
    clp_need_builtin_vectors(widest_vector(names), needs);
}

static bool read_needs(clp_span data, clp_list *needs, clp_buf *error)
{
    clp_bitcode info;
    if (!clp_bitcode_read(data, &info, error))
        return false;
    if (!clp_starts_with(info.triple, "spir"))
        return clp_fail(error, "the bitcode is for '%s', not for SPIR", info.triple);
    if (clp_bitcode_llvm(&info))
        clp_list_addf(needs, "llvm%u", clp_bitcode_llvm(&info));
    clp_list_add(needs, strstr(info.triple, "64") ? "addr64" : "addr32");
    if (clp_span_find(info.strings, "llvm.global_ctors"))
        clp_list_add(needs, "constructors");
    add_builtin_needs(info.strings, needs);
    return true;
}

static bool has_signature(clp_span data)
{
    return clp_span_starts(data, "BC\xc0\xde") || clp_span_starts(data, "\xde\xc0\x17\x0b");
}

static bool reads_llvm(const clp_device *device, const char *version, clp_buf *reason)
{
    if (device->llvm && strtoul(version, NULL, 10) > device->llvm)
        return clp_fail(reason, "it is bitcode of LLVM %s, and the driver reads up to LLVM %u",
                        version, device->llvm);
    return true;
}

static bool is_taken_by(const clp_device *device)
{
    return clp_has_word(clp_buf_str(&device->extensions), "cl_khr_spir");
}

static void describe_limit(const clp_device *device, clp_buf *out)
{
    if (device->llvm)
        clp_buf_printf(out, " (up to LLVM %u)", device->llvm);
}

const clp_form_row CLP_SPIR_FORM = {
    .name = "spir",
    .title = "SPIR",
    .ending = ".bc",
    .other_ending = ".spir",
    .text_ending = ".ll",
    .text_name = "llvm",
    .rank = 60,
    .is_default = true,
    .has_signature = has_signature,
    .read_needs = read_needs,
    .need = "llvm",
    .meets_need = reads_llvm,
    .is_taken_by = is_taken_by,
    .describe_limit = describe_limit,
    .build_options = "-x spir -spir-std=1.2",
};
