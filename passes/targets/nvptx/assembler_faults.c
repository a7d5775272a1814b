/* Respells correct PTX that ptxas 13.0, and the driver's copy of it, turn into wrong code for
 * sm_90:
 *
 *     the PTX                                       what goes wrong
 *     neg.s16 or abs.s16, then a widening           the least short comes out positive
 *     abs.s32 or abs.s64, then a test of the sign   the result is taken to be never negative
 *     the high half of a widened char or short      the low half is taken
 *     neg.s32, then two of min.s32 or max.s32       the negation is dropped
 *     a 64-bit difference of two shifts             it becomes a rotation
 *     a 64-bit difference from a mul.hi.u32         subtracting 0 borrows
 *     a store of the low bits of a float            the float is converted to an integer
 *
 * The back end chooses these instructions last, so they are mended in its text. Each function is
 * read twice: first to note how its registers are made and used, and then to write its lines. A
 * replacement is a scope in braces, which can declare registers of its own. */
#include "targets/nvptx/mends.h"

#include <stdlib.h>
#include <string.h>

/* The longest instruction that matters here stores four values at an address. */
enum { MOST_OPERANDS = 5 };
/* The operands of "OPCODE RESULT, LEFT, RIGHT;". With one input, that is LEFT. */
enum { RESULT, LEFT, RIGHT };
/* The operands of "st.SPACE.b8 [ADDRESS], VALUE;", or of the same with "{VALUE, VALUE, ...}". */
enum { ADDRESS, FIRST_STORED };
/* The operands of an unpacking, "mov.b32 {LOW_HALF, HIGH_HALF}, WHOLE;". */
enum { LOW_HALF, HIGH_HALF, WHOLE };

/* One line, split into words. The words that it lacks are empty. */
typedef struct {
    clp_buf text; /* holds the words */
    const char *opcode;
    const char *operands[MOST_OPERANDS];
} instruction;

/* What is known of the registers of one function. The lists hold their names. */
typedef struct {
    clp_list widened;       /* hold a char or a short in 32 bits or more */
    clp_list compared;      /* are inputs of min.s32 or max.s32 */
    clp_list high_products; /* hold the result of mul.hi.u32, perhaps widened */
    clp_list shifted;       /* "RESULT=INPUT" for each shift of 64 bits */
    bool has_floats;
} registers;

/* As strtok_r, but gives "" after the last word. */
static const char *next_word(char *text, char **rest)
{
    const char *word = strtok_r(text, " \t\n,;{}", rest);
    return word ? word : "";
}

static void read_instruction(const char *line, instruction *in)
{
    /* LLVM 15 to 19 put an unpacking in a scope, with a register for the half that is not used. */
    const char *scoped = clp_after(line, "\t{ .reg .b16 tmp; ");
    clp_buf_truncate(&in->text, 0);
    clp_buf_printf(&in->text, "%s\n", scoped ? scoped : line);
    char *rest = NULL;
    in->opcode = next_word(in->text.data, &rest);
    for (size_t i = 0; i < MOST_OPERANDS; i++)
        in->operands[i] = next_word(NULL, &rest);
}

/* The back end names registers of 16, 32 and 64 bits %rsN, %rN and %rdN. Gives 0 for other words.
 */
static unsigned register_bits(const char *word)
{
    if (clp_starts_with(word, "%rs"))
        return 16;
    if (clp_starts_with(word, "%rd"))
        return 64;
    if (clp_starts_with(word, "%r"))
        return 32;
    return 0;
}

/* Whether the opcode loads or converts a char or a short. */
static bool reads_narrow_integer(const char *opcode)
{
    if (clp_starts_with(opcode, "ld."))
        return clp_has_word(".s8 .u8 .b8 .s16 .u16 .b16", strrchr(opcode, '.'));
    return clp_has_word("cvt.s32.s8 cvt.s32.s16 cvt.u32.u8 cvt.u32.u16", opcode);
}

