#include "options/embed.h"

#include "os/paths.h"

#include <ctype.h>

enum { BYTES_IN_A_LINE = 24 };

static bool is_identifier(const char *name)
{
    for (const char *c = name; *c; c++)
        if (!clp_is_identifier_char(*c))
            return false;
    return *name && !isdigit((unsigned char)*name);
}

static void make_symbol(const char *path, clp_buf *symbol)
{
    clp_span stem = clp_path_stem(path);
    if (!isalpha((unsigned char)stem.data[0]))
        clp_buf_putc(symbol, 'k');
    for (size_t i = 0; i < stem.size; i++)
        if (clp_is_identifier_char(stem.data[i]))
            clp_buf_putc(symbol, stem.data[i]);
        else
            clp_buf_putc(symbol, '_');
    clp_buf_puts(symbol, "_clb"); /* which keeps the name clear of keywords and of the C library */
}

/* Writes the decimal digits itself, since a bundle may have millions of bytes. */
static void write_bytes(clp_span bytes, clp_buf *out)
{
    for (size_t i = 0; i < bytes.size; i++) {
        unsigned byte = (unsigned char)bytes.data[i];
        char text[] = {(char)('0' + byte / 100), (char)('0' + byte / 10 % 10),
                       (char)('0' + byte % 10), ','};
        size_t leading_zeros = 0;
        if (byte < 10)
            leading_zeros = 2;
        else if (byte < 100)
            leading_zeros = 1;
        clp_buf_add(out, text + leading_zeros, sizeof text - leading_zeros);
        if ((i + 1) % BYTES_IN_A_LINE == 0 || i + 1 == bytes.size)
            clp_buf_putc(out, '\n');
    }
}

/* `attributes` and `storage` go before each of the two definitions. */
static void write_definitions(clp_span bundle, const char *name, const char *attributes,
                              const char *storage, clp_buf *out)
{
    clp_buf_printf(out, "%s%sconst size_t %s_size = %zu;\n", attributes, storage, name,
                   bundle.size);
    clp_buf_printf(out,
                   "%s#if defined(__GNUC__)\n__attribute__((aligned(16)))\n"
                   "#elif defined(_MSC_VER)\n__declspec(align(16))\n#endif\n"
                   "%sconst unsigned char %s[%zu] = {\n",
                   attributes, storage, name, bundle.size);
    write_bytes(bundle, out);
    clp_buf_puts(out, "};\n");
}

static void write_header(clp_span bundle, const char *name, clp_buf *out)
{
    static const char MAY_BE_UNUSED[] = "#ifdef __GNUC__\n__attribute__((unused))\n#endif\n";
    clp_buf_printf(out, "#ifndef CLPIPE_BUNDLE_%s\n#define CLPIPE_BUNDLE_%s\n", name, name);
    clp_buf_puts(out, "#include <stddef.h>\n\n");
    write_definitions(bundle, name, MAY_BE_UNUSED, "static ", out);
    clp_buf_puts(out, "#endif\n");
}

/* The declarations come first, since C++ would otherwise keep the constants to this file. */
static void write_source(clp_span bundle, const char *name, clp_buf *out)
{
    clp_buf_puts(out, "#include <stddef.h>\n\n");
    clp_buf_printf(out,
                   "#ifdef __cplusplus\nextern \"C\" {\n#endif\n"
                   "extern const unsigned char %s[%zu];\nextern const size_t %s_size;\n"
                   "#ifdef __cplusplus\n}\n#endif\n\n",
                   name, bundle.size, name);
    write_definitions(bundle, name, "", "", out);
}

exit_status embed_bundle(clp_span bundle, const char *path, const char *symbol, bool is_header,
                         clp_buf *out)
{
    if (symbol && !is_identifier(symbol))
        return fail(STATUS_BAD_USAGE, "--symbol=%s: that is not a C identifier", symbol);
    clp_buf name = {0};
    if (symbol)
        clp_buf_puts(&name, symbol);
    else
        make_symbol(path, &name);
    clp_buf_puts(out, "/* Written by clpipe: a bundle for clpipe_load_memory. */\n");
    if (is_header)
        write_header(bundle, name.data, out);
    else
        write_source(bundle, name.data, out);
    clp_buf_free(&name);
    return STATUS_DONE;
}
