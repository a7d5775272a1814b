/* Right PTX that ptxas 13.0, and the driver's copy of it, turn into wrong code for sm_90:
 *
 *     neg.s16 or abs.s16, then a widening           the least short comes out positive
 *     abs.s32 or abs.s64, then a test of the sign   it takes the result to be never negative
 *     the high half of a widened char or short      it takes the low half
 *     neg.s32, then two of min.s32 or max.s32       it drops the negation
 *     a 64-bit difference of two shifts             it rotates
 *     a 64-bit difference from a mul.hi.u32         it borrows when it subtracts 0
 *     a store of the low bits of a float            it converts the float to an integer
 *
 * The back end chooses these instructions last, so they are mended in its text. ptxas takes a
 * negation rightly when it is spelt as a `not` and an addition of 1. */
#include "targets/nvptx/mends.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_WORDS = 6 };

/* One line's opcode and operands. The words past its last are empty. */
typedef struct {
    clp_buf text;
    const char *words[MOST_WORDS];
} instruction;

/* Registers of one function. */
typedef struct {
    clp_list widened, compared, high_products, shifted;
    bool has_floats;
} registers;

static void read_instruction(const char *line, instruction *in)
{
    /* LLVM 15 to 19 give an unpacking a scope, for the half that they do not want. */
    const char *scoped = clp_after(line, "\t{ .reg .b16 tmp; ");
    char *rest = NULL;
    clp_buf_truncate(&in->text, 0);
    clp_buf_printf(&in->text, "%s\n", scoped ? scoped : line);
    for (size_t i = 0; i < MOST_WORDS; i++) {
        const char *word = strtok_r(i ? NULL : in->text.data, " \t\n,;{}", &rest);
        in->words[i] = word ? word : "";
    }
}

static bool widens(const char *opcode)
{
    if (clp_starts_with(opcode, "ld."))
        return clp_has_word(".s8 .u8 .b8 .s16 .u16 .b16", strrchr(opcode, '.'));
    return clp_has_word("cvt.s32.s8 cvt.s32.s16 cvt.u32.u8 cvt.u32.u16", opcode);
}

static void note_registers(const char *const *words, registers *r)
{
    const char *opcode = words[0], *result = words[1], *first = words[2];
    if (*opcode == '\0' || !strchr(opcode, '.'))
        return;
    r->has_floats |= strstr(opcode, ".f") != NULL;
    if (widens(opcode) && !clp_starts_with(result, "%rs"))
        clp_list_add(&r->widened, result);
    if (clp_has_word("mov.b32 mov.u32", opcode) && !*words[3] && clp_list_has(&r->widened, first))
        clp_list_add(&r->widened, result);
    if (clp_has_word("min.s32 max.s32", opcode)) {
        clp_list_add(&r->compared, first);
        clp_list_add(&r->compared, words[3]);
    }
    if (clp_equal(opcode, "mul.hi.u32") ||
        (clp_equal(opcode, "cvt.u64.u32") && clp_list_has(&r->high_products, first)))
        clp_list_add(&r->high_products, result);
    if (clp_has_word("shl.b64 shr.u64", opcode))
        clp_list_addf(&r->shifted, "%s=%s", result, first);
}

/* The register that this one is a shift of, or NULL. */
static const char *shifted_into(const registers *r, const char *name)
{
    clp_buf key = {0};
    clp_buf_printf(&key, "%s=", name);
    const char *source = clp_list_value(&r->shifted, key.data);
    clp_buf_free(&key);
    return source;
}

static bool is_risky_difference(const char *const *words, const registers *r)
{
    if (!clp_equal(words[0], "sub.s64"))
        return false;
    const char *left = shifted_into(r, words[2]), *right = shifted_into(r, words[3]);
    return clp_list_has(&r->high_products, words[2]) || (left && right && clp_equal(left, right));
}

static bool is_risky_negation(const char *const *words, const registers *r)
{
    return clp_equal(words[0], "neg.s16") ||
           (clp_equal(words[0], "neg.s32") && clp_list_has(&r->compared, words[1]));
}

static unsigned register_bits(const char *word)
{
    if (!clp_starts_with(word, "%r"))
        return 0;
    return clp_starts_with(word, "%rs") ? 16 : clp_starts_with(word, "%rd") ? 64 : 32;
}

/* Of "st.SPACE.b8 [ADDRESS], VALUE;", or the same with a vector of values. */
enum { FIRST_STORED = 2 };