static void note_registers(const instruction *in, registers *known)
{
    const char *opcode = in->opcode;
    const char *result = in->operands[RESULT];
    const char *left = in->operands[LEFT];
    const char *right = in->operands[RIGHT];
    if (!strchr(opcode, '.'))
        return;
    if (strstr(opcode, ".f"))
        known->has_floats = true;

    if (reads_narrow_integer(opcode) && register_bits(result) != 16)
        clp_list_add(&known->widened, result);
    bool is_plain_move = clp_has_word("mov.b32 mov.u32", opcode) && *right == '\0';
    if (is_plain_move && clp_list_has(&known->widened, left))
        clp_list_add(&known->widened, result);

    if (clp_has_word("min.s32 max.s32", opcode)) {
        clp_list_add(&known->compared, left);
        clp_list_add(&known->compared, right);
    }
    if (clp_equal(opcode, "mul.hi.u32") ||
        (clp_equal(opcode, "cvt.u64.u32") && clp_list_has(&known->high_products, left)))
        clp_list_add(&known->high_products, result);
    if (clp_has_word("shl.b64 shr.u64", opcode))
        clp_list_addf(&known->shifted, "%s=%s", result, left);
}

/* The register that was shifted to make the register `name`, or NULL. */
static const char *input_of_shift(const registers *known, const char *name)
{
    clp_buf key = {0};
    clp_buf_printf(&key, "%s=", name);
    const char *input = clp_list_value(&known->shifted, key.data);
    clp_buf_free(&key);
    return input;
}

static bool is_risky_difference(const instruction *in, const registers *known)
{
    if (!clp_equal(in->opcode, "sub.s64"))
        return false;
    if (clp_list_has(&known->high_products, in->operands[LEFT]))
        return true;
    const char *left = input_of_shift(known, in->operands[LEFT]);
    const char *right = input_of_shift(known, in->operands[RIGHT]);
    return left && right && clp_equal(left, right);
}

static bool is_risky_negation(const instruction *in, const registers *known)
{
    if (clp_equal(in->opcode, "neg.s32"))
        return clp_list_has(&known->compared, in->operands[RESULT]);
    return clp_equal(in->opcode, "neg.s16");
}

static bool is_risky_unpacking(const char *line, const instruction *in, const registers *known)
{
    bool is_unpacking = clp_equal(in->opcode, "mov.b32") && strstr(line, "}, %r");
    bool uses_high_half = *in->operands[HIGH_HALF] == '%';
    return is_unpacking && uses_high_half && clp_list_has(&known->widened, in->operands[WHOLE]);
}

/* If the instruction stores only the low bits of registers, the width of those registers. Else 0.
 */
static unsigned width_cut_by_store(const instruction *in)
{
    if (!clp_starts_with(in->opcode, "st."))
        return 0;
    const char *type = strrchr(in->opcode, '.');
    unsigned stored_bits = (unsigned)strtoul(type + strlen(".b"), NULL, 10);
    for (size_t i = FIRST_STORED; i < MOST_OPERANDS; i++)
        if (register_bits(in->operands[i]) > stored_bits)
            return register_bits(in->operands[i]);
    return 0;
}

/* A cast between integers, which costs nothing, makes ptxas forget that a value was a float. */
static void write_store_of_integers(const instruction *in, clp_buf *out)
{
    unsigned from = width_cut_by_store(in);
    CLP_ASSERT(from > 0);
    unsigned to = from == 32 ? 16 : 32;
    const char *const *stored = &in->operands[FIRST_STORED];
    size_t count = 0;
    while (FIRST_STORED + count < MOST_OPERANDS && *stored[count])
        count++;

    clp_buf casts = {0}; /* "t0, t1" and so on */
    clp_buf_printf(out, "\t{ .reg .b%u t<4>;", to);
    for (size_t i = 0; i < count; i++) {
        clp_buf_printf(out, " cvt.u%u.u%u t%zu, %s;", to, from, i, stored[i]);
        clp_buf_printf(&casts, "%st%zu", i > 0 ? ", " : "", i);
    }
    if (count > 1)
        clp_buf_printf(out, " %s %s, {%s}; }\n", in->opcode, in->operands[ADDRESS], casts.data);
    else
        clp_buf_printf(out, " %s %s, %s; }\n", in->opcode, in->operands[ADDRESS], casts.data);
    clp_buf_free(&casts);
}

