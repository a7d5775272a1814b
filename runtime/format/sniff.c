#include "format/sniff.h"

#include <string.h>

enum { ELF_MACHINE_AT = 18, ELF_MACHINE_CUDA = 190 };

/* The first line that is neither blank nor a // comment. */
static clp_span first_statement(clp_span text)
{
    while (text.size && (strchr(" \t\r\n", *text.data) || clp_span_starts(text, "//"))) {
        const char *end = *text.data == '/' ? memchr(text.data, '\n', text.size) : text.data;
        size_t skipped = end ? (size_t)(end - text.data) + 1 : text.size;
        text = (clp_span){text.data + skipped, text.size - skipped};
    }
    return text;
}

clp_form clp_sniff_form(clp_span data)
{
    if (clp_span_starts(data, "\x03\x02\x23\x07") || clp_span_starts(data, "\x07\x23\x02\x03"))
        return CLP_SPIRV;
    if (clp_span_starts(data, "BC\xc0\xde") || clp_span_starts(data, "\xde\xc0\x17\x0b"))
        return CLP_SPIR;
    if (clp_span_starts(data, "\177ELF"))
        return data.size >= ELF_MACHINE_AT + 2 &&
                       clp_get_le(data.data + ELF_MACHINE_AT, 2) == ELF_MACHINE_CUDA
                   ? CLP_CUBIN
                   : CLP_NATIVE;
    if (data.size >= 8 && memcmp(data.data, "poclbin", 8) == 0)
        return CLP_NATIVE;
    return clp_span_starts(first_statement(data), ".version ") ? CLP_PTX : CLP_SOURCE;
}

bool clp_sniff_needs(clp_form form, clp_span data, clp_list *needs, clp_buf *error)
{
    switch (form) {
    case CLP_SPIRV:
        return clp_spirv_needs(data, needs, error);
    case CLP_SPIR:
        return clp_bitcode_needs(data, needs, error);
    case CLP_PTX:
        return clp_ptx_needs(data, needs, error);
    case CLP_CUBIN:
        return clp_cubin_needs(data, needs, error);
    case CLP_NATIVE:
        return clp_native_needs(data, needs, error);
    default:
        return true;
    }
}
