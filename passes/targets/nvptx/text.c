/* The mends for instructions that only the back end's last steps choose. They edit its PTX. */
#include "targets/nvptx/mends.h"

#include <string.h>

/* Before LLVM 20, it rotates 64 bits with two shifts, and does not take the count modulo 64:
 *     shl.b64 %lhs, VALUE, COUNT;
 *     sub.u32 %amt2, 64, COUNT;
 * Each such pair is followed by one that does it right. */
static void mend_rotations(const char *text, clp_buf *out)
{
    static const char second[] = ";\n\tsub.u32 \t%amt2, 64, ";
    for (const char *at; (at = strstr(text, second));) {
        const char *count = at + strlen(second), *first = at;
        int length = (int)strcspn(count, ";");
        while (first > text && first[-1] != '\n')
            first--;
        clp_buf_add(out, text, (size_t)(count - text) + (size_t)length);
        clp_buf_printf(out, ";\n\tand.b32 \t%%amt2, %.*s, 63;\n%.*s%%amt2%s%%amt2", length, count,
                       (int)(at - first) - length, first, second);
        text = count + length;
    }
    clp_buf_puts(out, text);
}

/* Newer LLVMs declare an image or a sampler as CUDA's 64-bit handle, which OpenCL does not pass. */
static void mend_handles(const char *text, clp_buf *out)
{
    static const char handle[] = ".u64 .ptr ";
    for (const char *at; (at = strstr(text, handle)); text = at + strlen(handle)) {
        const char *kind = at + strlen(handle);
        bool is_handle = clp_starts_with(kind, ".texref") || clp_starts_with(kind, ".surfref") ||
                         clp_starts_with(kind, ".samplerref");
        clp_buf_add(out, text, (size_t)((is_handle ? at : kind) - text));
    }
    clp_buf_puts(out, text);
}

/* ptxas 13.0 does abs.s16 and neg.s16 in 32 bits, and then skips the cast that would make 32768
 * negative again. `line` starts with one of the two. */
static void mend_negation(const char *line, clp_buf *out)
{
    const char *to = line + strlen("\tneg.s16 \t"), *from = to + strcspn(to, ",") + 1;
    int to_length = (int)strcspn(to, ","), from_length = (int)strcspn(from, ";");
    if (clp_starts_with(line, "\tabs"))
        clp_buf_printf(out,
                       "\t{ .reg .b32 wide; cvt.s32.s16 wide,%.*s; abs.s32 wide, wide; "
                       "cvt.u16.u32 %.*s, wide; }",
                       from_length, from, to_length, to);
    else
        clp_buf_printf(out,
                       "\t{ .reg .b16 flipped; not.b16 flipped,%.*s; add.s16 %.*s, flipped, 1; }",
                       from_length, from, to_length, to);
}

static void mend_negations(const char *text, clp_buf *out)
{
    static const char ending[] = ".s16 \t%rs";
    const char *copied = text;
    for (const char *at = text; (at = strstr(at, ending)); at++) {
        const char *line = at - strlen("\tneg");
        if (!clp_starts_with(line, "\tneg") && !clp_starts_with(line, "\tabs"))
            continue;
        clp_buf_add(out, copied, (size_t)(line - copied));
        mend_negation(line, out);
        copied = line + strcspn(line, ";") + 1;
    }
    clp_buf_puts(out, copied);
}

void nvptx_mend_text(const char *text, clp_buf *out)
{
    clp_buf first = {0}, second = {0};
    mend_rotations(text, &first);
    mend_handles(clp_buf_str(&first), &second);
    mend_negations(clp_buf_str(&second), out);
    clp_buf_free(&first);
    clp_buf_free(&second);
}