/* ptxas gets a negation right when it is spelt ~x + 1. */
static void write_negation(const instruction *in, clp_buf *out)
{
    const char *bits = in->opcode + strlen("neg.s");
    clp_buf_printf(out, "\t{ .reg .b%s t; not.b%s t, %s; add.s%s %s, t, 1; }\n", bits, bits,
                   in->operands[LEFT], bits, in->operands[RESULT]);
}

/* left + (~right + 1) */
static void write_difference(const instruction *in, clp_buf *out)
{
    clp_buf_printf(out, "\t{ .reg .b64 t; not.b64 t, %s; add.s64 t, t, 1; add.s64 %s, %s, t; }\n",
                   in->operands[RIGHT], in->operands[RESULT], in->operands[LEFT]);
}

/* (x ^ sign) - sign, where sign is 0 or -1. */
static void write_abs(const instruction *in, clp_buf *out)
{
    const char *result = in->operands[RESULT];
    const char *x = in->operands[LEFT];
    unsigned bits = register_bits(result);
    clp_buf_printf(out, "\t{ .reg .b%u sign, t; shr.s%u sign, %s, %u; xor.b%u t, %s, sign;", bits,
                   bits, x, bits - 1, bits, x);
    clp_buf_printf(out, " sub.s%u %s, t, sign; }\n", bits, result);
}

/* (short)abs((int)x) */
static void write_abs_of_short(const instruction *in, clp_buf *out)
{
    clp_buf_printf(out, "\t{ .reg .b32 t; cvt.s32.s16 t, %s; abs.s32 t, t; cvt.u16.u32 %s, t; }\n",
                   in->operands[LEFT], in->operands[RESULT]);
}

/* Follows an unpacking, and sets its high half again, by a shift. */
static void write_high_half(const instruction *in, clp_buf *out)
{
    clp_buf_printf(out, "\t{ .reg .b32 t; shr.u32 t, %s, 16; cvt.u16.u32 %s, t; }\n",
                   in->operands[WHOLE], in->operands[HIGH_HALF]);
}

static void write_line(const char *line, const instruction *in, const registers *known,
                       clp_buf *out)
{
    if (is_risky_negation(in, known))
        write_negation(in, out);
    else if (is_risky_difference(in, known))
        write_difference(in, out);
    else if (known->has_floats && width_cut_by_store(in) > 0)
        write_store_of_integers(in, out);
    else if (clp_has_word("abs.s32 abs.s64", in->opcode))
        write_abs(in, out);
    else if (clp_equal(in->opcode, "abs.s16"))
        write_abs_of_short(in, out);
    else
        clp_buf_printf(out, "%s\n", line);
    if (is_risky_unpacking(line, in, known))
        write_high_half(in, out);
}

static void write_function(char **lines, size_t count, clp_buf *out)
{
    registers known = {0};
    instruction in = {0};
    for (size_t i = 0; i < count; i++) {
        read_instruction(lines[i], &in);
        note_registers(&in, &known);
    }
    bool is_inline = false;
    for (size_t i = 0; i < count; i++) {
        is_inline = nvptx_is_inline(lines[i], is_inline);
        if (is_inline) { /* inline PTX stays as its author wrote it */
            clp_buf_printf(out, "%s\n", lines[i]);
        } else {
            read_instruction(lines[i], &in);
            write_line(lines[i], &in, &known, out);
        }
    }
    clp_buf_free(&in.text);
    clp_list_free(&known.widened);
    clp_list_free(&known.compared);
    clp_list_free(&known.high_products);
    clp_list_free(&known.shifted);
}

void nvptx_avoid_assembler_faults(const char *ptx, clp_buf *out)
{
    clp_list lines = {0};
    clp_list_split(&lines, ptx, "\n");
    size_t start = 0;
    for (size_t i = 0; i < lines.count; i++) {
        bool ends_function = clp_equal(lines.items[i], "}");
        if (ends_function || i + 1 == lines.count) {
            write_function(lines.items + start, i + 1 - start, out);
            start = i + 1;
        }
    }
    clp_list_free(&lines);
}
