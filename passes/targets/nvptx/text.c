/* Mends that edit the PTX as text, since they concern what only the back end's last steps choose.
 * Each appends a mended copy of `text` to `out`. assembler_faults.c has another. */
#include "targets/nvptx/mends.h"

#include <string.h>

/* LLVM 15 and 18 rotate 64 bits by two shifts, and do not take the count modulo 64. They start so:
 *
 *     shl.b64 %lhs, VALUE, COUNT;
 *     sub.u32 %amt2, 64, COUNT;
 *
 * After each such pair, this adds the same pair with the count reduced, which overwrites both
 * results:
 *
 *     and.b32 %amt2, COUNT, 63;
 *     shl.b64 %lhs, VALUE, %amt2;
 *     sub.u32 %amt2, 64, %amt2; */
void nvptx_mend_rotations(const char *text, clp_buf *out)
{
    /* From the end of the shift up to the subtraction's COUNT. */
    static const char subtraction[] = ";\n\tsub.u32 \t%amt2, 64, ";
    for (const char *end = strstr(text, subtraction); end; end = strstr(text, subtraction)) {
        const char *count = end + strlen(subtraction);
        int count_length = (int)strcspn(count, ";");
        const char *shift = end;
        while (shift > text && shift[-1] != '\n')
            shift--;
        int length_before_count = (int)(end - shift) - count_length;
        const char *rest = count + count_length; /* starts with the semicolon */

        clp_buf_add(out, text, (size_t)(rest - text));
        clp_buf_printf(out, ";\n\tand.b32 \t%%amt2, %.*s, 63;\n", count_length, count);
        clp_buf_printf(out, "%.*s%%amt2", length_before_count, shift);
        clp_buf_printf(out, "%s%%amt2", subtraction);
        text = rest;
    }
    clp_buf_puts(out, text);
}

/* Newer LLVMs declare an image or a sampler as CUDA's 64-bit handle, which OpenCL does not pass:
 *
 *     .param .u64 .ptr .texref k_param_0    ->    .param .texref k_param_0 */
void nvptx_mend_handles(const char *text, clp_buf *out)
{
    static const char pointer[] = ".u64 .ptr ";
    for (const char *found = strstr(text, pointer); found; found = strstr(text, pointer)) {
        const char *kind = found + strlen(pointer);
        bool is_handle = clp_starts_with(kind, ".texref") || clp_starts_with(kind, ".surfref") ||
                         clp_starts_with(kind, ".samplerref");
        const char *end_of_kept = is_handle ? found : kind;
        clp_buf_add(out, text, (size_t)(end_of_kept - text));
        text = kind;
    }
    clp_buf_puts(out, text);
}

bool nvptx_is_inline(const char *line, bool was_inline)
{
    if (was_inline)
        return !clp_starts_with(line, "\t// end inline asm");
    return clp_starts_with(line, "\t// begin inline asm");
}
