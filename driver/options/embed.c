/* A bundle as an array in a file that is valid C and C++. No text of the user's goes into it but
 * the symbol, which is checked. */
#include "options/output.h"
#include "os/paths.h"

#include <ctype.h>

static bool is_identifier(const char *name)
{
    for (const char *c = name; *c; c++)
        if (!clp_is_identifier_char(*c))
            return false;
    return *name && !isdigit((unsigned char)*name);
}

/* The ending keeps the name clear of keywords and of the C library. */
static void make_symbol(const char *path, clp_buf *symbol)
{
    clp_span stem = clp_path_stem(path);
    if (!isalpha((unsigned char)stem.data[0]))
        clp_buf_putc(symbol, 'k');
    for (size_t i = 0; i < stem.size; i++)
        clp_buf_add(symbol, clp_is_identifier_char(stem.data[i]) ? &stem.data[i] : "_", 1);
    clp_buf_puts(symbol, "_clb");
}

static void write_bytes(clp_span bytes, clp_buf *out)
{
    for (size_t i = 0; i < bytes.size; i++) {
        unsigned byte = (unsigned char)bytes.data[i];
        char text[] = {(char)('0' + byte / 100), (char)('0' + byte / 10 % 10),
                       (char)('0' + byte % 10), ','};
        size_t skip = (size_t)(byte < 100) + (size_t)(byte < 10);
        clp_buf_add(out, text + skip, sizeof text - skip);
        if (i % 24 == 23 || i + 1 == bytes.size)
            clp_buf_putc(out, '\n');
    }
}

exit_status embed_bundle(clp_span bundle, const char *path, const char *symbol, bool is_header,
                         clp_buf *out)
{
    if (symbol && !is_identifier(symbol))
        return fail(STATUS_BAD_USAGE, "--symbol=%s: that is not a C identifier", symbol);
    clp_buf made = {0};
    make_symbol(path, &made);
    const char *name = symbol ? symbol : made.data, *storage = is_header ? "static " : "";
    clp_buf_puts(out, "/* Written by clpipe: a bundle for clpipe_load_memory. */\n");
    if (is_header)
        clp_buf_printf(out, "#ifndef CLPIPE_BUNDLE_%s\n#define CLPIPE_BUNDLE_%s\n", name, name);
    clp_buf_puts(out, "#include <stddef.h>\n\n");
    if (!is_header)
        clp_buf_printf(out,
                       "#ifdef __cplusplus\nextern \"C\" {\n#endif\n"
                       "extern const unsigned char %s[%zu];\nextern const size_t %s_size;\n"
                       "#ifdef __cplusplus\n}\n#endif\n\n",
                       name, bundle.size, name);
    const char *unused = is_header ? "#ifdef __GNUC__\n__attribute__((unused))\n#endif\n" : "";
    clp_buf_printf(out, "%s%sconst size_t %s_size = %zu;\n", unused, storage, name, bundle.size);
    clp_buf_printf(out,
                   "%s#if defined(__GNUC__)\n__attribute__((aligned(16)))\n"
                   "#elif defined(_MSC_VER)\n__declspec(align(16))\n#endif\n"
                   "%sconst unsigned char %s[%zu] = {\n",
                   unused, storage, name, bundle.size);
    write_bytes(bundle, out);
    clp_buf_printf(out, "};\n%s", is_header ? "#endif\n" : "");
    clp_buf_free(&made);
    return STATUS_DONE;
}
