#include "format/signature.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void write_line(const char *const *fields, size_t count, clp_buf *out)
{
    for (size_t i = 0; i < count; i++) {
        for (const char *c = fields[i]; *c; c++)
            clp_buf_add(out, *c == '\t' || *c == '\n' ? " " : c, 1);
        clp_buf_putc(out, i + 1 < count ? '\t' : '\n');
    }
}

void clp_write_kernel(const clp_kernel *kernel, clp_buf *out)
{
    const char *fields[] = {"kernel", kernel->name, kernel->group_size,
                            kernel->attributes ? kernel->attributes : "", kernel->effects};
    write_line(fields, CLP_COUNT(fields) - (kernel->effects ? 0 : kernel->attributes ? 1 : 2), out);
}

void clp_write_argument(const clp_argument *a, clp_buf *out)
{
    const char *fields[] = {"arg",    a->name,   a->type,       a->base_type,
                            a->space, a->access, a->qualifiers, a->size};
    write_line(fields, CLP_COUNT(fields), out);
}

/* Ends the text at `separator`, and moves it past that, or to NULL. */
static char *take_until(char **text, char separator)
{
    char *start = *text, *end = start ? strchr(start, separator) : NULL;
    if (end)
        *end++ = '\0';
    *text = end;
    return start;
}

static const char *next_field(char **line)
{
    const char *field = take_until(line, '\t');
    return field ? field : "";
}

bool clp_signatures_read(const char *text, clp_signatures *out)
{
    size_t lines = 1, used = 0;
    for (const char *c = text; *c; c++)
        lines += *c == '\n';
    *out = (clp_signatures){.kernels = clp_zalloc(lines, sizeof(clp_kernel)),
                            .arguments = clp_zalloc(lines, sizeof(clp_argument)),
                            .text = clp_zalloc(strlen(text) + 1, 1)};
    if (!out->kernels || !out->arguments || !out->text)
        return false;
    memcpy(out->text, text, strlen(text) + 1);
    for (char *rest = out->text, *line; (line = take_until(&rest, '\n'));) {
        const char *f[8];
        for (size_t i = 0; i < CLP_COUNT(f); i++)
            f[i] = next_field(&line);
        if (clp_equal(f[0], "kernel")) {
            out->kernels[out->count++] =
                (clp_kernel){f[1], f[2], &out->arguments[used], 0, f[3], f[4]};
        } else if (clp_equal(f[0], "arg") && out->count) {
            out->arguments[used++] = (clp_argument){f[1], f[2], f[3], f[4], f[5], f[6], f[7]};
            out->kernels[out->count - 1].argument_count++;
        }
    }
    return true;
}

const clp_kernel *clp_signatures_find(const clp_signatures *signatures, const char *name)
{
    for (size_t i = 0; i < signatures->count; i++)
        if (clp_equal(signatures->kernels[i].name, name))
            return &signatures->kernels[i];
    return NULL;
}

void clp_signatures_free(clp_signatures *signatures)
{
    free(signatures->kernels);
    free(signatures->arguments);
    free(signatures->text);
    *signatures = (clp_signatures){0};
}

bool clp_argument_is_image(const clp_argument *argument)
{
    return clp_has_word("image1d_t image1d_array_t image1d_buffer_t image2d_t image2d_array_t "
                        "image2d_depth_t image2d_array_depth_t image2d_msaa_t image2d_array_msaa_t "
                        "image2d_msaa_depth_t image2d_array_msaa_depth_t image3d_t",
                        argument->base_type);
}

/* Clang spells a vector's base type with its attribute: "float
 * __attribute__((ext_vector_type(4)))". */
bool clp_argument_number_type(const clp_argument *argument, clp_value_type *type)
{
    const char *name = *argument->base_type ? argument->base_type : argument->type;
    const char *lanes = strstr(name, "ext_vector_type(");
    if (!clp_value_type_parse((clp_span){name, strcspn(name, " *")}, type))
        return false;
    if (lanes)
        type->lanes = (unsigned)strtoul(strchr(lanes, '(') + 1, NULL, 10);
    return true;
}

bool clp_kernel_has_effect(const clp_kernel *kernel, const char *effect, size_t argument)
{
    char word[48];
    (void)snprintf(word, sizeof word, "%s:%zu", effect, argument);
    return kernel->effects && clp_has_word(kernel->effects, word);
}

void clp_format_type(const char *type, clp_buf *out)
{
    static const char attribute[] = " __attribute__((ext_vector_type(";
    for (const char *at, *end; (at = strstr(type, attribute)) && (end = strstr(at, ")))"));
         type = end + 3)
        clp_buf_printf(out, "%.*s%u", (int)(at - type), type, clp_number_after(at, attribute));
    clp_buf_puts(out, type);
}

void clp_format_argument(const clp_argument *a, clp_buf *out)
{
    if (strchr(a->type, '*'))
        clp_buf_printf(out, "%s ", a->space);
    else if (*a->access && !clp_equal(a->access, "none"))
        clp_buf_printf(out, "%s ", a->access);
    if (clp_has_word(a->qualifiers, "const") && !clp_equal(a->space, "constant"))
        clp_buf_puts(out, "const ");
    if (clp_has_word(a->qualifiers, "volatile"))
        clp_buf_puts(out, "volatile ");
    if (clp_has_word(a->qualifiers, "pipe"))
        clp_buf_puts(out, "pipe ");
    clp_format_type(a->type, out);
    clp_buf_printf(out, "%s%s%s", clp_has_word(a->qualifiers, "restrict") ? " restrict" : "",
                   *a->name ? " " : "", a->name);
}

void clp_format_kernel(const clp_kernel *kernel, clp_buf *out)
{
    clp_buf_printf(out, "%s(", kernel->name);
    for (size_t i = 0; i < kernel->argument_count; i++) {
        clp_buf_puts(out, i ? ", " : "");
        clp_format_argument(&kernel->arguments[i], out);
    }
    clp_buf_putc(out, ')');
}
