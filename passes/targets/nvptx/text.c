/* The mends for instructions that only the back end's last steps choose. They edit its PTX. */
#include "targets/nvptx/mends.h"

#include <string.h>

/* LLVM 15 and 18 rotate 64 bits with two shifts, and do not take the count modulo 64:
 *     shl.b64 %lhs, VALUE, COUNT;
 *     sub.u32 %amt2, 64, COUNT;
 * Each such pair is followed by one that does it right. */
void nvptx_mend_rotations(const char *text, clp_buf *out)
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
void nvptx_mend_handles(const char *text, clp_buf *out)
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

bool nvptx_is_inline(const char *line, bool was_inline)
{
    return was_inline ? !clp_starts_with(line, "\t// end inline asm")
                      : clp_starts_with(line, "\t// begin inline asm");
}