/* The width of the registers whose low bits the instruction stores, or 0. */
static unsigned bits_cut_by_store(const char *const *words)
{
    if (!clp_starts_with(words[0], "st."))
        return 0;
    unsigned bits = (unsigned)strtoul(strrchr(words[0], '.') + strlen(".b"), NULL, 10);
    for (size_t i = FIRST_STORED; i < MOST_WORDS; i++)
        if (register_bits(words[i]) > bits)
            return register_bits(words[i]);
    return 0;
}

/* A cast between integers, which costs nothing, makes ptxas forget that a value was a float. */
static void write_store_of_integers(const char *const *words, clp_buf *out)
{
    unsigned from = bits_cut_by_store(words), to = from == 32 ? 16 : 32;
    clp_buf values = {0};
    size_t count = 0;
    clp_buf_printf(out, "\t{ .reg .b%u t<4>;", to);
    for (; FIRST_STORED + count < MOST_WORDS && *words[FIRST_STORED + count]; count++) {
        clp_buf_printf(out, " cvt.u%u.u%u t%zu, %s;", to, from, count, words[FIRST_STORED + count]);
        clp_buf_printf(&values, "%st%zu", count ? ", " : "", count);
    }
    clp_buf_printf(out, count > 1 ? " %s %s, {%s}; }\n" : " %s %s, %s; }\n", words[0], words[1],
                   values.data);
    clp_buf_free(&values);
}

static void write_abs(const char *const *words, clp_buf *out)
{
    unsigned bits = register_bits(words[1]);
    clp_buf_printf(out, "\t{ .reg .b%u sign, t; shr.s%u sign, %s, %u; xor.b%u t, %s, sign;", bits,
                   bits, words[2], bits - 1, bits, words[2]);
    clp_buf_printf(out, " sub.s%u %s, t, sign; }\n", bits, words[1]);
}

static void write_line(const char *line, const char *const *words, const registers *r, clp_buf *out)
{
    const char *result = words[1], *first = words[2];
    if (is_risky_negation(words, r)) {
        const char *bits = words[0] + strlen("neg.s");
        clp_buf_printf(out, "\t{ .reg .b%s t; not.b%s t, %s; add.s%s %s, t, 1; }\n", bits, bits,
                       first, bits, result);
    } else if (is_risky_difference(words, r)) {
        clp_buf_printf(out,
                       "\t{ .reg .b64 t; not.b64 t, %s; add.s64 t, t, 1; add.s64 %s, %s, t; }\n",
                       words[3], result, first);
    } else if (r->has_floats && bits_cut_by_store(words)) {
        write_store_of_integers(words, out);
    } else if (clp_has_word("abs.s32 abs.s64", words[0])) {
        write_abs(words, out);
    } else if (clp_equal(words[0], "abs.s16")) {
        clp_buf_printf(out,
                       "\t{ .reg .b32 t; cvt.s32.s16 t, %s; abs.s32 t, t; cvt.u16.u32 %s, t; }\n",
                       first, result);
    } else {
        clp_buf_printf(out, "%s\n", line);
    }
    /* Of "mov.b32 {LOW, HIGH}, WHOLE;". */
    if (clp_equal(words[0], "mov.b32") && strstr(line, "}, %r") && *first == '%' &&
        clp_list_has(&r->widened, words[3]))
        clp_buf_printf(out, "\t{ .reg .b32 t; shr.u32 t, %s, 16; cvt.u16.u32 %s, t; }\n", words[3],
                       first);
}

static void write_function(char **lines, size_t count, clp_buf *out)
{
    registers r = {0};
    instruction in = {0};
    for (size_t i = 0; i < count; i++) {
        read_instruction(lines[i], &in);
        note_registers(in.words, &r);
    }
    bool is_inline = false; /* the program's own PTX stays as it is */
    for (size_t i = 0; i < count; i++) {
        is_inline = nvptx_is_inline(lines[i], is_inline);
        read_instruction(is_inline ? "" : lines[i], &in);
        write_line(lines[i], in.words, &r, out);
    }
    clp_buf_free(&in.text);
    clp_list_free(&r.widened);
    clp_list_free(&r.compared);
    clp_list_free(&r.high_products);
    clp_list_free(&r.shifted);
}

void nvptx_avoid_assembler_faults(const char *ptx, clp_buf *out)
{
    clp_list lines = {0};
    clp_list_split(&lines, ptx, "\n");
    for (size_t start = 0, end = 1; start < lines.count; end++)
        if (end == lines.count || clp_equal(lines.items[end - 1], "}")) {
            write_function(lines.items + start, end - start, out);
            start = end;
        }
    clp_list_free(&lines);
}
