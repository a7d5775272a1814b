/* SPIR. Just enough of LLVM's bitstream to learn who wrote a file, for which target, and that it is
 * whole. The runtime cannot ask LLVM. */
#include "forms/sniff.h"
#include "opencl/device_info.h"

#include <stdlib.h>
#include <string.h>

enum { END_BLOCK, ENTER_BLOCK, DEFINE_ABBREVIATION, PLAIN_RECORD, FIRST_ABBREVIATION };
enum { MODULE_BLOCK = 8, IDENTIFICATION_BLOCK = 13, STRTAB_BLOCK = 23 };
enum { PRODUCER_RECORD = 1, TRIPLE_RECORD = 2 };
enum { LITERAL, FIXED_WIDTH, VBR, ARRAY, CHAR6, BYTES };
enum { MOST_OPERANDS = 16, MOST_ABBREVIATIONS = 8 };

typedef struct {
    clp_span data;
    uint64_t bit;
    bool overran;
} reader;

typedef struct {
    struct operand {
        unsigned kind;
        uint64_t value;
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
    for (unsigned i = 0; !r->overran && i < width; i++, r->bit++)
        value |= (uint64_t)((unsigned char)r->data.data[r->bit / 8] >> r->bit % 8 & 1) << i;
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
    *kind = read_vbr(r, 8);
    *id_width = read_vbr(r, 4);
    r->bit = (r->bit + 31) / 32 * 32;
    uint64_t size = read_fixed(r, 32) * 4;
    r->overran |= r->bit / 8 + size > r->data.size || *id_width < 2;
    if (r->overran)
        return *r;
    r->bit += size * 8;
    return (reader){.data = {r->data.data + r->bit / 8 - size, (size_t)size}};
}

static void read_abbreviation(reader *r, abbreviation *a)
{
    uint64_t count = read_vbr(r, 5);
    r->overran |= count > MOST_OPERANDS;
    for (a->count = 0; !r->overran && a->count < count; a->count++) {
        struct operand *operand = &a->operands[a->count];
        operand->kind = read_fixed(r, 1) ? LITERAL : (unsigned)read_fixed(r, 3);
        operand->value = operand->kind > VBR ? 0 : read_vbr(r, operand->kind == LITERAL ? 8 : 5);
    }
}

static void read_values(reader *r, struct operand operand, uint64_t count, record *out)
{
    static const char char6[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._";
    r->overran |= count > r->data.size * 8 || operand.kind == ARRAY || operand.kind >= BYTES;
    while (!r->overran && count--) {
        uint64_t value = operand.value;
        if (operand.kind == CHAR6)
            value = (uint64_t)char6[read_fixed(r, 6)];
        else if (operand.kind != LITERAL)
            value = operand.kind == VBR ? read_vbr(r, value) : read_fixed(r, value);
        if (out->count + 1 < sizeof out->text)
            out->text[out->count++] = (char)(value & 0x7f);
    }
}

static void read_record(reader *r, const abbreviation *a, record *out)
{
    static const abbreviation plain = {{{VBR, 6}, {ARRAY, 0}, {VBR, 6}}, 3};
    a = a ? a : &plain;
    for (size_t i = 0; i < a->count; i++) {
        bool is_array = a->operands[i].kind == ARRAY && i + 1 < a->count;
        uint64_t count = is_array ? read_vbr(r, 6) : 1;
        read_values(r, a->operands[i += is_array], count, out);
    }
}

/* Copies the first record of this code into `text`, which has room for 64 characters. */
static void find_string(reader *r, uint64_t id_width, char code, char *text)
{
    abbreviation known[MOST_ABBREVIATIONS];
    size_t count = 0;
    for (uint64_t id, ignored; (id = read_fixed(r, id_width)) != END_BLOCK && !r->overran;) {
        record found = {0};
        if (id == ENTER_BLOCK)
            enter_block(r, &ignored, &ignored);
        else if (id == DEFINE_ABBREVIATION && count < MOST_ABBREVIATIONS)
            read_abbreviation(r, &known[count++]);
        else if (id == PLAIN_RECORD)
            read_record(r, NULL, &found);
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
    if (data.size < 20 || !clp_span_starts(data, "\xde\xc0\x17\x0b"))
        return data;
    uint64_t offset = clp_get_le(data.data + 8, 4), size = clp_get_le(data.data + 12, 4);
    return offset + size <= data.size ? (clp_span){data.data + offset, (size_t)size} : data;
}

bool clp_bitcode_read(clp_span data, clp_bitcode *info, clp_buf *error)
{
    reader r = {.data = unwrap(data), .bit = 32};
    bool has_module = false;
    *info = (clp_bitcode){0};
    r.overran = !clp_span_starts(r.data, "BC\xc0\xde") || r.data.size % 4;
    while (!r.overran && r.bit / 8 < r.data.size && read_fixed(&r, 2) == ENTER_BLOCK) {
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
    if (r.overran || !has_module || (clp_bitcode_llvm(info) >= 5 && !info->strings.size))
        return clp_fail(error, "the bitcode is damaged or cut short");
    return true;
}

unsigned clp_bitcode_llvm(const clp_bitcode *info)
{
    const char *version = clp_after(info->producer, "LLVM");
    return version ? (unsigned)strtoul(version, NULL, 10) : 0;
}

/* Bits of a vector that a mangled name passes by value, or 0. `at` is just after its "Dv". */
static unsigned vector_bits(clp_span names, const char *at)
{
    const char *end = names.data + names.size, *before = at - 3;
    unsigned lanes = 0;
    for (; at < end && *at >= '0' && *at <= '9' && lanes < 16; at++)
        lanes = lanes * 10 + (unsigned)(*at - '0');
    bool is_pointed_to = before >= names.data + 2 &&
                         (strchr("PKV", *before) || (before[-2] == 'A' && before[-1] == 'S'));
    if (end - at < 2 || *at != '_' || is_pointed_to)
        return 0;
    return lanes * (strchr("lmd", at[1])   ? 64
                    : strchr("ijf", at[1]) ? 32
                    : strchr("stD", at[1]) ? 16
                                           : 8);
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
    unsigned widest = 0;
    clp_span rest = names;
    for (const char *at; (at = clp_span_find(rest, "Dv"));) {
        rest = (clp_span){at + 2, (size_t)(names.data + names.size - at - 2)};
        unsigned bits = vector_bits(names, rest.data);
        widest = bits > widest ? bits : widest;
    }
    clp_need_builtin_vectors(widest, needs);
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
    return !device->llvm || strtoul(version, NULL, 10) <= device->llvm ||
           clp_fail(reason, "it is bitcode of LLVM %s, and the driver reads up to LLVM %u", version,
                    device->llvm);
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
